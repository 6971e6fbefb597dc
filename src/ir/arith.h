/* The meaning of every numeric instruction, bit for bit. The interpreter and constant folding both
 * call this, so they cannot disagree. */
#ifndef WOPT_IR_ARITH_H
#define WOPT_IR_ARITH_H

#include "ir/instr.h"

/* The bits of a number. A scalar has them in `low`, extended with zeros; a vector has its first
 * lane in the lowest bits. */
typedef struct Number {
    uint64_t low, high;
} Number;

typedef enum ArithOutcome {
    ARITH_EXACT, /* every engine gives this result */
    ARITH_FREE,  /* one of several allowed: some NaN's sign or payload, or a relaxed choice */
    ARITH_DIVIDE_BY_ZERO, /* this and the rest are traps */
    ARITH_OVERFLOW,
    ARITH_BAD_CONVERSION,
} ArithOutcome;

/* Whether the results of `op` follow from its operands and immediates alone, and are numbers. */
bool arith_knows(Op op);

/* `results` has room for two, which wide arithmetic gives. It may be `operands`. */
ArithOutcome arith_eval(const Instr *instr, const Number *operands, Number *results);

#endif
