/* Rules for floats. All are exact, the sign of zero included. Arithmetic quiets a NaN and may give
 * it either sign, while `neg`, `abs` and `copysign` touch only the sign bit. So a rule may change
 * the sign of a NaN on its way into arithmetic, but may remove arithmetic only under `fast_math`.
 */
#include "passes/values/rules/rule.h"

#define ROUNDINGS F32_CEIL, F32_FLOOR, F32_TRUNC, F32_NEAREST
#define CONVERSIONS F32_CONVERT_I32_S, F32_CONVERT_I32_U, F32_CONVERT_I64_S, F32_CONVERT_I64_U
#define FLOAT_CONSTANT OPS(F32_CONST)

static uint64_t sign_bit(const Site *s)
{
    return UINT64_C(1) << (s->width - 1);
}

static uint64_t bits_of_one(const Site *s)
{
    return s->width == 32 ? 0x3f800000 : UINT64_C(0x3ff0000000000000);
}

/* neg(neg(x))  =>  x        reinterpret(reinterpret(x))  =>  x */
RULE(involution, OPS(F32_NEG, REINTERPRETS), OPS(F32_NEG, REINTERPRETS), ANY)
{
    return (s->op == F32_NEG) == (kind_of(s->f, s->x) == F32_NEG) ? first_child(s->f, s->x)
                                                                  : NO_NODE;
}

/* abs(neg(x)), abs(abs(x))  =>  abs(x), and the same for the first operand of copysign */
RULE(overwritten_sign, OPS(F32_ABS, F32_COPYSIGN), OPS(F32_NEG, F32_ABS), ANY)
{
    replace(s->f, s->x, first_child(s->f, s->x));
    return s->n;
}

/* copysign(x, c)  =>  abs(x) or neg(abs(x)) */
RULE(constant_sign, OPS(F32_COPYSIGN), ANY, FLOAT_CONSTANT)
{
    Node magnitude = make_unary(s, F32_ABS, s->x);
    return s->c & sign_bit(s) ? make_unary(s, F32_NEG, magnitude) : magnitude;
}

/* x + neg(y)  =>  x - y        x - neg(y)  =>  x + y */
RULE(negated_float_term, OPS(F32_ADD, F32_SUB), ANY, OPS(F32_NEG))
{
    return make_binary(s, s->op == F32_ADD ? F32_SUB : F32_ADD, s->x, first_child(s->f, s->y));
}

/* neg(x) * neg(y)  =>  x * y        neg(x) / c  =>  x / -c        neg(x) < c  =>  x > -c */
RULE(negated_float_operands, OPS(F32_MUL, F32_DIV, FLOAT_COMPARISONS), OPS(F32_NEG),
     OPS(F32_NEG, F32_CONST))
{
    Body *f = s->f;
    Op op = s->op == F32_MUL || s->op == F32_DIV ? s->op : op_mirrored(s->op);
    Node y =
        kind_of(f, s->y) == F32_NEG ? first_child(f, s->y) : make_constant(s, s->c ^ sign_bit(s));
    return make_binary(s, op, first_child(f, s->x), y);
}

/* x * 1, x / 1, x - 0, x + -0  =>  x        x * -1, x / -1  =>  neg(x) under `fast_math` */
RULE(neutral_float, OPS(F32_MUL, F32_DIV, F32_ADD, F32_SUB), ANY, FLOAT_CONSTANT)
{
    if (!s->f->module->assume.fast_math)
        return NO_NODE;
    if (s->op == F32_ADD || s->op == F32_SUB)
        return s->c == (s->op == F32_ADD ? sign_bit(s) : 0) ? s->x : NO_NODE;
    if ((s->c & ~sign_bit(s)) != bits_of_one(s))
        return NO_NODE;
    return s->c & sign_bit(s) ? make_unary(s, F32_NEG, s->x) : s->x;
}

