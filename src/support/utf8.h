/* UTF-8, and showing untrusted bytes as text. */
#ifndef WOPT_SUPPORT_UTF8_H
#define WOPT_SUPPORT_UTF8_H

#include "support/buffer.h"

/* Decodes the character that `bytes` starts with and returns its size, or 0 if there is none: the
 * bytes are empty, cut short, overlong, a surrogate or past U+10FFFF. */
uint32_t utf8_decode(Bytes bytes, uint32_t *code_point);

static inline bool is_utf8_continuation(uint8_t byte)
{
    return (byte & 0xc0) == 0x80;
}

/* A code point that is not a surrogate. */
static inline bool is_scalar_value(uint64_t value)
{
    return value < 0xd800 || (value >= 0xe000 && value <= 0x10ffff);
}

/* Zero if the text does not start with one. */
size_t byte_order_mark_size(Bytes text);

bool is_utf8(Bytes bytes);
void put_utf8(Buffer *buffer, uint32_t code_point);

/* As the inside of a string of the text format: quotes, backslashes, invalid UTF-8, and characters
 * that control a terminal or the direction of text are escaped. */
void put_escaped(Buffer *buffer, Bytes bytes);

/* The same, but quotes and backslashes stay as they are. */
void put_printable(Buffer *buffer, Bytes bytes);

/* For messages: escaped, in quotes, and cut short. */
void put_quoted(Buffer *buffer, Bytes bytes);

#endif
