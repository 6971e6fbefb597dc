/* Rules that remove conversions between i32 and i64, by computing in the other width. */
#include "passes/values/rules/rule.h"

enum { MOST_RESIZED_DEPTH = 4, CONVERSION_GAIN = -1 };

static Type other_width(Type type)
{
    return type == TYPE_I32 ? TYPE_I64 : TYPE_I32;
}

static bool is_conversion(Op op)
{
    return op == I32_WRAP_I64 || op == I64_EXTEND_I32_S || op == I64_EXTEND_I32_U;
}

/* Whether the twin of `n` in the other width gives the same low half from the low halves of its
 * operands. Carries only move upwards; an operation that looks at high bits needs them idle. */
static bool has_resized_twin(const Site *s, Node n)
{
    const Body *f = s->f;
    Op op = kind_of(f, n);
    bool is_wide = type_of(f, n) == TYPE_I64;
    uint32_t count;
    switch (op) {
    case I32_ADD:
    case I32_SUB:
    case I32_MUL:
    case I32_AND:
    case I32_OR:
    case I32_XOR:
    case I32_EXTEND8_S:
    case I32_EXTEND16_S:
    case SELECT: return true;
    case I32_SHL: return match_shift(f, n, op, &count) && bits_of(f, last_child(f, n)) < 32;
    case I32_SHR_S:
    case I32_SHR_U: {
        if (!is_wide || !match_shift(f, n, op, &count) || count >= 32)
            return false;
        Bits x = known_bits(s->known, first_child(f, n));
        return op == I32_SHR_U ? bits_fit(x, 32) : x.signed_width <= 32;
    }
    case I32_DIV_U:
    case I32_REM_U:
        return is_wide && bits_fit(known_bits(s->known, first_child(f, n)), 32)
               && bits_fit(known_bits(s->known, last_child(f, n)), 32);
    default: return false;
    }
}

static bool is_condition_of_select(const Body *f, Node child)
{
    return next_sibling(f, child) == NO_NODE && op_of(f, parent_of(f, child)) == SELECT;
}

/* The bytes saved by computing the low half of `n` in the other width. At worst that takes a
 * conversion. */
/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it */
static int resize_gain(const Site *s, Node n, uint32_t depth)
{
    const Body *f = s->f;
    Op op = op_of(f, n);
    if (is_conversion(op))
        return 1;
    if (is_integer_constant(f, n))
        return (int)constant_size(bits_of(f, n), type_width(type_of(f, n)))
               - (int)constant_size(bits_of(f, n), 32);
    if (op_is_scalar_load(op))
        return op_info(op)->width <= 4 ? 0 : CONVERSION_GAIN;
    if (depth == 0 || !has_resized_twin(s, n))
        return CONVERSION_GAIN;
    int gain = 0;
    FOR_CHILDREN (child, f, n)
        gain += is_condition_of_select(f, child) ? 0 : resize_gain(s, child, depth - 1);
    return MAX(gain, CONVERSION_GAIN);
}

/* Does what `resize_gain` priced, and returns what is then in the place of `n`. An i64 that comes
 * of it has anything in its high half. */
/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it */
static Node resize(Site *s, Node n, uint32_t depth)
{
    Body *f = s->f;
    Op op = op_of(f, n);
    Type type = other_width(type_of(f, n));
    if (resize_gain(s, n, depth) == CONVERSION_GAIN) {
        Node hole = cut(f, n);
        return replace(f, hole,
                       new_unary(f, type == TYPE_I32 ? I32_WRAP_I64 : I64_EXTEND_I32_U, n));
    }
    if (is_conversion(op))
        return replace(f, n, first_child(f, n));
    if (is_integer_constant(f, n)) {
        set_constant(f, n, type, (uint64_t)sign_extend(bits_of(f, n), 32));
    } else if (op_is_scalar_load(op)) {
        set_op(f, n, load_op(type, op_info(op)->width, load_is_signed(op)));
    } else {
        FOR_CHILDREN (child, f, n)
            if (!is_condition_of_select(f, child))
                resize(s, child, depth - 1);
        set_instr(f, n, (Instr){.op = op_sized(op_generic(op), type)}, type);
    }
    return n;
}

