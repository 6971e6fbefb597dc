/* Puts a whole tree together in post-order, deriving exact effects and use counts on the way. The
 * gate and `body_open` both end here, so a body's facts are the same from either.
 *
 * Labels must be numbered in the order that their blocks open. Then a branch leaves a block
 * exactly when its label is the smaller, and each subtree need only remember its smallest. */
#ifndef WOPT_IR_ASSEMBLE_H
#define WOPT_IR_ASSEMBLE_H

#include "ir/links.h"

/* A finished subtree that has no parent yet. */
typedef struct Piece {
    Node node;
    Label outermost; /* of the labels outside it that it branches to, or NO_LABEL */
    uint32_t values; /* how many it gives; for the caller to keep */
} Piece;

typedef struct Assembly {
    Body *body;
    Arena *scratch;
    VEC(Piece) pieces;
    VEC(Node) irregular; /* for `assemble_again`: nodes with labels or lists */
} Assembly;

/* The effects of a node that branches, is branched to, or holds sequences. */
void assemble_control(Body *f, Piece *piece, Label outermost_of_first_child);

/* Makes the last `count` pieces the children of a new one. */
static inline Piece *assemble(Assembly *assembly, const Instr *instr, Type type, uint32_t count)
{
    Body *f = assembly->body;
    Node n = allocate_node(f, instr->op, type);
    store_immediates(f, n, instr);
    count_uses(f, n, 1);

    VEC_RESERVE(assembly->scratch, assembly->pieces, (size_t)assembly->pieces.count + 1);
    assembly->pieces.count -= count;
    Piece *pieces = assembly->pieces.items + assembly->pieces.count++;
    NodeData *nodes = f->nodes.items;
    Effects effects = FX_PURE;
    Label outermost = NO_LABEL;
    Label of_first_child = count ? pieces[0].outermost : NO_LABEL;
    Node previous = count ? pieces[count - 1].node : NO_NODE;
    Node *link = &nodes[n].first;
    for (uint32_t i = 0; i < count; i++) {
        NodeData *child = &nodes[pieces[i].node];
        child->parent = n;
        child->previous = previous;
        *link = previous = pieces[i].node;
        link = &child->next;
        effects |= child->effects;
        outermost = MIN(outermost, pieces[i].outermost);
    }

    const OpInfo *info = op_info(instr->op);
    Effects own = info->effects & (FX_TRAP | FX_READS_STATE) ? own_effects(f, n) : info->effects;
    nodes[n].effects = (effects & FX_INHERITED) | own;
    *pieces = (Piece){n, outermost, 0};
    if (info->arity == OWN_TYPING && !(info->effects & FX_LOCALS))
        assemble_control(f, pieces, of_first_child);
    return pieces;
}

/* Adds a subtree of `old` that is as the last assembly left it, as one piece. Such a subtree is one
 * run of nodes from `start` to `top`, so this is hardly more than a copy. `new_labels` maps the
 * labels around it; if it branches to one that maps to NO_LABEL, the result is null. The counts of
 * locals are left as they are. */
Piece *assemble_again(Assembly *assembly, const Body *old, Node start, Node top,
                      const Label *new_labels);

#endif
