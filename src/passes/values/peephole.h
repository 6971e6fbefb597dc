/* How tests and the fuzzer watch the peephole rules at work. */
#ifndef WOPT_PASSES_VALUES_PEEPHOLE_H
#define WOPT_PASSES_VALUES_PEEPHOLE_H

#include "analysis/bits.h"
#include "passes/pass.h"

/* The rules of the three passes in peephole.c are numbered together, from zero. */
uint32_t rule_count(void);
const char *rule_name(uint32_t rule);

/* The `observer` of a step that runs one of them. Both calls are optional, and are made on the
 * thread that has the function. */
typedef struct RuleObserver {
    void *argument;
    void (*trying)(void *argument, KnownBits *known, Node n); /* before any rule is tried on `n` */
    void (*fired)(void *argument, KnownBits *known, uint32_t rule, Node result);
} RuleObserver;

#endif
