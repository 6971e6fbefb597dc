#include "ir/assemble.h"

static bool catches_all(const Body *f, Node n)
{
    if (op_of(f, n) == TRY)
        return op_of(f, last_child(f, n)) == CATCH_ALL;
    Instr instr = instr_of(f, n);
    for (uint32_t at = 0; at < instr.count; at += HANDLER_WORDS)
        if (instr.list[at + HANDLER_TAG] == NO_TAG)
            return true;
    return false;
}

static bool clauses_throw(const Body *f, Node try)
{
    FOR_CHILDREN (child, f, try)
        if (!is_arm(f, child) && effects_of(f, child) & FX_THROW)
            return true;
    return false;
}

static bool all_paths_diverge(const Body *f, Node n)
{
    Node last = last_child(f, n);
    switch (op_of(f, n)) {
    case BLOCK: return last != NO_NODE && diverges(f, last) && !label_at(f, label_of(f, n))->uses;
    case SEQ:
    case LOOP:
    case TRY_TABLE:
    case CATCH:
    case CATCH_ALL: return last != NO_NODE && diverges(f, last);
    case IF: return operand(f, n, 1) != last && diverges(f, operand(f, n, 1)) && diverges(f, last);
    case TRY:
        FOR_CHILDREN (child, f, n)
            if (op_of(f, child) != DELEGATE && !diverges(f, child))
                return false;
        return true;
    default: return false;
    }
}

void assemble_control(Body *f, Piece *piece, Label outermost_of_first_child)
{
    Node n = piece->node;
    NodeData *node = node_at(f, n);
    if (op_info(node->op)->effects & FX_BRANCH) {
        Targets targets = targets_of(f, n);
        FOR_TARGETS (target, targets)
            piece->outermost = MIN(piece->outermost, *target);
        bool leaves_function =
            node->op == DELEGATE ? node->a == NO_LABEL : targets.count == 0 && diverges(f, n);
        if (leaves_function)
            piece->outermost = FUNCTION_LABEL;
    }
    if (op_has_label(node->op) && piece->outermost >= node->a)
        piece->outermost = NO_LABEL;
    if (piece->outermost == NO_LABEL)
        node->effects &= ~FX_BRANCH;

    /* A tail call or a delegate gets its exception past the handlers, and both count as branches.
     */
    bool is_try = node->op == TRY || node->op == TRY_TABLE;
    if (is_try && outermost_of_first_child == NO_LABEL && catches_all(f, n) && !clauses_throw(f, n))
        node->effects &= ~FX_THROW;
    if (node->op == RECEIVE || node->op == CATCH)
        node->effects &= ~FX_PINNED;
    if (all_paths_diverge(f, n))
        node->effects |= FX_DIVERGES;
}
