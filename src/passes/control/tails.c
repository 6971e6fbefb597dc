#include "passes/control/tails.h"

/* Enough nodes to tell most pieces apart, and to see all of most conditions. */
enum { HASHED_NODES = 24, SCANNED_NODES = 64 };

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

static void grow(const Body *f, Tail *tail)
{
    Node input = input_of(f, tail->next);
    tail->next = input != NO_NODE ? input : previous_sibling(f, statement_of(f, tail, tail->next));
}

void tail_reset(const Body *f, Tail *tail, uint32_t pieces)
{
    if (tail->jump == NO_NODE)
        tail->next = last_child(f, tail->sequence);
    else if (first_child(f, tail->jump) != NO_NODE)
        tail->next = first_child(f, tail->jump);
    else
        tail->next = previous_sibling(f, tail->jump);
    for (; pieces > 0; pieces--)
        grow(f, tail);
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

/* Goes on to the next node of a piece in pre-order, or with `skip` to the next that is not below
 * this one. */
static void step_in_piece(const Body *f, Walk *w, bool skip)
{
    Node input = input_of(f, w->top);
    w->leaving = skip;
    do {
        walk_step(f, w);
        w->leaving |= w->node == input;
    } while (w->node != NO_NODE && w->leaving);
}

uint64_t next_piece_hash(const Comparer *c, const Tail *tail)
{
    const Body *f = c->f;
    uint64_t hash = tail->region;
    Walk w = walk_from(tail->next);
    for (uint32_t count = 0; w.node != NO_NODE && count < HASHED_NODES; count++) {
        Instr instr = instr_of(f, w.node);
        bool may_differ = c->is_loose && is_portable(f, w.node)
                          && (count > 0 || first_child(f, w.node) == NO_NODE);
        bool has_label = op_has_label(instr.op) || op_immediate(instr.op) == IMM_LABEL;
        hash = hash_mix(hash, may_differ ? NO_OP : instr.op);
        hash = hash_mix(hash, may_differ || has_label ? 0 : instr_bits(&instr));
        step_in_piece(f, &w, may_differ);
    }
    return hash;
}

typedef struct Matcher {
    Comparer *c;
    Tail *tails;
    uint32_t count;
    Match match;
    VEC(Local) read; /* by arguments, which are to be evaluated before the tails */
} Matcher;

static bool is_difference(const Comparer *c, Node n)
{
    VEC_FOR (Node, each, c->differences)
        if (*each == n)
            return true;
    return false;
}

static bool all_agree(Matcher *m)
{
    Comparer *c = m->c;
    c->differences.count = 0;
    for (uint32_t i = 1; i < m->count; i++) {
        uint32_t known = c->differences.count;
        if (!same_next_piece(c, &m->tails[0], &m->tails[i])
            || c->differences.count - known > MOST_ARGUMENTS)
            return false;
        uint32_t end = c->differences.count;
        c->differences.count = known;
        for (uint32_t j = known; j < end; j++)
            if (!is_difference(c, c->differences.items[j]))
                c->differences.items[c->differences.count++] = c->differences.items[j];
        if (m->match.arguments.count + c->differences.count > MOST_ARGUMENTS)
            return false;
    }
    return true;
}

/* Adds an argument for each outermost difference in the next piece, the latest first. It says no
 * if what differs within a value has made it unsafe to move, as a divisor may. */
static bool find_arguments(Matcher *m)
{
    const Body *f = m->c->f;
    Node *found[MOST_ARGUMENTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < m->count; i++) {
        Walk x = walk_from(m->tails[0].next), y = walk_from(m->tails[i].next);
        for (count = 0; x.node != NO_NODE;) {
            bool differs = is_difference(m->c, x.node);
            if (differs && !is_portable(f, y.node))
                return false;
            if (differs && i == 0)
                found[count] = NEW_UNSET(m->c->scratch, Node, m->count);
            if (differs)
                found[count++][i] = y.node;
            step_in_piece(f, &x, differs);
            step_in_piece(f, &y, differs);
        }
    }
    while (count-- > 0)
        VEC_PUSH(m->c->scratch, m->match.arguments,
                 (Argument){found[count], m->match.arguments.count});
    return true;
}

static bool have_same_values(Matcher *m, const Argument *a, const Argument *b)
{
    m->c->is_loose = false;
    uint32_t i = 0;
    while (i < m->count && same_code(m->c, a->values[i], b->values[i]))
        i++;
    m->c->is_loose = true;
    return i == m->count;
}

static void note_read(Matcher *m, Local local)
{
    VEC_FOR (Local, each, m->read)
        if (*each == local)
            return;
    m->c->steps_left -= m->read.count;
    VEC_PUSH(m->c->scratch, m->read, local);
}

static void price_argument(Matcher *m, Argument *argument)
{
    const Body *f = m->c->f;
    int64_t size = subtree_size(f, argument->values[0]);
    m->match.overhead += LOCAL_ACCESS_SIZE - size;
    for (const Argument *other = m->match.arguments.items; other < argument; other++) {
        if (have_same_values(m, other, argument)) {
            argument->same_as = other->same_as;
            return;
        }
    }
    m->match.saving -= size + LOCAL_ACCESS_SIZE;
    m->match.overhead += size + LOCAL_ACCESS_SIZE;
    for (uint32_t i = 0; i < m->count; i++)
        FOR_SUBTREE (n, f, argument->values[i])
            if (m->c->steps_left-- > 0 && op_of(f, n) == LOCAL_GET)
                note_read(m, local_of(f, n));
}

/* Adds up the next piece, and says whether the arguments can be evaluated before it. */
static bool price_piece(Matcher *m)
{
    const Body *f = m->c->f;
    for (Walk w = walk_from(m->tails[0].next); w.node != NO_NODE; step_in_piece(f, &w, false)) {
        m->match.saving += own_size(f, w.node);
        if (op_sets_local(op_of(f, w.node)))
            VEC_FOR (Local, each, m->read)
                if (m->c->steps_left-- <= 0 || *each == local_of(f, w.node))
                    return false;
    }
    return m->c->steps_left > 0;
}

/* Whether no other tail can lie within `n`, and set the same locals to its own arguments. */
static bool holds_no_tail(const Body *f, Node n)
{
    uint32_t count = 0;
    for (Walk w = walk_from(n); w.node != NO_NODE; walk_step(f, &w))
        if (op_is_construct(op_of(f, w.node)) || (!w.leaving && ++count > SCANNED_NODES))
            return false;
    return true;
}

/* Whether the arguments can also be set before the inputs of the tails. */
static bool can_stop_here(const Matcher *m)
{
    const Body *f = m->c->f;
    if (m->match.arguments.count == 0 || tail_input(f, m->tails) == TYPE_VOID)
        return true;
    for (const Tail *tail = m->tails; tail < m->tails + m->count; tail++) {
        if (!holds_no_tail(f, tail->next))
            return false;
        VEC_FOR (Local, each, m->read)
            if (m->c->steps_left-- <= 0 || may_write_local(f, tail->next, *each))
                return false;
    }
    return true;
}

Match match_tails(Comparer *c, Tail *tails, uint32_t count)
{
    Matcher m = {.c = c, .tails = tails, .count = count};
    Match best = {0};
    c->innermost_target = NO_NODE;
    while (all_agree(&m)) {
        uint32_t known = m.match.arguments.count;
        if (c->differences.count > 0 && !find_arguments(&m))
            break;
        for (; known < m.match.arguments.count; known++)
            price_argument(&m, &m.match.arguments.items[known]);
        if (!price_piece(&m))
            break;
        for (uint32_t i = 0; i < count; i++)
            grow(c->f, &tails[i]);
        m.match.pieces++;
        m.match.innermost_target = c->innermost_target;

        /* Without an input, the branch can carry an argument. */
        Match here = m.match;
        if (here.arguments.count > 0 && tail_input(c->f, tails) == TYPE_VOID) {
            here.saving += LOCAL_ACCESS_SIZE;
            here.overhead -= LOCAL_ACCESS_SIZE;
        }
        if ((count - 1) * (here.saving - best.saving) >= here.overhead - best.overhead
            && can_stop_here(&m))
            best = here;
    }
    return best;
}

/* Removes the tail and its jump, and leaves its input as the last child of its sequence. */
static LooseTail cut_off(Body *f, const Tail *tail)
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

bool is_whole_if(const Body *f, const Tail *tail)
{
    Node parent = parent_of(f, tail->sequence);
    return is_op(f, parent, IF) && else_arm(f, parent) == NO_NODE
           && (tail->next == NO_NODE
               || (first_leaf(f, tail->sequence) == tail->next && is_portable(f, tail->next)));
}

LooseTail take_tail(Body *f, const Tail *tail, uint32_t position, const Match *match,
                    const Local *locals)
{
    Node values[MOST_ARGUMENTS];
    for (uint32_t i = 0; i < match->arguments.count; i++) {
        values[i] = match->arguments.items[i].values[position];
        replace(f, cut(f, values[i]), new_get(f, locals[i]));
    }
    Node branch = is_whole_if(f, tail) ? parent_of(f, tail->sequence) : NO_NODE;
    LooseTail loose = cut_off(f, tail);
    for (uint32_t i = match->arguments.count; i-- > 0;) {
        if (match->arguments.items[i].same_as != i) {
            erase(f, values[i]);
        } else if (loose.hole == NO_NODE) {
            loose.hole = new_nop(f);
            prepend(f, loose.code, new_set(f, locals[i], loose.hole));
            append(f, tail->sequence, values[i]);
        } else {
            bool is_early = branch != NO_NODE && holds_no_tail(f, condition_of(f, branch))
                            && may_swap(f, condition_of(f, branch), values[i]);
            insert_before(f, is_early ? branch : last_child(f, tail->sequence),
                          new_set(f, locals[i], values[i]));
        }
    }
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
