/* Reading the binary format. */
#ifndef WOPT_IO_READ_H
#define WOPT_IO_READ_H

#include "ir/module.h"
#include "support/pool.h"

/* Decodes and validates a module, its bodies in parallel, and attaches the names of its name
 * section. The module borrows `input`, and may use the features that it does use.
 *
 * It fails with FAIL_MALFORMED if any part cannot be decoded, else with FAIL_INVALID or FAIL_LIMIT.
 * The failure has the byte offset, and its message names the function. */
Module *read_module(Arena *arena, Pool *pool, Bytes input, Features allowed);

/* The `source` of a valid function, as flat code with its names, and with origins if the module
 * tracks them. */
FlatCode decode_code(Arena *arena, const Module *module, FuncId id);

#endif
