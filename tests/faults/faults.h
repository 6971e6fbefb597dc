/* Makes allocations and thread starts fail, in programs that are linked with `--wrap` for them.
 * The environment variables FAIL_ALLOCATION and FAIL_THREAD give the first values. */
#ifndef WOPT_TESTS_FAULTS_H
#define WOPT_TESTS_FAULTS_H

#include <stdatomic.h>

typedef struct Faults {
    /* Each call counts these down, and the one that reaches zero fails. */
    atomic_long allocations, threads;
    atomic_long live_blocks;
} Faults;

extern Faults faults;

#endif