/* wrap(extend(x) + c)  =>  x + wrap(c)        wrap(i64.load8_u(p))  =>  i32.load8_u(p) */
RULE(narrow_under_wrap, OPS(I32_WRAP_I64), ANY, ANY)
{
    if (resize_gain(s, s->x, MOST_RESIZED_DEPTH) == CONVERSION_GAIN)
        return NO_NODE;
    return resize(s, s->x, MOST_RESIZED_DEPTH);
}

/* i32.store8(p, wrap(x))  =>  i64.store8(p, x)        i64.store32(p, c)  =>  i32.store(p, wrap(c))
 * Where both are as long, the i32 form is the canonical one. */
RULE(resize_store, OPS(INTEGER_STORES), ANY,
     OPS(I64_CONST, I32_WRAP_I64, EXTENSIONS, NARROW_LOADS, I32_ADD, I32_SUB, I32_MUL, BITWISE,
         SHIFTS, SELECT))
{
    Type type = type_of(s->f, s->y);
    uint32_t size = op_info(op_of(s->f, s->n))->width;
    if (size > 4 || resize_gain(s, s->y, MOST_RESIZED_DEPTH) < (type == TYPE_I32 ? 1 : 0))
        return NO_NODE;
    resize(s, s->y, MOST_RESIZED_DEPTH);
    set_op(s->f, s->n, store_op(other_width(type), size));
    return s->n;
}

/* i64.lt_u(extend_u(x), c)  =>  i32.lt_u(x, wrap(c))        i64.eqz(extend(x))  =>  i32.eqz(x)
 * Both operands must be extensions of the same kind. Either kind keeps the unsigned order, and
 * after a zero extension the signed order is the unsigned one. */
RULE(narrow_comparison,
     OPS(I64_EQZ, I64_EQ, I64_NE, I64_LT_S, I64_LT_U, I64_GT_S, I64_GT_U, I64_LE_S, I64_LE_U,
         I64_GE_S, I64_GE_U),
     ANY, ANY)
{
    bool is_binary = s->x != s->y;
    int gain = resize_gain(s, s->x, MOST_RESIZED_DEPTH);
    if (gain + (is_binary ? resize_gain(s, s->y, MOST_RESIZED_DEPTH) : 0) < 0)
        return NO_NODE;
    Bits both = bits_either(x_bits(s), known_bits(s->known, s->y));
    if (both.signed_width > 32 && !bits_fit(both, 32))
        return NO_NODE;
    Relation relation = op_relation(s->op) & (both.signed_width > 32 ? RELATION_ALWAYS : ~0U);
    resize(s, s->x, MOST_RESIZED_DEPTH);
    if (is_binary)
        resize(s, s->y, MOST_RESIZED_DEPTH);
    set_op(s->f, s->n, is_binary ? relation_op(relation, TYPE_I32) : I32_EQZ);
    return s->n;
}

/* If the i32 `n` is the low half of an i64 that is its zero extension, or would be one after the
 * same mask, says how many bytes that i64 is shorter. */
static int exact_widening_gain(const Site *s, Node n)
{
    const Body *f = s->f;
    uint64_t mask;
    if (op_of(f, n) == I32_CONST)
        return bits_of(f, n) <= INT32_MAX ? 0 : INT8_MIN;
    if (op_of(f, n) == I32_WRAP_I64)
        return bits_fit(known_bits(s->known, first_child(f, n)), 32) ? 1 : INT8_MIN;
    if (match_constant(f, n, I32_AND, &mask) && mask <= INT32_MAX)
        return resize_gain(s, n, MOST_RESIZED_DEPTH) > 0 ? 1 : INT8_MIN;
    return INT8_MIN;
}

/* i32.eq(wrap(x) & 255, c)  =>  i64.eq(x & 255, c)        i32.eqz(wrap(x))  =>  i64.eqz(x)
 * Where the high halves are zero. */
RULE(widen_comparison, OPS(I32_EQZ, I32_EQ, I32_NE, I32_LT_U, I32_GT_U, I32_LE_U, I32_GE_U),
     OPS(I32_WRAP_I64, I32_AND), ANY)
{
    bool is_binary = s->x != s->y;
    if (s->type != TYPE_I32
        || exact_widening_gain(s, s->x) + (is_binary ? exact_widening_gain(s, s->y) : 0) <= 0)
        return NO_NODE;
    resize(s, s->x, MOST_RESIZED_DEPTH);
    if (is_binary)
        resize(s, s->y, MOST_RESIZED_DEPTH);
    set_op(s->f, s->n, op_sized(s->op, TYPE_I64));
    return s->n;
}

