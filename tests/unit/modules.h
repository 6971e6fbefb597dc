/* Modules for Check programs, written as text. */
#ifndef WOPT_TESTS_UNIT_MODULES_H
#define WOPT_TESTS_UNIT_MODULES_H

#include "io/read.h"
#include "io/text/parse.h"

#include "harness.h"

static inline Bytes binary_of(const char *text)
{
    return parse_text(arena, bytes_of(text), &(ParseOptions){0}).binary;
}

typedef struct ReadAttempt {
    Bytes input;
    Features allowed;
    Module *module;
} ReadAttempt;

static inline void run_read_attempt(void *argument)
{
    ReadAttempt *read = argument;
    read->module = read_module(arena, pool_new(arena, 1), read->input, read->allowed);
}

/* Null after a failure, which is then in `context`. */
static inline Module *try_read(Bytes input, Features allowed)
{
    ReadAttempt read = {input, allowed, NULL};
    return attempt(&context, run_read_attempt, &read) ? read.module : NULL;
}

static inline Module *module_of(const char *text)
{
    Module *module = try_read(binary_of(text), FEATURES_ALL);
    ck_assert_msg(module, "%s: %s", text, context.failure.message);
    return module;
}

#endif
