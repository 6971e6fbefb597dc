/* The one authority on what may be dropped, moved or repeated. An unknown effect means no. */
#ifndef WOPT_IR_REORDER_H
#define WOPT_IR_REORDER_H

#include "ir/body.h"

/* Whether code with these effects can go when its value is not wanted. */
static inline bool effects_removable(const Body *f, Effects effects)
{
    Effects ignored = f->module->assume.traps_never_happen ? FX_TRAP : FX_PURE;
    return !(effects & FX_SIDE & ~ignored);
}

static inline bool is_removable(const Body *f, Node n)
{
    return !diverges(f, n) && effects_removable(f, effects_of(f, n));
}

/* Whether `n` may also run on paths where it did not. */
static inline bool is_speculable(const Body *f, Node n)
{
    return !(effects_of(f, n) & FX_SIDE);
}

/* Whether running `n` again at once gives the same value and changes nothing. It may trap. */
static inline bool is_repeatable(const Body *f, Node n)
{
    return !(effects_of(f, n) & ((FX_SIDE & ~FX_TRAP) | FX_FRESH));
}

/* Whether the order of two pieces of code may matter, leaving aside that one writes a local which
 * the other reads or writes. For passes that follow each local by themselves. */
bool effects_conflict(const Body *f, Effects a, Effects b);

/* Whether two subtrees that run one after the other may run in the opposite order. */
bool may_swap(const Body *f, Node a, Node b);

/* Whether a subtree may read or write `local`. It takes bounded time: a large one just may. */
bool may_read_local(const Body *f, Node n, Local local);
bool may_write_local(const Body *f, Node n, Local local);

#endif
