/* Chooses between a `br_table` and comparisons, and keeps tables short. */
#include "passes/control/branches.h"

#include "validate/limits.h"

/* The most comparisons that may stand for a table, by `Goal.shrink`. */
static const uint32_t range_limits[] = {2, 4, 8};

/* Indices from `low` to `high` that all lead to `label`. */
typedef struct Range {
    uint32_t low, high;
    Label label;
} Range;

static uint32_t operation_size(uint32_t constant)
{
    return 2 + sleb_size((int32_t)constant);
}

static uint32_t table_size(uint32_t entries)
{
    return 2 + uleb_size(entries) + entries;
}

static Node subtract(Body *f, Node value, uint32_t amount)
{
    return amount ? new_binary(f, I32_SUB, value, new_i32(f, amount)) : value;
}

/* The constant that the outermost operation of `index` subtracts, or 0. */
static uint32_t bias_of(const Body *f, Node index)
{
    Op op = op_of(f, index);
    if ((op != I32_ADD && op != I32_SUB) || op_of(f, last_child(f, index)) != I32_CONST)
        return 0;
    uint32_t constant = (uint32_t)bits_of(f, last_child(f, index));
    return op == I32_SUB ? constant : -constant;
}

static uint32_t test_size(Range range)
{
    if (range.low == range.high)
        return range.low ? operation_size(range.low) : 1;
    return (range.low ? operation_size(range.low) : 0) + operation_size(range.high - range.low + 1);
}

static Node new_test(Body *f, Node value, Range range)
{
    if (range.low != range.high)
        return new_binary(f, I32_LT_U, subtract(f, value, range.low),
                          new_i32(f, range.high - range.low + 1));
    return range.low ? new_binary(f, I32_EQ, value, new_i32(f, range.low))
                     : new_unary(f, I32_EQZ, value);
}

/* Puts a `br_if` for each range in the place of the table, and then a jump to its default. */
static void expand_table(Branches *s, Node table, const Range *ranges, uint32_t count, Node value)
{
    Body *f = s->f;
    Instr instr = instr_of(f, table);
    Node jump = new_jump(f, instr.list[instr.count - 1], NO_NODE);
    Local local = op_of(f, value) == LOCAL_GET ? local_of(f, value) : NO_LOCAL;
    if (local == NO_LOCAL && count > 1) {
        local = new_local(f, TYPE_I32);
        value = new_tee(f, local, value);
    }
    for (uint32_t i = 0; i < count; i++) {
        Node test = new_test(f, i == 0 ? value : new_get(f, local), ranges[i]);
        Node branch = new_br_if(f, ranges[i].label, NO_NODE, test);
        insert_before(f, table, branch);
        note_use(s, branch);
    }
    note_use(s, replace(f, table, jump));
    remove_idle_jump(s, jump);
}

/* `labels` are those of the table, up to the last one that is not its default. */
static bool use_comparisons(Branches *s, Node table, const uint32_t *labels, uint32_t entries,
                            Label fallback)
{
    const Body *f = s->f;
    Node index = only_child(f, table);
    uint32_t bias = bias_of(f, index);
    Range ranges[8];
    uint32_t count = 0;
    for (uint32_t i = 0; i < entries; i++) {
        if (labels[i] == fallback)
            continue;
        if (i > 0 && labels[i] == labels[i - 1])
            ranges[count - 1].high++;
        else if (count == range_limits[s->run->goal.shrink])
            return false;
        else
            ranges[count++] = (Range){i + bias, i + bias, labels[i]};
    }

    /* Where one way is to fall through, it needs no jump, and perhaps no block. */
    Label exit = exit_of(s, table);
    bool falls_through = exit == fallback || exit == ranges[count - 1].label;
    Node value = bias ? first_child(f, index) : index;
    uint32_t size = (count - (op_of(f, value) == LOCAL_GET || count == 1)) * LOCAL_ACCESS_SIZE;
    for (uint32_t i = 0; i < count; i++)
        size += test_size(ranges[i]) + BRANCH_SIZE;
    uint32_t room = table_size(entries) + (bias ? operation_size(bias) : 0)
                    + (falls_through ? BRANCH_SIZE + 2 * (count == 1) : 0) + (entries == 1);
    if (size + BRANCH_SIZE > room)
        return false;
    expand_table(s, table, ranges, count, value);
    return count_rewrite(s, TABLES_CHANGED);
}

static void replace_with_jump(Branches *s, Node table, Label label)
{
    Body *f = s->f;
    Node value = only_child(f, table) == NO_NODE ? first_child(f, table) : NO_NODE;
    if (value == NO_NODE)
        insert_before(f, table, new_drop(f, only_child(f, table)));
    Node jump = replace(f, table, new_jump(f, label, value));
    note_use(s, jump);
    remove_idle_jump(s, jump);
    count_rewrite(s, TABLES_CHANGED);
}

