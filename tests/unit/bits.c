/* Known bits against the real arithmetic, on random values of which random parts are known. */
#include "analysis/bits.h"
#include "support/random.h"

#include "harness.h"

enum { TRIALS = 20000 };

static bool holds(Bits bits, uint64_t value)
{
    int64_t as_signed = sign_extend(value, bits.width);
    return !(value & bits.zeros) && !(~value & bits.ones)
           && sign_extend(value, bits.signed_width) == as_signed
           && bits_least_signed(bits) <= as_signed && as_signed <= bits_greatest_signed(bits);
}

/* Short numbers of either sign, with zeros at the low end, give the analysis something to find. */
static uint64_t random_value(Random *random, uint32_t width)
{
    uint64_t value = (uint64_t)sign_extend(random_next(random), 1 + random_below(random, width));
    return value << (random_below(random, 2) ? random_below(random, width) : 0) & low_bits(width);
}

static Bits blur(Random *random, uint64_t value, uint32_t width)
{
    Bits bits = bits_constant(value, width);
    while (random_below(random, 3) != 0)
        bits = bits_either(bits, bits_constant(random_value(random, width), width));
    return bits;
}

START_TEST(what_is_known_is_true)
{
    Random random = {0};
    for (Op op = I32_CLZ; op <= I64_EXTEND32_S; op++) {
        const OpInfo *info = op_info(op);
        if (!type_is_integer(info->params[0]) || !type_is_integer(info->result))
            continue;
        uint32_t width = type_width(info->params[0]);
        for (uint32_t trial = 0; trial < TRIALS; trial++) {
            uint64_t x = random_value(&random, width);
            uint64_t y = random_value(&random, width);
            Number numbers[2] = {{x, 0}, {y, 0}};
            Bits left = blur(&random, x, width);
            Bits result = bits_of_operation(op, left, blur(&random, y, width));
            if (arith_eval(&(Instr){.op = op}, numbers, numbers) == ARITH_EXACT
                && !holds(result, numbers[0].low))
                ck_abort_msg("%s of %jx and %jx", info->text, (uintmax_t)x, (uintmax_t)y);
        }
    }
}
END_TEST

START_TEST(something_is_known)
{
    Bits byte = bits_of_operation(I32_AND, bits_unknown(32), bits_constant(0xff, 32));
    Bits small = bits_of_operation(I32_EXTEND8_S, bits_unknown(32), byte);
    ck_assert_uint_eq(bits_possible(bits_of_operation(I32_ADD, byte, byte)), 0x1ff);
    ck_assert_uint_eq(bits_possible(bits_of_operation(I32_MUL, byte, bits_constant(12, 32))),
                      0xffc);
    ck_assert_uint_eq(bits_possible(bits_of_operation(I32_REM_U, byte, bits_constant(8, 32))), 7);
    ck_assert_int_eq(bits_least_signed(bits_of_operation(I32_SUB, small, small)), -256);
    ck_assert_int_eq(bits_greatest_signed(bits_of_operation(I64_EXTEND_I32_S, small, small)), 127);
}
END_TEST

int main(void)
{
    return RUN_TESTS("bits", what_is_known_is_true, something_is_known);
}
