/* The code at the end of a path, read backward, and comparing it with that of another path.
 *
 * A tail grows by one piece at a time. A piece is a node with all its operands but the first, or if
 * the node is a leaf or a construct, all of it. So what comes before a tail leaves either one value
 * or none, which is what a branch can carry to a shared copy. */
#ifndef WOPT_PASSES_CONTROL_TAILS_H
#define WOPT_PASSES_CONTROL_TAILS_H

#include "passes/control/flow.h"

typedef struct Tail {
    Node sequence; /* that it ends */
    Node jump;     /* the BR or RETURN after it, or NO_NODE */
    Node next;     /* the piece that would come next, or NO_NODE */

    /* The ids that `sequence` spanned when the pass began, and the `try` or `catch` it was in. */
    Node first_id, last_id, region;
} Tail;

typedef struct Twin {
    Label label;
    uint32_t comparison;
} Twin;

/* Starts out as `(Comparer){body, scratch, steps}`. */
typedef struct Comparer {
    const Body *f;
    Arena *scratch;
    int64_t steps_left; /* once they are spent, nothing is the same */
    VEC(Twin) twins;    /* by label */
    uint32_t comparison;

    /* The least id of a construct that compared code has branched out to; 0 for a new one. */
    Node innermost_target;
    Node first_new_id;
} Comparer;

/* Whether two subtrees are the same but for the labels that they define. */
bool same_code(Comparer *c, Node a, Node b);

void tail_rewind(const Body *f, Tail *tail);

/* Adds the next piece to the tail. */
void tail_grow(const Body *f, Tail *tail);

bool same_next_piece(Comparer *c, const Tail *a, const Tail *b);
uint64_t next_piece_hash(const Body *f, const Tail *tail);
uint32_t next_piece_size(const Body *f, const Tail *tail);

/* Of the value that the code before the tail leaves. */
Type tail_input(const Body *f, const Tail *tail);

/* A tail that has been taken out: a SEQ, with a NOP in it where its input goes, if it has one. */
typedef struct LooseTail {
    Node code, hole;
} LooseTail;

/* Removes the tail and its jump. Its input is then the last child of its sequence. */
LooseTail take_tail(Body *f, const Tail *tail);

/* Puts a loose tail in the tree, to run after `producer` and take its value. */
void attach_tail(Body *f, LooseTail tail, Node producer);

#endif
