/* Rules for negations, for combined tests, and for values of which only the truth matters: the
 * condition of an `if`, a `br_if` or a `select`, and the operand of `eqz`. */
#include "passes/values/rules/rule.h"

/* eqz(x < y)  =>  x >= y
 * Of the float comparisons only `eq` and `ne` have an opposite. */
RULE(negate_comparison, OPS(I32_EQZ), OPS(COMPARISONS, F32_EQ, F32_NE), ANY)
{
    return make_negation(s->f, s->x);
}

/* eqz(eqz(x))  =>  x        x != 0  =>  x
 * Where x is an i32 that is 0 or 1 already, or only its truth matters. */
RULE(idle_test, OPS(I32_EQZ, I32_NE), ANY, OPS(I32_EQZ, I32_CONST))
{
    const Body *f = s->f;
    if (s->op == I32_NE ? !is_constant(f, s->y, 0) : kind_of(f, s->x) != I32_EQZ)
        return NO_NODE;
    Node x = s->op == I32_NE ? s->x : first_child(f, s->x);
    if (type_of(f, x) == TYPE_I32)
        return only_truth_matters(f, s->n) || is_boolean(s, x) ? x : NO_NODE;
    /* An i64 must become an i32, and its low half serves if it has no more. */
    Bits bits = known_bits(s->known, x);
    bool is_narrow = bits.signed_width <= 32 || bits_fit(bits, 32);
    if (!bits_fit(bits, 1) && !(is_narrow && only_truth_matters(f, s->n)))
        return NO_NODE;
    return new_unary(s->f, I32_WRAP_I64, x);
}

/* i64.ne(x, 0)  =>  eqz(i64.eqz(x)) in a condition
 * One byte shorter, and the branch may absorb the outer `eqz`. */
RULE(wide_test, OPS(I64_NE), ANY, CONSTANT)
{
    if (s->c != 0 || !only_truth_matters(s->f, s->n))
        return NO_NODE;
    return new_unary(s->f, I32_EQZ, new_unary(s->f, I64_EQZ, s->x));
}

/* 0 - x, popcnt(x), rotl(x, k)  =>  x in a condition
 * Each is zero exactly when x is. So is a shift that loses no bit that may be set. */
RULE(same_truth, OPS(I32_SUB, I32_POPCNT, I32_ROTL, I32_ROTR, I32_SHL, I32_SHR_U), ANY, ANY)
{
    const Body *f = s->f;
    if (!only_truth_matters(f, s->n))
        return NO_NODE;
    if (s->op == I32_SUB)
        return is_constant(f, s->x, 0) ? s->y : NO_NODE;
    if (s->op == I32_POPCNT)
        return s->x;
    if (!is_integer_constant(f, s->y))
        return NO_NODE;
    uint32_t count = s->c % s->width;
    uint64_t lost = s->op == I32_SHL     ? ~low_bits(s->width - count)
                    : s->op == I32_SHR_U ? low_bits(count)
                                         : 0;
    return bits_possible(x_bits(s)) & lost ? NO_NODE : s->x;
}

/* x - y, x ^ y  =>  x != y        x + c  =>  x != -c in a condition
 * As long, and it can be negated for nothing. */
RULE(difference_as_condition, OPS(I32_SUB, I32_XOR, I32_ADD), ANY, ANY)
{
    if (s->type != TYPE_I32 || (s->op == I32_ADD && !is_integer_constant(s->f, s->y))
        || !only_truth_matters(s->f, s->n))
        return NO_NODE;
    if (s->op == I32_ADD)
        return become(s, I32_NE, -s->c);
    set_op(s->f, s->n, I32_NE);
    return s->n;
}

/* x | 1  =>  1 in a condition */
RULE(known_truth, OPS(I32_OR, SELECT), ANY, ANY)
{
    if (!type_is_integer(s->type) || !only_truth_matters(s->f, s->n))
        return NO_NODE;
    return known_bits(s->known, s->n).ones ? become_constant(s, 1) : NO_NODE;
}

/* x & 2^(w-1), x >>u (w - 1)  =>  x <s 0 in a condition */
RULE(top_bit_as_condition, OPS(I32_AND, I32_SHR_U, I32_SHR_S), ANY, CONSTANT)
{
    bool is_top = s->op == I32_AND ? s->c == (s->all >> 1) + 1 : s->c % s->width == s->width - 1;
    if (!is_top || !only_truth_matters(s->f, s->n))
        return NO_NODE;
    Node test = make_with_constant(s, I32_LT_S, s->x, 0);
    return s->width == 64 ? new_unary(s->f, I64_EXTEND_I32_U, test) : test;
}

/* (x >>u k) & c  =>  x & (c << k)        (x << k) & c  =>  x & (c >>u k) in a condition
 * It saves the three bytes of the shift, unless the mask grows by more. */
RULE(shifted_mask_as_condition, OPS(I32_AND), OPS(I32_SHL, I32_SHR_U), CONSTANT)
{
    Op op = kind_of(s->f, s->x);
    uint32_t count;
    if (!match_shift(s->f, s->x, op, &count) || !only_truth_matters(s->f, s->n))
        return NO_NODE;
    uint64_t mask = op == I32_SHL ? s->c >> count : s->c << count;
    if (constant_size(mask, s->width) > constant_size(s->c, s->width) + 3)
        return NO_NODE;
    return make_with_constant(s, I32_AND, first_child(s->f, s->x), mask);
}

