/* What goes in and out of the functions that are only called directly. A port is one parameter, or
 * a function's result if it has exactly one. Each body is walked once, in parallel. */
#ifndef WOPT_PASSES_CALLS_PORTS_H
#define WOPT_PASSES_CALLS_PORTS_H

#include "passes/calls/sites.h"

typedef enum Spread { NO_VALUE, ONE_VALUE, MANY_VALUES } Spread;

typedef struct Port {
    Spread spread;
    Instr value;     /* for ONE_VALUE: a constant, or the read of an immutable global */
    Type type;       /* the join of the references that are given, or void */
    uint32_t givers; /* arguments, or returns */
    uint32_t takers; /* calls that use the result, */
    uint32_t drops;  /* and those that drop it */
    uint32_t checks; /* casts and null checks of the value that is taken */
    bool is_needed;  /* by more than other ports */
    bool keeps_type;
} Port;

/* For each port, some others. */
typedef struct PortGraph {
    uint32_t *starts; /* by port, in `ports`, with one more for the end */
    uint32_t *ports;
} PortGraph;

#define FOR_NEIGHBORS(each, graph, port)                                                           \
    for (const uint32_t *(each) = (graph).ports + (graph).starts[port];                            \
         (each) < (graph).ports + (graph).starts[(port) + 1]; (each)++)

typedef struct Ports {
    Calls calls;
    uint32_t *first; /* by function: its parameters and then one for its result, or NO_ID */
    Port *all;
    uint32_t count;
    PortGraph sources; /* the ports from which its values are computed */
} Ports;

Ports find_ports(ModuleRun *run);

/* Whether `n` is a BR or RETURN that leaves the function. */
static inline bool is_return(const Body *f, Node n)
{
    return jump_target(f, n) == FUNCTION_LABEL;
}

#endif
