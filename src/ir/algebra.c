#include "ir/algebra.h"

/* clang-format off */
#define TWINS(X)                                                                                   \
    X(I, CONST) X(I, EQZ) X(I, EQ) X(I, NE) X(I, LT_S) X(I, LT_U) X(I, GT_S) X(I, GT_U)            \
    X(I, LE_S) X(I, LE_U) X(I, GE_S) X(I, GE_U) X(I, CLZ) X(I, CTZ) X(I, POPCNT) X(I, ADD)         \
    X(I, SUB) X(I, MUL) X(I, DIV_S) X(I, DIV_U) X(I, REM_S) X(I, REM_U) X(I, AND) X(I, OR)         \
    X(I, XOR) X(I, SHL) X(I, SHR_S) X(I, SHR_U) X(I, ROTL) X(I, ROTR) X(I, EXTEND8_S)              \
    X(I, EXTEND16_S) X(I, LOAD) X(I, LOAD8_S) X(I, LOAD8_U) X(I, LOAD16_S) X(I, LOAD16_U)          \
    X(I, STORE) X(I, STORE8) X(I, STORE16)                                                         \
    X(F, CONST) X(F, EQ) X(F, NE) X(F, LT) X(F, GT) X(F, LE) X(F, GE) X(F, ABS) X(F, NEG)          \
    X(F, CEIL) X(F, FLOOR) X(F, TRUNC) X(F, NEAREST) X(F, SQRT) X(F, ADD) X(F, SUB) X(F, MUL)      \
    X(F, DIV) X(F, MIN) X(F, MAX) X(F, COPYSIGN) X(F, CONVERT_I32_S) X(F, CONVERT_I32_U)           \
    X(F, CONVERT_I64_S) X(F, CONVERT_I64_U) X(F, LOAD) X(F, STORE)
/* clang-format on */

#define NARROW_TWIN(kind, name) [kind##64_##name] = kind##32_##name,
#define WIDE_TWIN(kind, name) [kind##32_##name] = kind##64_##name,

const uint16_t narrow_twins[OP_COUNT] = {TWINS(NARROW_TWIN)};
const uint16_t wide_twins[OP_COUNT] = {TWINS(WIDE_TWIN)};

Relation op_relation(Op op)
{
    switch (op_generic(op)) {
    case I32_EQ: return RELATION_EQUAL;
    case I32_NE: return RELATION_LESS | RELATION_GREATER;
    case I32_LT_U: return RELATION_LESS;
    case I32_GT_U: return RELATION_GREATER;
    case I32_LE_U: return RELATION_LESS | RELATION_EQUAL;
    case I32_GE_U: return RELATION_GREATER | RELATION_EQUAL;
    case I32_LT_S: return RELATION_SIGNED | RELATION_LESS;
    case I32_GT_S: return RELATION_SIGNED | RELATION_GREATER;
    case I32_LE_S: return RELATION_SIGNED | RELATION_LESS | RELATION_EQUAL;
    case I32_GE_S: return RELATION_SIGNED | RELATION_GREATER | RELATION_EQUAL;
    default: return NO_RELATION;
    }
}

Op relation_op(Relation relation, Type type)
{
    bool is_signed = relation & RELATION_SIGNED;
    switch (relation & RELATION_ALWAYS) {
    case RELATION_EQUAL: return op_sized(I32_EQ, type);
    case RELATION_LESS | RELATION_GREATER: return op_sized(I32_NE, type);
    case RELATION_LESS: return op_sized(is_signed ? I32_LT_S : I32_LT_U, type);
    case RELATION_GREATER: return op_sized(is_signed ? I32_GT_S : I32_GT_U, type);
    case RELATION_LESS | RELATION_EQUAL: return op_sized(is_signed ? I32_LE_S : I32_LE_U, type);
    case RELATION_GREATER | RELATION_EQUAL: return op_sized(is_signed ? I32_GE_S : I32_GE_U, type);
    default: return NO_OP;
    }
}

Op op_negated(Op op)
{
    Type type = op_info(op)->params[0];
    Relation relation = op_relation(op);
    if (relation != NO_RELATION)
        return relation_op(relation ^ RELATION_ALWAYS, type);
    switch (op_generic(op)) {
    case F32_EQ: return op_sized(F32_NE, type);
    case F32_NE: return op_sized(F32_EQ, type);
    default: return NO_OP;
    }
}

Op op_mirrored(Op op)
{
    Type type = op_info(op)->params[0];
    if (op_info(op)->algebra == COMMUTES)
        return type >= TYPE_I32 && type <= TYPE_F64 ? op : NO_OP;
    Relation relation = op_relation(op);
    if (relation != NO_RELATION)
        return relation_op(relation ^ (RELATION_LESS | RELATION_GREATER), type);
    switch (op_generic(op)) {
    case F32_LT: return op_sized(F32_GT, type);
    case F32_GT: return op_sized(F32_LT, type);
    case F32_LE: return op_sized(F32_GE, type);
    case F32_GE: return op_sized(F32_LE, type);
    default: return NO_OP;
    }
}

bool load_is_signed(Op op)
{
    return op_generic(op) == I32_LOAD8_S || op_generic(op) == I32_LOAD16_S || op == I64_LOAD32_S;
}

Op load_op(Type type, uint32_t size, bool is_signed)
{
    if (size * 8 == type_width(type))
        return op_sized(type_is_integer(type) ? I32_LOAD : F32_LOAD, type);
    if (size == 4)
        return is_signed ? I64_LOAD32_S : I64_LOAD32_U;
    if (size == 2)
        return op_sized(is_signed ? I32_LOAD16_S : I32_LOAD16_U, type);
    return op_sized(is_signed ? I32_LOAD8_S : I32_LOAD8_U, type);
}

Op store_op(Type type, uint32_t size)
{
    if (size * 8 == type_width(type))
        return op_sized(type_is_integer(type) ? I32_STORE : F32_STORE, type);
    return size == 4 ? I64_STORE32 : op_sized(size == 2 ? I32_STORE16 : I32_STORE8, type);
}
