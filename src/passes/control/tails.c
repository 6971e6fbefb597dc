#include "passes/control/tails.h"

/* Enough nodes to tell most pieces apart. */
enum { HASHED_NODES = 24 };

static Twin *twin_of(Comparer *c, Label label)
{
    while (c->twins.count <= label)
        VEC_PUSH(c->scratch, c->twins, (Twin){NO_LABEL, 0});
    return &c->twins.items[label];
}

static bool same_target(Comparer *c, Label a, Label b)
{
    if (a == NO_LABEL || b == NO_LABEL)
        return a == b;
    if (twin_of(c, a)->comparison == c->comparison)
        return twin_of(c, a)->label == b;
    Node owner = label_at(c->f, a)->owner;
    if (a == b)
        c->innermost_target = MIN(c->innermost_target, owner < c->first_new_id ? owner : 0);
    return a == b;
}

static bool same_node(Comparer *c, Node a, Node b)
{
    const Body *f = c->f;
    Op op = op_of(f, a);
    if (op != op_of(f, b) || type_of(f, a) != type_of(f, b) || --c->steps_left < 0)
        return false;
    if (op_has_label(op)) {
        *twin_of(c, label_of(f, a)) = (Twin){label_of(f, b), c->comparison};
        return true;
    }
    if (op_immediate(op) == IMM_LABEL)
        return same_target(c, label_of(f, a), label_of(f, b));
    if (!same_instruction(f, a, b))
        return false;
    Targets targets = targets_of(f, a);
    FOR_TARGETS (target, targets)
        same_target(c, *target, *target);
    return true;
}

bool same_code(Comparer *c, Node a, Node b)
{
    const Body *f = c->f;
    c->comparison++;
    Walk x = walk_from(a), y = walk_from(b);
    for (; x.node != NO_NODE; walk_step(f, &x), walk_step(f, &y))
        if (x.leaving != y.leaving || (!x.leaving && !same_node(c, x.node, y.node)))
            return false;
    return true;
}

/* The operand that is no part of the piece `n`, or NO_NODE. */
static Node input_of(const Body *f, Node n)
{
    Op op = op_of(f, n);
    Node first = first_child(f, n);
    bool takes_input = first != NO_NODE && op != TUPLE && (op == IF || !op_is_construct(op));
    return takes_input && type_is_single(type_of(f, first)) ? first : NO_NODE;
}

static Node statement_of(const Body *f, const Tail *tail, Node n)
{
    while (parent_of(f, n) != tail->sequence)
        n = parent_of(f, n);
    return n;
}

void tail_rewind(const Body *f, Tail *tail)
{
    if (tail->jump == NO_NODE)
        tail->next = last_child(f, tail->sequence);
    else if (first_child(f, tail->jump) != NO_NODE)
        tail->next = first_child(f, tail->jump);
    else
        tail->next = previous_sibling(f, tail->jump);
}

void tail_grow(const Body *f, Tail *tail)
{
    Node input = input_of(f, tail->next);
    tail->next = input != NO_NODE ? input : previous_sibling(f, statement_of(f, tail, tail->next));
}

Type tail_input(const Body *f, const Tail *tail)
{
    if (tail->next == NO_NODE)
        return TYPE_VOID;
    Node user = parent_of(f, tail->next);
    return op_sets_local(op_of(f, user)) ? local_at(f, local_of(f, user))->type
                                         : type_of(f, tail->next);
}

bool same_next_piece(Comparer *c, const Tail *a, const Tail *b)
{
    const Body *f = c->f;
    if (a->next == NO_NODE || b->next == NO_NODE || a->region != b->region)
        return false;
    Node x = input_of(f, a->next), y = input_of(f, b->next);
    if (x == NO_NODE || y == NO_NODE)
        return x == y && same_code(c, a->next, b->next);
    c->comparison++;
    if (!same_node(c, a->next, b->next)
        || (type_of(f, x) != type_of(f, y) && op_of(f, a->next) != LOCAL_SET))
        return false;
    for (;;) {
        x = next_sibling(f, x);
        y = next_sibling(f, y);
        if (x == NO_NODE || y == NO_NODE)
            return x == y;
        if (!same_code(c, x, y))
            return false;
    }
}

uint64_t next_piece_hash(const Body *f, const Tail *tail)
{
    uint64_t hash = tail->region;
    Node input = input_of(f, tail->next);
    Walk w = walk_from(tail->next);
    for (uint32_t count = 0; w.node != NO_NODE && count < HASHED_NODES; walk_step(f, &w)) {
        w.leaving |= w.node == input;
        if (w.leaving)
            continue;
        Instr instr = instr_of(f, w.node);
        bool has_label = op_has_label(instr.op) || op_immediate(instr.op) == IMM_LABEL;
        hash = hash_mix(hash_mix(hash, instr.op), has_label ? 0 : instr_bits(&instr));
        count++;
    }
    return hash;
}

uint32_t next_piece_size(const Body *f, const Tail *tail)
{
    Node input = input_of(f, tail->next);
    uint32_t size = own_size(f, tail->next);
    FOR_CHILDREN (child, f, tail->next)
        size += child == input ? 0 : subtree_size(f, child);
    return size;
}

LooseTail take_tail(Body *f, const Tail *tail)
{
    if (tail->jump != NO_NODE && first_child(f, tail->jump) != NO_NODE)
        replace(f, tail->jump, first_child(f, tail->jump));
    else if (tail->jump != NO_NODE)
        erase(f, tail->jump);

    LooseTail loose = {new_seq(f, TYPE_VOID), NO_NODE};
    Node first = first_child(f, tail->sequence);
    if (tail_input(f, tail) != TYPE_VOID) {
        first = statement_of(f, tail, tail->next);
        loose.hole = cut(f, tail->next);
    } else if (tail->next != NO_NODE) {
        first = next_sibling(f, tail->next);
    }
    move_range(f, first, NO_NODE, loose.code);
    set_type(f, loose.code, type_of(f, last_child(f, loose.code)));
    if (loose.hole != NO_NODE)
        append(f, tail->sequence, tail->next);
    return loose;
}

void attach_tail(Body *f, LooseTail tail, Node producer)
{
    Node place = cut(f, producer);
    if (tail.hole != NO_NODE)
        replace(f, tail.hole, producer);
    else
        prepend(f, tail.code, producer);
    replace(f, place, tail.code);
    if (is_in_sequence(f, tail.code))
        splice(f, tail.code);
}
