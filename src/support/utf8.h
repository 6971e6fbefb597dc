/* UTF-8, and showing untrusted bytes as text. */
#ifndef WOPT_SUPPORT_UTF8_H
#define WOPT_SUPPORT_UTF8_H

#include "support/buffer.h"

/* Decodes the character that `bytes` starts with and returns its size, or 0 if there is none: the
 * bytes are empty, cut short, overlong, a surrogate or past U+10FFFF. */
uint32_t utf8_decode(Bytes bytes, uint32_t *code_point);

bool is_utf8(Bytes bytes);
void put_utf8(Buffer *buffer, uint32_t code_point);

/* As the inside of a string of the text format: quotes, backslashes, invalid UTF-8, and characters
 * that control a terminal or the direction of text are escaped. */
void put_escaped(Buffer *buffer, Bytes bytes);

/* For messages: escaped, in quotes, and cut short. */
void put_quoted(Buffer *buffer, Bytes bytes);

#endif