void simplify_table(Branches *s, Node table)
{
    Body *f = s->f;
    Instr instr = instr_of(f, table);
    Node index = last_child(f, table);
    bool has_value = only_child(f, table) == NO_NODE;
    Label fallback = instr.list[instr.count - 1];
    uint32_t end = instr.count - 1;
    while (end > 0 && instr.list[end - 1] == fallback)
        end--;
    if (op_of(f, index) == I32_CONST) {
        replace_with_jump(s, table, instr.list[MIN(bits_of(f, index), instr.count - 1)]);
        return;
    }
    if (end == 0 && (!has_value || is_removable(f, index))) {
        replace_with_jump(s, table, fallback);
        return;
    }
    if (!has_value && use_comparisons(s, table, instr.list, end, fallback))
        return;

    /* An index below the first entry wraps around to the default. */
    uint32_t start = 0, bias = bias_of(f, index);
    while (start < end && instr.list[start] == fallback)
        start++;
    if (start + (bias ? operation_size(bias) : 0) <= operation_size(start + bias))
        start = 0;
    if (start == 0 && end == instr.count - 1)
        return;
    instr.list += start;
    instr.count = end + 1 - start;
    set_instr(f, table, instr, TYPE_VOID);
    if (start > 0) {
        Node hole = cut(f, index);
        replace(f, hole, subtract(f, bias ? first_child(f, index) : index, start + bias));
        if (bias)
            erase(f, index);
    }
    count_rewrite(s, TABLES_CHANGED);
}

/* If `n` branches when a local equals a constant: the node that gets or tees the local. */
static Node compared_local(const Body *f, Node n)
{
    if (!is_plain_br_if(f, n))
        return NO_NODE;
    Node test = condition_of(f, n);
    if (op_of(f, test) != I32_EQZ
        && (op_of(f, test) != I32_EQ || op_of(f, last_child(f, test)) != I32_CONST))
        return NO_NODE;
    Node access = first_child(f, test);
    return op_of(f, access) == LOCAL_GET || op_of(f, access) == LOCAL_TEE ? access : NO_NODE;
}

static int32_t compared_constant(const Body *f, Node n)
{
    Node test = condition_of(f, n);
    return op_of(f, test) == I32_EQZ ? 0 : (int32_t)bits_of(f, last_child(f, test));
}

/* Whether `n` is a comparison that goes on from the one before it. */
static bool continues_run(const Body *f, Node n)
{
    Node access = compared_local(f, n);
    Node before = is_op(f, access, LOCAL_GET) ? compared_local(f, previous_sibling(f, n)) : NO_NODE;
    return before != NO_NODE && local_of(f, before) == local_of(f, access);
}

Node form_table(Branches *s, Node last)
{
    Body *f = s->f;
    Node after = next_sibling(f, last), first = last;
    if (!continues_run(f, last) || continues_run(f, after))
        return NO_NODE;
    int64_t low = INT32_MAX, high = INT32_MIN;
    uint64_t size = 0;
    for (;; first = previous_sibling(f, first)) {
        int32_t constant = compared_constant(f, first);
        low = MIN(low, constant);
        high = MAX(high, constant);
        size += LOCAL_ACCESS_SIZE + test_size((Range){constant, constant, NO_LABEL}) + BRANCH_SIZE;
        if (!continues_run(f, first))
            break;
    }
    low = low > 0 && low <= operation_size(low) ? 0 : low;
    if (high - low >= ENGINE_BR_TABLE_TARGETS)
        return NO_NODE;
    uint32_t entries = (uint32_t)(high - low + 1);
    Label fallback = exit_of(s, last);
    bool frees_jump = fallback != NO_LABEL && after != NO_NODE;
    if (LOCAL_ACCESS_SIZE + (low ? operation_size(low) : 0) + table_size(entries)
            + (fallback == NO_LABEL ? BLOCK_SIZE : 0)
        >= size + (frees_jump ? own_size(f, after) : 0))
        return NO_NODE;

    bool needs_block = fallback == NO_LABEL;
    fallback = needs_block ? new_label(f) : fallback;
    Label *labels = NEW_UNSET(s->run->scratch, Label, entries + 1);
    for (uint32_t i = 0; i <= entries; i++)
        labels[i] = fallback;
    for (Node n = last, before;; n = before) {
        labels[compared_constant(f, n) - low] = label_of(f, n);
        if (n == first)
            break;
        before = previous_sibling(f, n);
        erase(f, n);
    }
    if (frees_jump)
        erase(f, after);
    Node index = subtract(f, compared_local(f, first), (uint32_t)low);
    Node table = new_br_table(f, labels, entries + 1, NO_NODE, index), statement = table;
    if (needs_block) {
        statement = new_block(f, TYPE_VOID, fallback);
        append(f, statement, table);
    }
    note_use(s, table);
    count_rewrite(s, TABLES_CHANGED);
    return replace(f, first, statement);
}