/* -0 - x  =>  neg(x) under `fast_math` */
RULE(subtract_from_zero, OPS(F32_SUB), FLOAT_CONSTANT, ANY)
{
    if (!s->f->module->assume.fast_math || bits_of(s->f, s->x) != sign_bit(s))
        return NO_NODE;
    return make_unary(s, F32_NEG, s->y);
}

/* demote(promote(x))  =>  x under `fast_math` */
RULE(demote_promoted, OPS(F32_DEMOTE_F64), OPS(F64_PROMOTE_F32), ANY)
{
    return s->f->module->assume.fast_math ? first_child(s->f, s->x) : NO_NODE;
}

/* x * 2  =>  x + x
 * For a local, which is shorter than the constant. */
RULE(double_by_adding, OPS(F32_MUL), OPS(LOCAL_GET, LOCAL_TEE), FLOAT_CONSTANT)
{
    if (s->c != sign_bit(s) >> 1)
        return NO_NODE;
    Node again = new_get(s->f, local_of(s->f, s->x));
    return make_binary(s, F32_ADD, s->x, again);
}

/* floor(convert(x))  =>  convert(x)        floor(ceil(x))  =>  ceil(x)
 * The operand is whole already, or a quiet NaN. */
RULE(idle_rounding, OPS(ROUNDINGS), OPS(ROUNDINGS, CONVERSIONS), ANY)
{
    return s->x;
}

/* convert_i64_s(extend_s(x))  =>  convert_i32_s(x)
 * An unsigned conversion of a sign extension has no such form. */
RULE(convert_extended, OPS(F32_CONVERT_I64_S, F32_CONVERT_I64_U), OPS(EXTENSIONS), ANY)
{
    Body *f = s->f;
    bool is_signed = op_of(f, s->x) == I64_EXTEND_I32_S;
    if (is_signed && s->op == F32_CONVERT_I64_U)
        return NO_NODE;
    Op op = op_sized(is_signed ? F32_CONVERT_I32_S : F32_CONVERT_I32_U, type_of(f, s->n));
    return new_unary(f, op, first_child(f, s->x));
}

/* i32.trunc_f64_s(f64.convert_i32_s(x))  =>  x
 * An f64 holds every i32. */
RULE(truncate_converted,
     OPS(I32_TRUNC_F64_S, I32_TRUNC_F64_U, I32_TRUNC_SAT_F64_S, I32_TRUNC_SAT_F64_U),
     OPS(F64_CONVERT_I32_S, F64_CONVERT_I32_U), ANY)
{
    bool is_signed = s->op == I32_TRUNC_F64_S || s->op == I32_TRUNC_SAT_F64_S;
    return is_signed == (op_of(s->f, s->x) == F64_CONVERT_I32_S) ? first_child(s->f, s->x)
                                                                 : NO_NODE;
}

/* promote(x) < promote(y)  =>  x < y        promote(x) < c  =>  x < demote(c), if that is exact */
RULE(compare_promoted, OPS(FLOAT_COMPARISONS), OPS(F64_PROMOTE_F32),
     OPS(F64_PROMOTE_F32, F64_CONST))
{
    Body *f = s->f;
    uint64_t narrow;
    Node y = first_child(f, s->y);
    if (op_of(f, s->y) == F64_CONST) {
        if (!converts_exactly(s->c, F32_DEMOTE_F64, F64_PROMOTE_F32, &narrow))
            return NO_NODE;
        y = new_scalar(f, TYPE_F32, narrow);
    }
    return new_binary(f, s->op, first_child(f, s->x), y);
}

const Rule *const float_rules[] = {&involution,
                                   &overwritten_sign,
                                   &constant_sign,
                                   &negated_float_term,
                                   &negated_float_operands,
                                   &neutral_float,
                                   &subtract_from_zero,
                                   &demote_promoted,
                                   &double_by_adding,
                                   &idle_rounding,
                                   &convert_extended,
                                   &truncate_converted,
                                   &compare_promoted,
                                   NULL};
