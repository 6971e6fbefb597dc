/* Operations on one number of any width, which scalar instructions and the lanes of vectors share.
 * A number of `bits` bits is held in a word, extended with zeros. */
#ifndef WOPT_IR_SCALAR_H
#define WOPT_IR_SCALAR_H

#include "ir/algebra.h"
#include "ir/arith.h"

/* clang-format off */
typedef enum Kernel {
    /* On integers, with one result for all operands: see `integer_kernel`. */
    K_COPY, K_NOT, K_NEG, K_ABS, K_EQZ, K_CLZ, K_CTZ, K_POPCNT,
    K_EXTEND8_S, K_EXTEND16_S, K_EXTEND32_S,
    K_ADD, K_SUB, K_MUL, K_AND, K_ANDNOT, K_OR, K_XOR,
    K_SHL, K_SHR_S, K_SHR_U, K_ROTL, K_ROTR,
    K_EQ, K_NE, K_LT_S, K_LT_U, K_GT_S, K_GT_U, K_LE_S, K_LE_U, K_GE_S, K_GE_U,
    K_MIN_S, K_MIN_U, K_MAX_S, K_MAX_U, K_AVGR_U,

    /* The other ones on integers. */
    K_DIV_S, K_DIV_U, K_REM_S, K_REM_U,
    K_ADD_SAT_S, K_ADD_SAT_U, K_SUB_SAT_S, K_SUB_SAT_U, K_NARROW_S, K_NARROW_U,
    K_Q15MULR, K_RELAXED_Q15MULR, K_BITSELECT, K_RELAXED_LANESELECT,
    K_CONVERT_S, K_CONVERT_U,

    /* On floats. */
    K_FABS, K_FNEG, K_FCOPYSIGN, K_FCEIL, K_FFLOOR, K_FTRUNC, K_FNEAREST, K_FSQRT, K_FRESIZE,
    K_FADD, K_FSUB, K_FMUL, K_FDIV, K_FMIN, K_FMAX, K_FPMIN, K_FPMAX,
    K_FEQ, K_FNE, K_FLT, K_FGT, K_FLE, K_FGE,
    K_FRELAXED_MIN, K_FRELAXED_MAX, K_FRELAXED_MADD, K_FRELAXED_NMADD,
    K_TRUNC_S, K_TRUNC_U, K_TRUNC_SAT_S, K_TRUNC_SAT_U, K_RELAXED_TRUNC_S, K_RELAXED_TRUNC_U,
} Kernel;
/* clang-format on */

static inline uint64_t wrap_to(uint64_t value, uint32_t bits)
{
    return value & low_bits(bits);
}

/* The result may have stray bits above `bits`. It is inline so that the interpreter, which names
 * the kernel and the width with constants, gets one machine instruction out of it. */
__attribute__((always_inline)) static inline uint64_t integer_kernel(Kernel kernel, uint32_t bits,
                                                                     uint64_t a, uint64_t b)
{
    int64_t signed_a = sign_extend(a, bits);
    int64_t signed_b = sign_extend(b, bits);
    uint64_t shift = b % bits;
    uint64_t counter_shift = (bits - shift) % bits;

    switch (kernel) {
    case K_NOT: return ~a;
    case K_NEG: return -a;
    case K_ABS: return signed_a < 0 ? -a : a;
    case K_EQZ: return a == 0;
    case K_CLZ: return a ? (uint64_t)__builtin_clzll(a) - (64 - bits) : bits;
    case K_CTZ: return a ? (uint64_t)__builtin_ctzll(a) : bits;
    case K_POPCNT: return (uint64_t)__builtin_popcountll(a);
    case K_EXTEND8_S: return (uint64_t)sign_extend(a, 8);
    case K_EXTEND16_S: return (uint64_t)sign_extend(a, 16);
    case K_EXTEND32_S: return (uint64_t)sign_extend(a, 32);
    case K_ADD: return a + b;
    case K_SUB: return a - b;
    case K_MUL: return a * b;
    case K_AND: return a & b;
    case K_ANDNOT: return a & ~b;
    case K_OR: return a | b;
    case K_XOR: return a ^ b;
    case K_SHL: return a << shift;
    case K_SHR_S: return (uint64_t)(signed_a >> shift);
    case K_SHR_U: return a >> shift;
    case K_ROTL: return a << shift | a >> counter_shift;
    case K_ROTR: return a >> shift | a << counter_shift;
    case K_EQ: return a == b;
    case K_NE: return a != b;
    case K_LT_S: return signed_a < signed_b;
    case K_LT_U: return a < b;
    case K_GT_S: return signed_a > signed_b;
    case K_GT_U: return a > b;
    case K_LE_S: return signed_a <= signed_b;
    case K_LE_U: return a <= b;
    case K_GE_S: return signed_a >= signed_b;
    case K_GE_U: return a >= b;
    case K_MIN_S: return signed_a < signed_b ? a : b;
    case K_MIN_U: return MIN(a, b);
    case K_MAX_S: return signed_a > signed_b ? a : b;
    case K_MAX_U: return MAX(a, b);
    case K_AVGR_U: return (a + b + 1) / 2;
    default: return a;
    }
}

/* One application of a kernel. */
typedef struct Scalar {
    uint32_t bits, result_bits;
    uint64_t a, b, c;
    ArithOutcome outcome; /* left alone where the result is exact */
} Scalar;

uint64_t scalar_eval(Kernel kernel, Scalar *s);

double float_value(uint64_t value, uint32_t bits);

#endif
