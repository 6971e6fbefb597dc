/* The rules of `shorten-constants`: a long constant is computed from a short one. An optimizing
 * compiler folds it back, but a baseline compiler pays for the instruction. */
#include "passes/values/rules/rule.h"

/* A way to make a constant from a shorter one, and the conversion that finds the shorter one. */
typedef struct Spelling {
    Op make, find;
} Spelling;

static const Spelling spellings[] = {
    {I64_EXTEND_I32_U, I32_WRAP_I64},           {F32_CONVERT_I32_S, I32_TRUNC_F32_S},
    {F32_REINTERPRET_I32, I32_REINTERPRET_F32}, {F64_CONVERT_I32_S, I32_TRUNC_F64_S},
    {F64_CONVERT_I32_U, I32_TRUNC_F64_U},       {F64_CONVERT_I64_S, I64_TRUNC_F64_S},
    {F64_PROMOTE_F32, F32_DEMOTE_F64},          {F64_REINTERPRET_I64, I64_REINTERPRET_F64},
};

static uint32_t immediate_size(Type type, uint64_t bits)
{
    return type_is_integer(type) ? constant_size(bits, type_width(type)) : type_width(type) / 8;
}

/* f64.const 1  =>  convert(i32.const 1)        i64.const 0xffffffff  =>  extend_u(i32.const -1) */
RULE(constant_by_conversion, OPS(I64_CONST, F32_CONST), ANY, ANY)
{
    uint64_t value = bits_of(s->f, s->n);
    uint32_t least = immediate_size(s->type, value);
    const Spelling *best = NULL;
    uint64_t best_source = 0;
    for (uint32_t i = 0; i < COUNT_OF(spellings) && least > 2; i++) {
        const OpInfo *make = op_info(spellings[i].make);
        uint64_t source;
        if (make->result != s->type
            || !converts_exactly(value, spellings[i].find, spellings[i].make, &source)
            || 1 + immediate_size(make->params[0], source) >= least)
            continue;
        least = 1 + immediate_size(make->params[0], source);
        best = &spellings[i];
        best_source = source;
    }
    if (!best)
        return NO_NODE;
    return new_unary(s->f, best->make,
                     new_scalar(s->f, op_info(best->make)->params[0], best_source));
}

/* 0x8000000000000000  =>  rotr(1, 1)
 * The rotation takes three bytes. */
RULE(constant_by_rotation, CONSTANT, ANY, ANY)
{
    uint64_t value = bits_of(s->f, s->n);
    uint32_t size = constant_size(value, s->width);
    if (size <= 4)
        return NO_NODE;
    uint32_t least = size - 3;
    uint32_t best = 0;
    for (uint32_t count = 1; count < s->width; count++) {
        size = constant_size(rotate_left(value, count, s->width), s->width);
        best = size < least ? count : best;
        least = MIN(size, least);
    }
    if (best == 0)
        return NO_NODE;
    return make_with_constant(s, I32_ROTR, make_constant(s, rotate_left(value, best, s->width)),
                              best);
}

/* v128.const c c c c  =>  i32x4.splat(c)
 * Four bytes or a few more, for eighteen. */
RULE(vector_by_splat, OPS(V128_CONST), ANY, ANY)
{
    static const Op splats[] = {I8X16_SPLAT, I16X8_SPLAT, I32X4_SPLAT, I64X2_SPLAT};
    Number vector = number_of(s->f, s->n);
    if (vector.low != vector.high)
        return NO_NODE;
    const Op *splat = splats;
    uint32_t lane = 8;
    for (; lane < 64 && rotate_left(vector.low, lane, 64) != vector.low; lane *= 2)
        splat++;
    Node value =
        new_scalar(s->f, op_info(*splat)->params[0], (uint64_t)sign_extend(vector.low, lane));
    return new_unary(s->f, *splat, value);
}

const Rule *const long_constant_rules[] = {&constant_by_conversion, &constant_by_rotation,
                                           &vector_by_splat, NULL};
