/* Rules for comparisons of integers. */
#include "passes/values/rules/rule.h"

enum { RELATION_UNEQUAL = RELATION_LESS | RELATION_GREATER };

/* In an order where signed values have had their top bit flipped, so that one `<` serves both. */
typedef struct Range {
    uint64_t least, greatest;
} Range;

static Range range_of(Bits bits, bool is_signed)
{
    if (!is_signed)
        return (Range){bits.ones, bits_possible(bits)};
    uint64_t top = UINT64_C(1) << 63;
    return (Range){(uint64_t)bits_least_signed(bits) ^ top,
                   (uint64_t)bits_greatest_signed(bits) ^ top};
}

static bool overlap(Range a, Range b)
{
    return a.least <= b.greatest && b.least <= a.greatest;
}

/* How two values may compare. */
static Relation possible_outcomes(Bits x, Bits y, bool is_signed)
{
    Range left = range_of(x, is_signed);
    Range right = range_of(y, is_signed);
    bool may_be_equal =
        !((x.ones & y.zeros) | (x.zeros & y.ones)) && overlap(range_of(x, true), range_of(y, true));
    return (left.least < right.greatest ? RELATION_LESS : 0) | (may_be_equal ? RELATION_EQUAL : 0)
           | (left.greatest > right.least ? RELATION_GREATER : 0);
}

static Node become_relation(Site *s, Relation relation)
{
    set_op(s->f, s->n, relation_op(relation, s->type));
    return s->n;
}

/* (x & 255) <u 256  =>  1        (x | 1) == 0  =>  0
 * Where all the outcomes that the known bits allow give one answer. */
RULE(decided_comparison, OPS(COMPARISONS, I32_EQZ), ANY, ANY)
{
    bool is_eqz = s->op == I32_EQZ;
    Relation relation = is_eqz ? RELATION_EQUAL : op_relation(s->op);
    Bits y = is_eqz ? bits_constant(0, s->width) : known_bits(s->known, s->y);
    Relation outcomes = possible_outcomes(x_bits(s), y, relation & RELATION_SIGNED);
    if ((outcomes & relation) && (outcomes & ~relation))
        return NO_NODE;
    return become_constant(s, (outcomes & relation) != 0);
}

/* x <= x  =>  1        x < x  =>  0 */
RULE(compare_with_itself, OPS(COMPARISONS), ANY, ANY)
{
    if (!is_same_value(s, s->x, s->y))
        return NO_NODE;
    replace(s->f, s->y, make_constant(s, 0));
    return become_constant(s, (op_relation(s->op) & RELATION_EQUAL) != 0);
}

/* x <=u c  =>  x <u c + 1        x >s -1  =>  x >=s 0
 * A bound has two spellings. The canonical one has a zero, or else is strict. */
RULE(canonical_bound, OPS(ORDERINGS), ANY, CONSTANT)
{
    Relation relation = op_relation(s->op);
    uint64_t other;
    if (s->c == 0 || !other_bound(s, &other) || (other != 0 && !(relation & RELATION_EQUAL)))
        return NO_NODE;
    return become(s, relation_op(relation ^ RELATION_EQUAL, TYPE_I32), other);
}

/* x >u 0  =>  x != 0        x <=s 0  =>  x == 0, if x is not negative        x <u -1  =>  x != -1
 * With a bound at the end of the range of x, only equality is in question. */
RULE(bound_to_equality, OPS(ORDERINGS), ANY, CONSTANT)
{
    Relation relation = op_relation(s->op);
    Relation outcomes =
        possible_outcomes(x_bits(s), bits_constant(s->c, s->width), relation & RELATION_SIGNED);
    if ((outcomes & RELATION_UNEQUAL) == RELATION_UNEQUAL)
        return NO_NODE;
    if ((relation & outcomes) == RELATION_EQUAL)
        return become_relation(s, RELATION_EQUAL);
    bool is_unequal = (relation & outcomes) == (outcomes & RELATION_UNEQUAL);
    return is_unequal ? become_relation(s, RELATION_UNEQUAL) : NO_NODE;
}

/* x <s y  =>  x <u y
 * Where neither is negative. One form compresses better, and has more rules. */
RULE(unsigned_comparison, OPS(I32_LT_S, I32_GT_S, I32_LE_S, I32_GE_S), ANY, ANY)
{
    if (!bits_nonnegative(x_bits(s)) || !bits_nonnegative(known_bits(s->known, s->y)))
        return NO_NODE;
    return become_relation(s, op_relation(s->op) & RELATION_ALWAYS);
}

/* x <u 2^(w-1)  =>  x >=s 0        x >u 2^(w-1) - 1  =>  x <s 0 */
RULE(bound_to_sign_test, OPS(I32_LT_U, I32_GT_U), ANY, CONSTANT)
{
    if (s->c != (s->all >> 1) + (s->op == I32_LT_U))
        return NO_NODE;
    return become(s, s->op == I32_LT_U ? I32_GE_S : I32_LT_S, 0);
}

/* x == 0  =>  eqz(x) */
RULE(equal_to_zero, OPS(I32_EQ), ANY, CONSTANT)
{
    return s->c == 0 ? make_unary(s, I32_EQZ, s->x) : NO_NODE;
}

/* (x & 8) == 8  =>  (x & 8) != 0        b != 1  =>  b == 0
 * A value that can only be zero or c is better compared with zero. */
