/* `--check` on the whole module: the input against the output. */
#ifndef WOPT_DRIVER_CHECK_H
#define WOPT_DRIVER_CHECK_H

#include "passes/manager.h"

typedef struct CheckCounts {
    uint64_t calls_compared, calls_inconclusive;
    BodyCounts bodies;
} CheckCounts;

typedef struct OutputCheck {
    Arena *arena;
    Pool *pool;
    ModuleCheck settings;
    const Plan *plan;
    Bytes input, output;

    /* Runs the first `steps` of the plan again, and gives the binary. */
    Bytes (*replay)(void *argument, const Plan *plan, uint32_t steps);
    void *argument;
} OutputCheck;

/* A transform changes the meaning on request, so the stretches between transforms are compared one
 * by one. A difference fails with FAIL_DIFFERENT, and names the pass that brought it. */
void check_output(const OutputCheck *check, CheckCounts *counts);

#endif
