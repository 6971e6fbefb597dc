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
    uint32_t room;       /* up to so many nodes, `assemble` need not call `assembly_make_room` */
    VEC(Node) irregular; /* for `assemble_again`: nodes with labels or lists */
} Assembly;

void assembly_make_room(Assembly *assembly);
void assembly_push(Assembly *assembly, Piece piece);

/* Finishes a node that has labels or a list, or whose effects take more than its opcode to know. */
void assemble_irregular(Body *f, Piece *piece, uint32_t list_count, uint32_t *list,
                        Effects inherited, Label outermost_of_first_child);

/* Makes the last `count` pieces the children of a new one. Every node of every function comes
 * through here many times, so the node is put together before it is stored. */
static inline __attribute__((always_inline)) Piece *assemble(Assembly *assembly, const Instr *instr,
                                                             Type type, uint32_t count)
{
    Body *f = assembly->body;
    const OpInfo *info = op_info(instr->op);
    Node n = f->nodes.count;
    uint32_t position = assembly->pieces.count - count;
    if (UNLIKELY(n >= assembly->room))
        assembly_make_room(assembly);
    f->nodes.count = n + 1;
    assembly->pieces.count = position + 1;

    NodeData *nodes = f->nodes.items;
    Piece *pieces = assembly->pieces.items + position;
    Effects inherited = FX_PURE;
    Label outermost = NO_LABEL;
    Label of_first_child = NO_LABEL;
    Node first = NO_NODE;
    if (count) {
        outermost = of_first_child = pieces[0].outermost;
        Node last = first = pieces[0].node;
        nodes[first].parent = n;
        inherited = nodes[first].effects;
        for (uint32_t i = 1; i < count; i++) {
            Node child = pieces[i].node;
            nodes[child].parent = n;
            nodes[child].previous = last;
            nodes[last].next = child;
            last = child;
            inherited |= nodes[child].effects;
            outermost = MIN(outermost, pieces[i].outermost);
        }
        nodes[first].previous = last;
        inherited &= FX_INHERITED;
    }
    *pieces = (Piece){n, outermost, 0};
    nodes[n] = (NodeData){instr->op, 0,        0,        inherited | info->effects,
                          type,      instr->a, instr->b, NO_NODE,
                          first,     NO_NODE,  n};

    if (info->effects == FX_READ_LOCAL)
        local_at(f, instr->a)->gets++;
    else if (info->effects == FX_WRITE_LOCAL)
        local_at(f, instr->a)->sets++;
    else if (info->arity == OWN_TYPING || instr->count)
        assemble_irregular(f, pieces, instr->count, instr->list, inherited, of_first_child);
    else if (info->effects && (!op_has_memarg(instr->op) || nodes[first].op == I32_CONST))
        nodes[n].effects = inherited | own_effects(f, n);
    return pieces;
}

/* Adds a subtree of `old` that is as the last assembly left it, as one piece. Such a subtree is one
 * run of nodes from `start` to `top`, so this is hardly more than a copy. `new_labels` maps the
 * labels around it; if it branches to one that maps to NO_LABEL, the result is null. The counts of
 * locals are left as they are. */
Piece *assemble_again(Assembly *assembly, const Body *old, Node start, Node top,
                      const Label *new_labels);

#endif