RULE(compare_single_bit, OPS(I32_EQ, I32_NE), ANY, CONSTANT)
{
    if (!is_power_of_two(s->c) || bits_possible(x_bits(s)) != s->c)
        return NO_NODE;
    return become(s, s->op == I32_EQ ? I32_NE : I32_EQ, 0);
}

/* x + c1 == c2  =>  x == c2 - c1, and likewise for x ^ c1 and c1 - x
 * These are bijections. An ordering would not survive them, because they wrap. */
RULE(solve_equality, OPS(I32_EQ, I32_NE, I32_EQZ), OPS(I32_ADD, I32_SUB, I32_XOR), ANY)
{
    Body *f = s->f;
    if (s->op != I32_EQZ && !is_integer_constant(f, s->y))
        return NO_NODE;
    Op op = s->op == I32_EQZ ? I32_EQ : s->op;
    uint64_t goal = s->op == I32_EQZ ? 0 : s->c;
    Node left = first_child(f, s->x);
    Node right = last_child(f, s->x);
    uint64_t c;
    if (match_sum(f, s->x, &c))
        return make_with_constant(s, op, left, goal - c);
    if (match_constant(f, s->x, I32_XOR, &c))
        return make_with_constant(s, op, left, goal ^ c);
    if (kind_of(f, s->x) == I32_SUB && is_integer_constant(f, left))
        return make_with_constant(s, op, right, bits_of(f, left) - goal);
    return NO_NODE;
}

/* eqz(x - y), eqz(x ^ y)  =>  x == y        x - y != 0  =>  x != y */
RULE(difference_to_equality, OPS(I32_EQZ, I32_NE), OPS(I32_SUB, I32_XOR), ANY)
{
    const Body *f = s->f;
    if (s->op == I32_NE && !is_constant(f, s->y, 0))
        return NO_NODE;
    Op op = s->op == I32_NE ? I32_NE : I32_EQ;
    return make_binary(s, op, first_child(f, s->x), last_child(f, s->x));
}

/* x + c1 == y + c2  =>  x + (c1 - c2) == y */
RULE(equality_of_sums, OPS(I32_EQ, I32_NE), OPS(I32_ADD), OPS(I32_ADD))
{
    Body *f = s->f;
    uint64_t left;
    uint64_t right;
    if (!match_constant(f, s->x, I32_ADD, &left) || !match_constant(f, s->y, I32_ADD, &right))
        return NO_NODE;
    set_constant(f, last_child(f, s->x), s->type, left - right);
    replace(f, s->y, first_child(f, s->y));
    return s->n;
}

/* x + c1 <u c2  =>  x <u c2 - c1
 * Only where the range of x shows that the sum wraps in neither order, and c2 - c1 is small too. */
RULE(solve_ordering, OPS(ORDERINGS), OPS(I32_ADD), CONSTANT)
{
    Body *f = s->f;
    uint64_t c;
    uint64_t half = s->all >> 1;
    if (!match_constant(f, s->x, I32_ADD, &c) || s->c > half || c > s->c
        || bits_possible(known_bits(s->known, first_child(f, s->x))) > half - c)
        return NO_NODE;
    return make_with_constant(s, s->op, first_child(f, s->x), s->c - c);
}

/* (x << 24) >>s 24 == c  =>  (x & 255) == (c & 255), and the same for two such values
 * Without the sign extension instructions, a mask is shorter than two shifts. */
RULE(equality_of_shifted_signs, OPS(I32_EQ, I32_NE), OPS(I32_SHR_S), OPS(I32_CONST, I32_SHR_S))
{
    Body *f = s->f;
    uint32_t count;
    uint32_t other_count = 0;
    Node x = match_sign_extension(f, s->x, &count);
    Node y = match_sign_extension(f, s->y, &other_count);
    if (x == NO_NODE || count > 16)
        return NO_NODE;
    uint64_t mask = low_bits(count);
    if (y != NO_NODE && other_count == count)
        y = make_with_constant(s, I32_AND, y, mask);
    else if (is_integer_constant(f, s->y) && bits_constant(s->c, s->width).signed_width <= count)
        y = make_constant(s, s->c & mask);
    else
        return NO_NODE;
    return make_binary(s, s->op, make_with_constant(s, I32_AND, x, mask), y);
}

/* (x >>u k) <u c  =>  x <u c << k        (x >>u k) >u c  =>  x >u (c << k) + 2^k - 1 */
RULE(ordering_of_shift, OPS(I32_LT_U, I32_GT_U), OPS(I32_SHR_U), CONSTANT)
{
    uint32_t count;
    if (!match_shift(s->f, s->x, I32_SHR_U, &count) || s->c > s->all >> count)
        return NO_NODE;
    uint64_t bound = s->c << count | (s->op == I32_GT_U ? low_bits(count) : 0);
    if (constant_size(bound, s->width) > constant_size(s->c, s->width) + 2)
        return NO_NODE;
    return make_with_constant(s, s->op, first_child(s->f, s->x), bound);
}

const Rule *const comparison_rules[] = {&decided_comparison,
                                        &compare_with_itself,
                                        &canonical_bound,
                                        &bound_to_equality,
                                        &unsigned_comparison,
                                        &bound_to_sign_test,
                                        &equal_to_zero,
                                        &compare_single_bit,
                                        &solve_equality,
                                        &difference_to_equality,
                                        &equality_of_sums,
                                        &solve_ordering,
                                        &equality_of_shifted_signs,
                                        &ordering_of_shift,
                                        NULL};