/* extend_s(x)  =>  extend_u(x)
 * Where the high half is zero either way, or does not matter. */
RULE(unsigned_extension, OPS(I64_EXTEND_I32_S), ANY, ANY)
{
    if (demand(s) > UINT32_MAX && !bits_nonnegative(x_bits(s)))
        return NO_NODE;
    set_op(s->f, s->n, I64_EXTEND_I32_U);
    return s->n;
}

/* extend_u(wrap(x) & 255)  =>  x & 255        extend_u(wrap(x))  =>  x
 * Where the high half comes out as zero, or does not matter. */
RULE(widen_under_extension, OPS(I64_EXTEND_I32_U),
     OPS(I32_WRAP_I64, I32_ADD, I32_SUB, I32_MUL, BITWISE, I32_SHL), ANY)
{
    if (resize_gain(s, s->x, MOST_RESIZED_DEPTH) == CONVERSION_GAIN
        || (demand(s) > UINT32_MAX && exact_widening_gain(s, s->x) <= 0))
        return NO_NODE;
    return resize(s, s->x, MOST_RESIZED_DEPTH);
}

/* extend_s(wrap(x))  =>  extend32_s(x)        extend_s(extend8_s(wrap(x)))  =>  extend8_s(x) */
RULE(sign_extension_in_place, OPS(I64_EXTEND_I32_S),
     OPS(I32_WRAP_I64, I32_EXTEND8_S, I32_EXTEND16_S), ANY)
{
    const Body *f = s->f;
    uint32_t count = 32;
    Node wrap = op_of(f, s->x) == I32_WRAP_I64 ? s->x : match_sign_extension(f, s->x, &count);
    if (op_of(f, wrap) != I32_WRAP_I64)
        return NO_NODE;
    Node x = first_child(f, wrap);
    if (known_bits(s->known, x).signed_width <= count)
        return x;
    Op op = sign_extension_op(s, TYPE_I64, count);
    return op == NO_OP ? NO_NODE : new_unary(s->f, op, x);
}

/* extend32_s(extend_u(x))  =>  extend_s(x) */
RULE(narrow_under_sign_extension, OPS(I64_EXTEND32_S), ANY, ANY)
{
    if (resize_gain(s, s->x, MOST_RESIZED_DEPTH) <= 0)
        return NO_NODE;
    return new_unary(s->f, I64_EXTEND_I32_S, resize(s, s->x, MOST_RESIZED_DEPTH));
}

/* extend_u(x) | extend_u(y)  =>  extend_u(x | y)        extend_s(x) & 255  =>  extend_u(x & 255)
 * Where the high half is zero, and the low half is shorter in i32 by more than the extension. */
RULE(narrow_operation,
     OPS(I64_ADD, I64_MUL, I64_AND, I64_OR, I64_XOR, I64_SHR_U, I64_DIV_U, I64_REM_U), ANY, ANY)
{
    Body *f = s->f;
    if (resize_gain(s, s->n, MOST_RESIZED_DEPTH) <= 1 || !bits_fit(known_bits(s->known, s->n), 32))
        return NO_NODE;
    Node narrow = resize(s, s->n, MOST_RESIZED_DEPTH);
    Node hole = cut(f, narrow);
    return replace(f, hole, new_unary(f, I64_EXTEND_I32_U, narrow));
}

/* wrap(x) + wrap(y)  =>  wrap(x + y) */
RULE(share_wrap, OPS(I32_ADD, I32_SUB, I32_MUL, BITWISE), OPS(I32_WRAP_I64), OPS(I32_WRAP_I64))
{
    Body *f = s->f;
    Node wide =
        new_binary(f, op_sized(s->op, TYPE_I64), first_child(f, s->x), first_child(f, s->y));
    return new_unary(f, I32_WRAP_I64, wide);
}

const Rule *const width_rules[] = {&narrow_under_wrap,
                                   &resize_store,
                                   &narrow_comparison,
                                   &widen_comparison,
                                   &unsigned_extension,
                                   &widen_under_extension,
                                   &sign_extension_in_place,
                                   &narrow_under_sign_extension,
                                   &narrow_operation,
                                   &share_wrap,
                                   NULL};