/* (x << 24) >>s 24  =>  x & 255 in a condition */
RULE(shifted_sign_as_condition, OPS(I32_SHR_S), OPS(I32_SHL), CONSTANT)
{
    uint32_t count;
    Node x = match_sign_extension(s->f, s->n, &count);
    if (x == NO_NODE || count > 16 || !only_truth_matters(s->f, s->n))
        return NO_NODE;
    return make_with_constant(s, I32_AND, x, low_bits(count));
}

/* eqz(x) & eqz(y)  =>  eqz(x | y)        eqz(b1) | eqz(b2)  =>  eqz(b1 & b2) */
RULE(join_negations, OPS(I32_AND, I32_OR), OPS(I32_EQZ), OPS(I32_EQZ))
{
    Body *f = s->f;
    Node x = first_child(f, s->x);
    Node y = first_child(f, s->y);
    Type type = type_of(f, x);
    if (type_of(f, y) != type || (s->op == I32_OR && !(is_boolean(s, x) && is_boolean(s, y))))
        return NO_NODE;
    Node both = new_binary(f, op_sized(s->op == I32_AND ? I32_OR : I32_AND, type), x, y);
    return new_unary(f, op_sized(I32_EQZ, type), both);
}

/* The operation that lets one test stand for two, or NO_OP. */
static Op joint_operand(Op connective, Op test, uint64_t c, uint64_t all)
{
    Op dual = connective == I32_AND ? I32_OR : I32_AND;
    if (c == 0 && (test == I32_LT_S || test == I32_GE_S))
        return test == I32_LT_S ? connective : dual;
    if (test != (connective == I32_AND ? I32_EQ : I32_NE))
        return NO_OP;
    return c == 0 ? I32_OR : c == all ? I32_AND : NO_OP;
}

/* (x != 0) | (y != 0)  =>  (x | y) != 0        (x <s 0) & (y <s 0)  =>  (x & y) <s 0
 * For the tests that ask whether any bit, every bit or the top bit is set. */
RULE(join_tests, OPS(I32_AND, I32_OR), OPS(I32_EQ, I32_NE, I32_LT_S, I32_GE_S),
     OPS(I32_EQ, I32_NE, I32_LT_S, I32_GE_S))
{
    Body *f = s->f;
    Op test = op_of(f, s->x);
    Type type = op_info(test)->params[0];
    uint64_t c;
    if (op_of(f, s->y) != test || !match_constant(f, s->x, op_generic(test), &c)
        || !is_constant(f, last_child(f, s->y), c))
        return NO_NODE;
    Op op = joint_operand(s->op, op_generic(test), c, low_bits(type_width(type)));
    if (op == NO_OP)
        return NO_NODE;
    Node both = new_binary(f, op_sized(op, type), first_child(f, s->x), first_child(f, s->y));
    return new_binary(f, test, both, last_child(f, s->x));
}

/* (x < y) | (x == y)  =>  x <= y        (x <= y) & (x != y)  =>  x < y
 * A comparison is a set of outcomes. Two orderings must agree on the sign. */
RULE(join_relations, OPS(I32_AND, I32_OR), OPS(COMPARISONS), OPS(COMPARISONS))
{
    Body *f = s->f;
    Relation a = op_relation(op_of(f, s->x));
    Relation b = op_relation(op_of(f, s->y));
    bool both_order = op_info(op_of(f, s->x))->algebra != COMMUTES
                      && op_info(op_of(f, s->y))->algebra != COMMUTES;
    Relation joint = (s->op == I32_AND ? a & b : a | b) | ((a | b) & RELATION_SIGNED);
    Op op = relation_op(joint, type_of(f, first_child(f, s->x)));
    if (op == NO_OP || (both_order && (a ^ b) & RELATION_SIGNED)
        || !is_same_value(s, first_child(f, s->x), first_child(f, s->y))
        || !is_same_value(s, last_child(f, s->x), last_child(f, s->y)))
        return NO_NODE;
    set_op(f, s->x, op);
    return s->x;
}

static bool is_free_to_negate(const Body *f, Node n)
{
    return op_negated(op_of(f, n)) != NO_OP;
}

/* eqz((x < y) | (z == v))  =>  (x >= y) & (z != v)
 * By De Morgan's laws, where both comparisons can absorb the negation. */
RULE(negate_connective, OPS(I32_EQZ), OPS(I32_AND, I32_OR), ANY)
{
    Body *f = s->f;
    if (!is_free_to_negate(f, first_child(f, s->x)) || !is_free_to_negate(f, last_child(f, s->x)))
        return NO_NODE;
    make_negation(f, first_child(f, s->x));
    make_negation(f, last_child(f, s->x));
    set_op(f, s->x, op_of(f, s->x) == I32_AND ? I32_OR : I32_AND);
    return s->x;
}

const Rule *const boolean_rules[] = {&negate_comparison,
                                     &idle_test,
                                     &wide_test,
                                     &same_truth,
                                     &difference_as_condition,
                                     &known_truth,
                                     &top_bit_as_condition,
                                     &shifted_mask_as_condition,
                                     &shifted_sign_as_condition,
                                     &join_negations,
                                     &join_tests,
                                     &join_relations,
                                     &negate_connective,
                                     NULL};
