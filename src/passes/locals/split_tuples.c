/* split-tuples: hand values that are made and taken apart in one place over one by one.
 *
 *     (receive (tuple A B) (local.set $y) (local.set $x))
 *         =>  (local.set $a A) (local.set $b B) (local.set $y $b) (local.set $x $a)
 *
 * The other passes follow values through locals, but not through tuples. The new locals keep the
 * order of reads and writes, and split-locals removes those that are not needed. One walk. */
#include "passes/plan.h"

enum { COUNT_TUPLES };

static bool split_tuple(FuncRun *run, Node receive)
{
    Body *f = run->body;
    Node producer = first_child(f, receive);
    Node tuple = op_of(f, producer) == SEQ ? last_child(f, producer) : producer;
    if (op_of(f, tuple) != TUPLE)
        return false;

    Node statements = new_seq(f, TYPE_VOID);
    if (tuple != producer)
        move_range(f, first_child(f, producer), previous_sibling(f, tuple), statements);
    Local local = NO_LOCAL;
    FOR_CHILDREN (value, f, tuple) {
        local = new_local(f, type_of(f, value));
        append(f, statements, new_set(f, local, value));
    }
    FOR_CHILDREN (taker, f, receive) {
        if (taker == producer)
            continue;
        replace(f, first_child(f, taker), new_get(f, local--));
        append(f, statements, taker);
    }
    replace(f, receive, statements);
    return true;
}

static bool split_tuples(FuncRun *run)
{
    bool changed = false;
    FOR_NODES (n, run->body) {
        if (op_of(run->body, n) == RECEIVE && split_tuple(run, n)) {
            run->counters[COUNT_TUPLES]++;
            changed = true;
        }
    }
    return changed;
}

const Pass split_tuples_pass = {
    .name = "split-tuples",
    .summary = "turn several values that are taken apart where they are made into plain sets",
    .run_function = split_tuples,
    .counters = {"tuples"},
};
