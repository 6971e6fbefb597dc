/* How the scalar instructions relate to one another, so that code can be written once for both
 * widths. The 32-bit opcode stands for its 64-bit twin as well. */
#ifndef WOPT_IR_ALGEBRA_H
#define WOPT_IR_ALGEBRA_H

#include "ir/ops.h"

static inline bool type_is_integer(Type type)
{
    return type == TYPE_I32 || type == TYPE_I64;
}

/* Of a scalar type. */
static inline uint32_t type_width(Type type)
{
    return type == TYPE_I32 || type == TYPE_F32 ? 32 : 64;
}

/* The lowest `count` bits, from 0 to 64. */
static inline uint64_t low_bits(uint32_t count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* The number of bits up to the highest 1. */
static inline uint32_t bit_length(uint64_t value)
{
    return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
}

/* The lowest `count` bits of `value`, from 1 to 64, as a signed number. */
static inline int64_t sign_extend(uint64_t value, uint32_t count)
{
    uint64_t sign = UINT64_C(1) << (count - 1);
    return (int64_t)(((value & low_bits(count)) ^ sign) - sign);
}

/* `count` is less than `width`, and `value` has no bit above it. */
static inline uint64_t rotate_left(uint64_t value, uint32_t count, uint32_t width)
{
    return count ? (value << count | value >> (width - count)) & low_bits(width) : value;
}

extern const uint16_t narrow_twins[OP_COUNT], wide_twins[OP_COUNT]; /* zero for none */

/* I32_ADD for I64_ADD, F32_ADD for F64_ADD, and so on. An opcode without a twin is its own. */
static inline Op op_generic(Op op)
{
    return narrow_twins[op] ? narrow_twins[op] : op;
}

/* The twin of a generic opcode that works on values of `type`. */
static inline Op op_sized(Op generic, Type type)
{
    return type_width(type) == 64 && wide_twins[generic] ? wide_twins[generic] : generic;
}

/* A comparison of two integers is the set of outcomes for which it gives 1. */
typedef uint32_t Relation;

enum {
    NO_RELATION = 0,
    RELATION_LESS = 1 << 0,
    RELATION_EQUAL = 1 << 1,
    RELATION_GREATER = 1 << 2,
    RELATION_ALWAYS = RELATION_LESS | RELATION_EQUAL | RELATION_GREATER,
    RELATION_SIGNED = 1 << 3, /* how the operands are ordered; never set in `eq` and `ne` */
};

Relation op_relation(Op op);                  /* NO_RELATION for any other instruction */
Op relation_op(Relation relation, Type type); /* NO_OP for never and always */

/* The comparison that always gives the other answer, or NO_OP. Because of NaN, floats have one
 * only for `eq` and `ne`. */
Op op_negated(Op op);

/* The scalar instruction that gives the same result from swapped operands, or NO_OP. */
Op op_mirrored(Op op);

/* Plain scalar accesses: not atomic, not of a vector. */
static inline bool op_is_scalar_load(Op op)
{
    return op >= I32_LOAD && op <= I64_LOAD32_U;
}

static inline bool op_is_scalar_store(Op op)
{
    return op >= I32_STORE && op <= I64_STORE32;
}

bool load_is_signed(Op op); /* whether a plain load extends a sign */

/* The access of `size` bytes for a value of a scalar type. A float has only its own size. */
Op load_op(Type type, uint32_t size, bool is_signed);
Op store_op(Type type, uint32_t size);

#endif
