/* The rules that do away with a block, or let it share the label of an `if`. */
#include "passes/control/branches.h"

/* The first statement of `sequence` that may branch to `label`, or NO_NODE. */
static Node first_to_branch(Branches *s, Node sequence, Label label)
{
    for (Node n = first_child(s->f, sequence); n != NO_NODE && take_step(s);
         n = next_sibling(s->f, n))
        if (may_branch_to(s, n, label))
            return n;
    return NO_NODE;
}

/* Moves the statements before `head` out of their block. */
static void begin_at(Branches *s, Node block, Node head)
{
    Body *f = s->f;
    if (first_child(f, block) == head)
        return;
    Node before = new_seq(f, TYPE_VOID);
    move_range(f, first_child(f, block), previous_sibling(f, head), before);
    bool is_operand = !is_in_sequence(f, block);
    run_before(f, block, before);
    dissolve(s, before);
    if (is_operand)
        dissolve(s, parent_of(f, block));
    count_rewrite(s, BLOCKS_REMOVED);
}

/* The BR_IF to `label` that the statement `n` consists of, if an `if` can stand for it. */
static Node leaving_branch(Branches *s, Node n, Label label)
{
    const Body *f = s->f;
    Node branch = op_of(f, n) == DROP ? first_child(f, n) : n;
    if (op_of(f, branch) != BR_IF || label_of(f, branch) != label
        || may_branch_to(s, condition_of(f, branch), label))
        return NO_NODE;
    if (is_plain_br_if(f, branch))
        return branch;
    Node value = first_child(f, branch);
    return branch != n && is_removable(f, value) && may_swap(f, value, condition_of(f, branch))
               ? branch
               : NO_NODE;
}

/* Whether `n` is an `if` that can be made to hold all that follows it. */
static bool can_hold_the_rest(Branches *s, Node n, Label label)
{
    const Body *f = s->f;
    return op_of(f, n) == IF && !may_branch_to(s, condition_of(f, n), label)
           && (next_sibling(f, n) == NO_NODE || ends_abruptly(f, then_arm(f, n))
               || ends_abruptly(f, else_arm(f, n)));
}

static bool can_lend_label(Branches *s, Node head, Label label)
{
    return head != NO_NODE
           && (leaving_branch(s, head, label) != NO_NODE || can_hold_the_rest(s, head, label));
}

/* (br_if $l C) A           =>  (if (i32.eqz C) (then A))
 * (drop (br_if $l V C)) A  =>  (if C (then V) (else A)) */
static Node form_if(Branches *s, Node head, Node branch)
{
    Body *f = s->f;
    Type type = type_of(f, parent_of(f, head));
    Node rest = new_seq(f, type);
    move_range(f, next_sibling(f, head), NO_NODE, rest);
    if (head == branch)
        negate(f, branch);
    Node condition = condition_of(f, branch);
    Node formed = head == branch ? new_if(f, type, condition, rest, NO_NODE)
                                 : new_if(f, type, condition, first_child(f, branch), rest);
    pass_on_hints(f, formed, branch, false);
    count_rewrite(s, IFS_FORMED);
    return replace(f, head, formed);
}

/* (block $l (loop $again A))  =>  (loop $again (block $l A)), and returns the block. */
static Node sink_into_loop(Branches *s, Node block, Node loop)
{
    Body *f = s->f;
    Instr block_instr = instr_of(f, block);
    Type type = type_of(f, block);
    begin_at(s, block, loop);
    set_instr(f, block, instr_of(f, loop), type);
    set_instr(f, loop, block_instr, type);
    swap_origins(f, block, loop);
    return loop;
}

void simplify_block(Branches *s, Node block)
{
    Body *f = s->f;
    Label label = label_of(f, block);
    if (label_at(f, label)->uses == 0) {
        dissolve(s, block);
        count_rewrite(s, BLOCKS_REMOVED);
        return;
    }
    Node head = first_to_branch(s, block, label);
    if (head == last_child(f, block) && op_is_try(op_of(f, head)))
        begin_at(s, block, head);
    Node loop = head == last_child(f, block) && op_of(f, head) == LOOP ? head : NO_NODE;
    if (loop != NO_NODE)
        head = first_to_branch(s, loop, label);
    if (!can_lend_label(s, head, label) || !can_move_from(s, head))
        return;
    if (loop != NO_NODE) {
        block = sink_into_loop(s, block, loop);
        count_rewrite(s, BLOCKS_REMOVED);
    }

    if (op_of(f, head) != IF) {
        head = form_if(s, head, leaving_branch(s, head, label));
    } else if (next_sibling(f, head) != NO_NODE) {
        continue_in_arm(s, head, next_sibling(f, head), NO_NODE);
        remove_idle_jump(s, last_child(f, then_arm(f, head)));
        remove_idle_jump(s, last_child(f, else_arm(f, head)));
        count_rewrite(s, ARMS_RESHAPED);
    }
    begin_at(s, block, head);
    if (label_at(f, label)->uses == 0)
        dissolve(s, block);
    simplify_conditional(s, head);
}

