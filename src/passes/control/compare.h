/* Whether two pieces of code in one function are the same, or the same but for some values. */
#ifndef WOPT_PASSES_CONTROL_COMPARE_H
#define WOPT_PASSES_CONTROL_COMPARE_H

#include "passes/control/flow.h"

typedef struct Twin {
    Label label;
    uint32_t comparison;
} Twin;

typedef struct Comparer {
    const Body *f;
    Arena *scratch;
    int64_t steps_left; /* once they are spent, nothing is the same */
    VEC(Twin) twins;    /* by label */
    uint32_t comparison;
    Node first_new_id;

    /* The least id of a construct that compared code has branched out to; 0 for a new one. */
    Node innermost_target;

    /* If loose, portable values may differ, and those of the first tree are added to the list. */
    bool is_loose;
    VEC(Node) differences;
} Comparer;

/* Whether `n` is a value that does nothing and depends on nothing but locals. */
bool is_portable(const Body *f, Node n);

/* Of the nodes alone. */
bool same_node(Comparer *c, Node a, Node b);

/* Of two subtrees, whatever the labels that they define. */
bool same_code(Comparer *c, Node a, Node b);

#endif
