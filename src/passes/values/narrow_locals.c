/* narrow-locals: cut a value down once, where it is stored, rather than wherever it is read.
 *
 *     (local.set $x V) ... (CUT (local.get $x)) ... (CUT (local.get $x))
 *         =>  (local.set $x (CUT V)) ... (local.get $x) ... (local.get $x)
 *
 * A cut is a wrap to i32, a mask or a sign extension. No other read may see what it removes. Every
 * cut leaves zero as it is, so the local's first value needs none. `peephole` then merges the new
 * cuts into V, and that is how a load gets the sign that its readers want. Three walks. */
#include "passes/values/rules/rule.h"

enum { COUNT_LOCALS };

typedef struct Cut {
    Op op; /* generic: I32_WRAP_I64, I32_AND, or I32_SHR_S for any sign extension */
    uint64_t kept;
    Node top;      /* where it ends, above the read */
    uint32_t size; /* in bytes */
} Cut;

typedef struct Candidate {
    Cut cut; /* the first that a read has; its `op` is ERASED until then */

    int gain; /* in bytes */
    Local replacement;
} Candidate;

static bool is_read(Op op)
{
    return op == LOCAL_GET || op == LOCAL_TEE;
}

static Cut cut_above(const Body *f, Node read)
{
    Node parent = parent_of(f, read);
    Op op = kind_of(f, parent);
    uint64_t mask;
    uint32_t count;
    if (op == I32_WRAP_I64)
        return (Cut){op, UINT32_MAX, parent, 1};
    if (match_constant(f, parent, I32_AND, &mask))
        return (Cut){op, mask, parent, 1 + own_size(f, last_child(f, parent))};
    Node top = op == I32_SHL ? parent_of(f, parent) : parent;
    if (match_sign_extension(f, top, &count) == read)
        return (Cut){I32_SHR_S, low_bits(count), top, top == parent ? 1 : 6};
    return (Cut){.op = ERASED};
}

static bool is_same_cut(Cut a, Cut b)
{
    return a.op == b.op && a.kept == b.kept && a.size == b.size;
}

/* The bytes that a read saves. One without the cut must extend a wrapped value again, unless its
 * consumer has a twin for i32. */
static int gain_at_read(const Body *f, Node read, Cut cut)
{
    if (is_same_cut(cut_above(f, read), cut))
        return (int)cut.size;
    Op op = op_of(f, parent_of(f, read));
    bool has_twin = op == I64_EQZ || (op_is_scalar_store(op) && op != I64_STORE);
    return cut.op == I32_WRAP_I64 && !has_twin ? -1 : 0;
}

static int gain_at_write(const Body *f, Node value, Cut cut)
{
    Op op = op_of(f, value);
    uint64_t loaded = op_is_scalar_load(op) ? low_bits(op_info(op)->width * 8U) : UINT64_MAX;
    if (cut.op == I32_WRAP_I64 && (op == I64_EXTEND_I32_S || op == I64_EXTEND_I32_U))
        return 1;
    bool absorbs = cut.op == I32_WRAP_I64 ? loaded <= cut.kept : loaded == cut.kept;
    return absorbs || is_integer_constant(f, value) ? 0 : -(int)cut.size;
}

static void cut_value(Body *f, Node value, Cut how)
{
    Type type = type_of(f, value);
    Node hole = cut(f, value);
    if (how.op == I32_WRAP_I64) {
        value = new_unary(f, how.op, value);
    } else if (how.op == I32_AND) {
        value = new_binary(f, op_sized(how.op, type), value, new_scalar(f, type, how.kept));
    } else {
        uint32_t count = type_width(type) - bit_length(how.kept);
        value = new_binary(f, op_sized(I32_SHL, type), value, new_scalar(f, type, count));
        value = new_binary(f, op_sized(I32_SHR_S, type), value, new_scalar(f, type, count));
    }
    replace(f, hole, value);
}

static void rewrite_access(Body *f, Node n, const Candidate *candidate)
{
    Op op = op_of(f, n);
    Cut above = is_read(op) ? cut_above(f, n) : (Cut){.op = ERASED};
    if (op_sets_local(op))
        cut_value(f, first_child(f, n), candidate->cut);
    set_local(f, n, candidate->replacement);
    if (is_same_cut(above, candidate->cut)) {
        replace(f, above.top, n);
    } else if (is_read(op) && candidate->cut.op == I32_WRAP_I64) {
        Node hole = cut(f, n);
        replace(f, hole, new_unary(f, I64_EXTEND_I32_U, n));
    }
}

/* Gives each local the first cut that one of its reads has. Says whether any has one. */
static bool find_cuts(const Body *f, Candidate *candidates)
{
    bool found = false;
    FOR_NODES (n, f) {
        if (!is_read(op_of(f, n)) || local_of(f, n) < f->param_count)
            continue;
        Cut *first = &candidates[local_of(f, n)].cut;
        if (first->op == ERASED)
            *first = cut_above(f, n);
        found |= first->op != ERASED;
    }
    return found;
}

static void price_cuts(KnownBits *known, Candidate *candidates)
{
    const Body *f = known->body;
    FOR_NODES (n, f) {
        Op op = op_of(f, n);
        if (op_immediate(op) != IMM_LOCAL || candidates[local_of(f, n)].cut.op == ERASED)
            continue;
        Candidate *c = &candidates[local_of(f, n)];
        if (op_sets_local(op) && op_of(f, first_child(f, n)) == POP) {
            c->cut.op = ERASED; /* nothing may stand between a taker and its value */
            continue;
        }
        if (op_sets_local(op))
            c->gain += gain_at_write(f, first_child(f, n), c->cut);
        if (!is_read(op))
            continue;
        c->gain += gain_at_read(f, n, c->cut);
        uint64_t seen = demanded_bits(f, n);
        if (c->cut.op == I32_WRAP_I64 && seen > UINT32_MAX) /* zeros come back by the extension */
            seen &= bits_possible(known_bits(known, n));
        if (seen & ~c->cut.kept)
            c->cut.op = ERASED;
    }
}

static bool narrow_locals(FuncRun *run)
{
    Body *f = run->body;
    uint32_t local_count = f->locals.count;
    Candidate *candidates = NEW_ARRAY(run->scratch, Candidate, local_count);
    if (!find_cuts(f, candidates))
        return false;
    price_cuts(&(KnownBits){.body = f, .scratch = run->scratch}, candidates);

    bool changed = false;
    for (Local local = 0; local < local_count; local++) {
        Candidate *c = &candidates[local];
        c->replacement = c->cut.op != ERASED && c->gain > 0 ? local : NO_LOCAL;
        if (c->replacement == NO_LOCAL)
            continue;
        if (c->cut.op == I32_WRAP_I64) {
            c->replacement = new_local(f, TYPE_I32);
            local_at(f, c->replacement)->name = local_at(f, local)->name;
        }
        run->counters[COUNT_LOCALS]++;
        changed = true;
    }
    if (!changed)
        return false;
    FOR_NODES (n, f)
        if (op_immediate(op_of(f, n)) == IMM_LOCAL
            && candidates[local_of(f, n)].replacement != NO_LOCAL)
            rewrite_access(f, n, &candidates[local_of(f, n)]);
    return true;
}

const Pass narrow_locals_pass = {
    .name = "narrow-locals",
    .summary = "wrap, mask or sign-extend a local where it is set instead of where it is read",
    .run_function = narrow_locals,
    .counters = {"locals"},
};
