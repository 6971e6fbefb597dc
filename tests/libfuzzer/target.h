/* What the libFuzzer targets share. Each defines `try_input`, which may refuse bad input with
 * `fail`. Anything else that goes wrong is a finding. */
#ifndef WOPT_TESTS_LIBFUZZER_TARGET_H
#define WOPT_TESTS_LIBFUZZER_TARGET_H

#include "support/pool.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Target {
    Context context;
    Arena *arena;
    Pool *pool;
    Bytes input;
    bool is_accepted; /* from here on, no failure is the input's fault */
} Target;

static void try_input(Target *target);

static void start_target(void *argument)
{
    Target *target = argument;
    target->arena = arena_new(&target->context);
    target->pool = pool_new(target->arena, 1);
    try_input(target);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* NOLINTNEXTLINE(misc-definitions-in-headers): a target is one file. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Target target = {.input = {data, size}};
    const Failure *failure = &target.context.failure;
    if (!attempt(&target.context, start_target, &target)
        && (target.is_accepted || failure->kind == FAIL_INTERNAL || failure->kind == FAIL_MEMORY)) {
        fprintf(stderr, "%s\n", failure->message);
        abort();
    }
    context_release(&target.context);
    return 0;
}

#endif
