/* What running some code may do, apart from giving its result. Every bit but the last two is a
 * "may", so a superset is always safe. The questions to ask of them are in ir/reorder.h. */
#ifndef WOPT_IR_EFFECTS_H
#define WOPT_IR_EFFECTS_H

#include "support/base.h"

typedef uint16_t Effects;

enum {
    FX_PURE = 0,

    /* Each write is its read, shifted left by one. */
    FX_READ_LOCAL = 1 << 0,
    FX_WRITE_LOCAL = 1 << 1,
    FX_READ_GLOBAL = 1 << 2, /* a mutable one */
    FX_WRITE_GLOBAL = 1 << 3,
    FX_READ_MEMORY = 1 << 4,
    FX_WRITE_MEMORY = 1 << 5,
    FX_READ_HEAP = 1 << 6, /* mutable fields and elements, tables, segments, continuations */
    FX_WRITE_HEAP = 1 << 7,

    FX_TRAP = 1 << 8,
    FX_THROW = 1 << 9,   /* an exception that leaves the code */
    FX_BRANCH = 1 << 10, /* to a label outside the code, or out of the function */
    FX_HANG = 1 << 11,
    FX_FRESH = 1 << 12,  /* makes an object or exception, so two runs give different results */
    FX_PINNED = 1 << 13, /* takes a value off the stack, so it can be neither moved nor dropped */

    FX_DIVERGES = 1 << 14, /* certainly does not fall through */
    FX_EDITED = 1 << 15,   /* not an effect: the gate has yet to see this subtree */

    FX_LOCALS = FX_READ_LOCAL | FX_WRITE_LOCAL,
    FX_READS_STATE = FX_READ_GLOBAL | FX_READ_MEMORY | FX_READ_HEAP,
    FX_WRITES_STATE = FX_WRITE_GLOBAL | FX_WRITE_MEMORY | FX_WRITE_HEAP,
    FX_READS = FX_READ_LOCAL | FX_READS_STATE,
    FX_WRITES = FX_WRITE_LOCAL | FX_WRITES_STATE,
    FX_SIDE = FX_WRITES | FX_TRAP | FX_THROW | FX_BRANCH | FX_HANG | FX_PINNED,
    FX_INHERITED = FX_DIVERGES - 1, /* what a parent has because its child has */

    FX_CALL = FX_READS_STATE | FX_WRITES_STATE | FX_TRAP | FX_THROW | FX_HANG | FX_FRESH,
    FX_TAIL_CALL = FX_CALL | FX_BRANCH | FX_DIVERGES,
    FX_LOAD = FX_TRAP | FX_READ_MEMORY,
    FX_STORE = FX_TRAP | FX_WRITE_MEMORY,
    FX_ATOMIC = FX_LOAD | FX_STORE, /* orders every other access, even when it only loads */
    FX_COPY_HEAP = FX_TRAP | FX_READ_HEAP | FX_WRITE_HEAP,
};

#endif
