/* The numeric literals of the text format. */
#ifndef WOPT_IO_TEXT_NUMBERS_H
#define WOPT_IO_TEXT_NUMBERS_H

#include "io/text/tokens.h"

typedef enum NumberStatus { NUMBER_FINE, NUMBER_MALFORMED, NUMBER_OUT_OF_RANGE } NumberStatus;

/* At least 16 for anything that is not a hexadecimal digit. */
uint32_t digit_value(uint8_t c);

/* Bare digits, perhaps with single underscores between them. */
NumberStatus read_digits(Bytes digits, uint32_t base, uint64_t *value);

/* Whether a word that starts with a digit is next. */
bool at_unsigned(const Cursor *c);
uint64_t expect_unsigned(Cursor *c, uint32_t bits);

/* Takes a word such as `offset=16`, given `key` with its equals sign. */
bool take_keyed_unsigned(Cursor *c, const char *key, uint64_t *value);

/* How one number, or each lane of a vector, is written. */
typedef struct NumberFormat {
    uint32_t bits;
    bool is_float;
} NumberFormat;

/* The number's bits. An integer may be in the signed or the unsigned range. */
uint64_t expect_number(Cursor *c, NumberFormat format);

/* `i8x16`, `f64x2` and the like. */
NumberFormat expect_shape(Cursor *c);

/* A float literal or a plain integer, as its value. */
double expect_real(Cursor *c);

#endif
