/* Writing the binary format. */
#ifndef WOPT_IO_WRITE_H
#define WOPT_IO_WRITE_H

#include "ir/module.h"
#include "support/pool.h"

typedef struct WriteOptions {
    bool keep_names;
} WriteOptions;

typedef struct Written {
    Bytes bytes;
} Written;

/* Assigns indices, and encodes the bodies in parallel. A module that no pass has touched keeps
 * every index, and comes out no larger than it was read. */
Written write_module(Arena *arena, Pool *pool, Module *module, const WriteOptions *options);

#endif