static bool may_repeat(const Body *f, Node n, Label loop)
{
    Label target = op_of(f, n) == BR_IF ? label_of(f, n) : jump_target(f, n);
    if (target == NO_LABEL)
        return effects_of(f, n) & FX_BRANCH;
    FOR_CHILDREN (child, f, n)
        if (effects_of(f, child) & FX_BRANCH)
            return true;
    return target == loop;
}

/* What follows the last branch back runs once, and the rules see more of it outside the loop. */
void simplify_loop(Branches *s, Node loop)
{
    Body *f = s->f;
    Label label = label_of(f, loop);
    if (label_at(f, label)->uses == 0) {
        dissolve(s, loop);
        count_rewrite(s, BLOCKS_REMOVED);
        return;
    }
    while (is_in_sequence(f, loop) && !may_repeat(f, last_child(f, loop), label) && take_step(s)) {
        insert_after(f, loop, last_child(f, loop));
        set_type(f, loop, TYPE_VOID);
        s->changed = true;
    }
}

/* Whether code can move from outside `block` to where `site` is. */
static bool can_move_in(Branches *s, Node site, Node block)
{
    for (; site != block; site = parent_of(s->f, site))
        if (op_is_try(op_of(s->f, site)) || !take_step(s))
            return false;
    return true;
}

/* The BR or BR_IF that is the only way to get to the end of `block`, or NO_NODE. */
static Node only_way_out(Branches *s, Node block)
{
    const Body *f = s->f;
    Label label = label_of(f, block);
    Node site = facts_of(s, label)->user;
    bool is_only = label_at(f, label)->uses == 1 && (is_op(f, site, BR) || is_op(f, site, BR_IF))
                   && label_of(f, site) == label && ends_abruptly(f, last_child(f, block));
    return is_only ? site : NO_NODE;
}

/* (block $l ... (br_if $l C) ... (return)) A  =>  ... (if C (then A)) ... (return)
 * If A falls through, it gets a jump to where it led. */
bool inline_continuation(Branches *s, Node block)
{
    Body *f = s->f;
    Node first = next_sibling(f, block), sequence = parent_of(f, block);
    Node site = first == NO_NODE ? NO_NODE : only_way_out(s, block);
    if (site == NO_NODE || !can_move_in(s, site, block) || !can_move_from(s, first))
        return false;

    Node last = last_child(f, sequence);
    if (!ends_abruptly(f, last)) {
        Label exit = op_of(f, site) == BR ? make_exit(s, last) : exit_of(s, last);
        bool pays = op_of(f, site) == BR || exit == FUNCTION_LABEL
                    || exit == jump_target(f, last_child(f, block));
        if (exit == NO_LABEL || !pays
            || (type_of(f, last) == TYPE_VOID) != (label_type(f, exit) == TYPE_VOID))
            return false;
        Node jump = new_jump(f, exit, type_of(f, last) == TYPE_VOID ? NO_NODE : last);
        append(f, sequence, jump);
        note_use(s, jump);
    }

    Node moved = new_seq(f, TYPE_VOID);
    move_range(f, next_sibling(f, block), NO_NODE, moved);
    Node formed = moved;
    if (op_of(f, site) == BR_IF) {
        formed = new_if(f, TYPE_VOID, condition_of(f, site), moved, NO_NODE);
        pass_on_hints(f, formed, site, false);
    }
    for (Node n = replace(f, site, formed); n != sequence; n = parent_of(f, n))
        *rank_of(s, n) = s->now;
    if (formed == moved)
        dissolve(s, moved);
    dissolve(s, block);
    remove_idle_jump(s, last_child(f, sequence));
    return count_rewrite(s, BLOCKS_REMOVED);
}
