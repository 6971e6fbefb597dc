#include "analysis/demand.h"

#include "ir/algebra.h"

enum { MOST_ANCESTORS = 6 };

static bool is_select(Op op)
{
    return op == SELECT || op == SELECT_TYPED;
}

/* Whether `parent` gives the value of its child `n` as it is, if it gives it at all. */
static bool passes_on(const Body *f, Node parent, Node n)
{
    Op op = op_of(f, parent);
    if (op == SEQ)
        return next_sibling(f, n) == NO_NODE && type_is_integer(type_of(f, parent));
    return op == IF ? n != first_child(f, parent) : is_select(op) && n != last_child(f, parent);
}

/* Of an extension from `count` bits. */
static uint64_t before_sign_extension(uint64_t demand, uint32_t count)
{
    return (demand & low_bits(count)) | (demand >> count ? UINT64_C(1) << (count - 1) : 0);
}

static uint64_t before_shift(Op op, uint64_t demand, uint32_t count, uint32_t width)
{
    if (op == I32_SHL)
        return demand >> count;
    bool sees_sign = op == I32_SHR_S && (demand & ~low_bits(width - count));
    return demand << count | (uint64_t)sees_sign << (width - 1);
}

/* Of the value that an instruction stores in a narrow place; else every bit. */
static uint64_t stored_bits(const Body *f, Node parent)
{
    Op op = op_of(f, parent);
    if (op == STRUCT_SET || op == ARRAY_SET) {
        const TypeDef *def = type_def(&f->module->types, id_of(f, parent));
        Type field = def->fields[op == STRUCT_SET ? instr_of(f, parent).b : 0].type;
        return low_bits(field == TYPE_I8 ? 8 : field == TYPE_I16 ? 16 : 64);
    }
    bool is_narrow = op_is_scalar_store(op) || op == I8X16_SPLAT || op == I16X8_SPLAT
                     || op == I8X16_REPLACE_LANE || op == I16X8_REPLACE_LANE;
    return low_bits(is_narrow ? op_info(op)->width * 8U : 64);
}

/* The result may have bits above the width of `n`. */
/* NOLINTNEXTLINE(misc-no-recursion): `levels` bounds it */
static uint64_t demand_within(const Body *f, Node n, uint32_t levels)
{
    Node parent = parent_of(f, n);
    if (parent == NO_NODE || levels-- == 0)
        return UINT64_MAX;
    Op op = op_generic(op_of(f, parent));
    Node last = last_child(f, parent);
    bool by_constant = n != last && op_generic(op_of(f, last)) == I32_CONST;
    uint32_t width = type_width(type_of(f, parent));
    bool is_shift = op >= I32_SHL && op <= I32_ROTR;
    if (is_shift && n == last)
        return width - 1;

    bool looks_further = (op >= I32_ADD && op <= I32_MUL) || (op >= I32_AND && op <= I32_SHL)
                         || (by_constant && (op == I32_SHR_S || op == I32_SHR_U))
                         || op == I32_WRAP_I64 || op == I64_EXTEND_I32_S || op == I64_EXTEND_I32_U
                         || (op >= I32_EXTEND8_S && op <= I64_EXTEND32_S)
                         || passes_on(f, parent, n);
    if (!looks_further)
        return n == last ? stored_bits(f, parent) : UINT64_MAX;

    uint64_t demand = demand_within(f, parent, levels) & low_bits(width);
    if (is_shift && by_constant)
        return before_shift(op, demand, bits_of(f, last) % width, width);
    switch (op) {
    case I32_ADD:
    case I32_SUB:
    case I32_MUL:
    case I32_SHL: return low_bits(bit_length(demand));
    case I32_AND: return by_constant ? demand & bits_of(f, last) : demand;
    case I32_OR: return by_constant ? demand & ~bits_of(f, last) : demand;
    case I32_EXTEND8_S: return before_sign_extension(demand, 8);
    case I32_EXTEND16_S: return before_sign_extension(demand, 16);
    case I64_EXTEND32_S:
    case I64_EXTEND_I32_S: return before_sign_extension(demand, 32);
    default: return demand;
    }
}

uint64_t demanded_bits(const Body *f, Node n)
{
    return demand_within(f, n, MOST_ANCESTORS) & low_bits(type_width(type_of(f, n)));
}

bool only_truth_matters(const Body *f, Node n)
{
    for (uint32_t level = 0; level < MOST_ANCESTORS; level++) {
        Node parent = parent_of(f, n);
        if (parent == NO_NODE)
            return false;
        Op op = op_generic(op_of(f, parent));
        bool keeps_truth = op == I32_OR || op == I64_EXTEND_I32_S || op == I64_EXTEND_I32_U;
        if (!keeps_truth && !passes_on(f, parent, n))
            return op == I32_EQZ || op == IF || is_select(op)
                   || (op == BR_IF && n == last_child(f, parent));
        n = parent;
    }
    return false;
}
