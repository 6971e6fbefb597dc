/* simplify-branches: say the same control flow in fewer bytes.
 *
 * A backward walk sends each branch to where it ends up, and removes those that go where control
 * would go anyway (thread_jumps.c). A forward walk then meets inner constructs before outer ones,
 * and applies the rules for each conditional, table, run of statements, block and loop. Each rule
 * saves bytes, or else leads to the one of two equal forms that the other rules look for.
 *
 * An `if`, a `try` and the function have a label at no cost, so the main aim is to do without
 * blocks. Code keeps its order on every path, and never moves into or out of a `try`. Only code
 * without side effects comes to run on more paths.
 *
 * finish-branches is the same, with a few more rules whose results other passes would find harder
 * to work on. */
#include "passes/control/branches.h"

/* The steps that searches and moves may take. Compiled C, Rust and Go stay within them. */
enum { STEPS_PER_NODE = 16, SPARE_STEPS = 4096 };

bool can_move_from(Branches *s, Node first)
{
    for (Node n = first; n != NO_NODE; n = next_sibling(s->f, n))
        if (!take_step(s))
            return false;
    return true;
}

LabelFacts *facts_of(Branches *s, Label label)
{
    while (s->labels.count <= label)
        VEC_PUSH(s->run->scratch, s->labels,
                 (LabelFacts){s->labels.count, NO_NODE, NO_NODE, UINT32_MAX});
    return &s->labels.items[label];
}

uint32_t *rank_of(Branches *s, Node n)
{
    /* Room for every node, so that one call does not move what another returned. */
    VEC_RESERVE(s->run->scratch, s->ranks, node_count(s->f));
    while (s->ranks.count <= n)
        VEC_PUSH(s->run->scratch, s->ranks, s->now);
    return &s->ranks.items[n];
}

void note_use(Branches *s, Node branch)
{
    uint32_t rank = *rank_of(s, branch);
    Targets targets = targets_of(s->f, branch);
    FOR_TARGETS (target, targets) {
        LabelFacts *facts = facts_of(s, *target);
        facts->user = branch;
        facts->first_use = MIN(facts->first_use, rank);
    }
}

bool may_branch_to(Branches *s, Node n, Label label)
{
    return effects_of(s->f, n) & FX_BRANCH && *rank_of(s, n) >= facts_of(s, label)->first_use;
}

/* (f (seq A V) W)  =>  A (f (seq V) W)
 * It encodes the same, and shows A to the rules for statements. */
static void hoist_statements(Branches *s, Node sequence)
{
    Body *f = s->f;
    Node statement = sequence;
    while (!is_in_sequence(f, statement)) {
        if (first_child(f, parent_of(f, statement)) != statement || !take_step(s))
            return;
        statement = parent_of(f, statement);
    }
    while (only_child(f, sequence) == NO_NODE && take_step(s)) {
        insert_before(f, statement, first_child(f, sequence));
        s->changed = true;
    }
}

void dissolve(Branches *s, Node sequence)
{
    Body *f = s->f;
    if (is_in_sequence(f, sequence)) {
        if (can_move_from(s, first_child(f, sequence)))
            splice(f, sequence);
        return;
    }
    if (op_of(f, sequence) != SEQ)
        set_op(f, sequence, SEQ);
    if (!is_empty(f, sequence))
        hoist_statements(s, sequence);
    if (only_child(f, sequence) != NO_NODE)
        replace(f, sequence, only_child(f, sequence));
}

static void reshape(Branches *s, Node n)
{
    Body *f = s->f;
    switch (op_of(f, n)) {
    case IF:
    case BR_IF: simplify_conditional(s, n); break;
    case BR_TABLE: simplify_table(s, n); break;
    case SEQ:
        simplify_statements(s, n);
        if (!is_arm(f, n))
            dissolve(s, n);
        break;
    case LOOP:
        simplify_statements(s, n);
        simplify_loop(s, n);
        break;
    case BLOCK:
        simplify_statements(s, n);
        if (n != f->root)
            simplify_block(s, n);
        break;
    default: return;
    }
    rank_of(s, node_count(f) - 1);
}

static bool simplify(FuncRun *run, bool finishing)
{
    Body *f = run->body;
    uint32_t count = node_count(f);
    Branches s = {
        .run = run,
        .f = f,
        .known = {.body = f, .scratch = run->scratch},
        .steps_left = (uint64_t)count * STEPS_PER_NODE + SPARE_STEPS,
        .finishing = finishing,
    };
    VEC_RESERVE(run->scratch, s.ranks, count);
    for (; s.ranks.count < count; s.ranks.count++)
        s.ranks.items[s.ranks.count] = s.ranks.count;

    thread_jumps(&s);
    for (s.now = 0; s.now < count; s.now++)
        reshape(&s, s.now);
    return s.changed;
}

static bool simplify_branches(FuncRun *run)
{
    return simplify(run, false);
}

static bool finish_branches(FuncRun *run)
{
    return simplify(run, true);
}

#define BRANCH_COUNTERS                                                                            \
    {                                                                                              \
        "jumps_removed", "jumps_threaded", "conditions_decided", "conditions_flipped",             \
            "conditions_merged", "ifs_formed", "arms_reshaped", "br_ifs_formed", "selects_formed", \
            "blocks_removed", "tables_changed"                                                     \
    }

const Pass simplify_branches_pass = {
    .name = "simplify-branches",
    .summary = "thread jumps, and turn blocks and branches into if, select and br_if",
    .run_function = simplify_branches,
    .counters = BRANCH_COUNTERS,
};

const Pass finish_branches_pass = {
    .name = "finish-branches",
    .summary = "simplify branches, and give each its shortest spelling",
    .run_function = finish_branches,
    .counters = BRANCH_COUNTERS,
};
