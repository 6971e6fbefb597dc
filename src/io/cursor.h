/* Taking bytes, LEB128 numbers and names from a run of bytes. Whatever is cut short, too large or
 * not UTF-8 fails with FAIL_MALFORMED, at its offset in the input. */
#ifndef WOPT_IO_CURSOR_H
#define WOPT_IO_CURSOR_H

#include "support/context.h"

typedef struct ByteCursor {
    const uint8_t *at, *end;
    const uint8_t *origin; /* of offsets */
    Context *context;
} ByteCursor;

/* `part` is within `input`. */
static inline ByteCursor cursor_over(Context *context, Bytes input, Bytes part)
{
    return (ByteCursor){part.data, part.data + part.size, input.data, context};
}

static inline size_t cursor_offset(const ByteCursor *in)
{
    return (size_t)(in->at - in->origin);
}

static inline size_t cursor_left(const ByteCursor *in)
{
    return (size_t)(in->end - in->at);
}

/* Fails at `back` bytes before the cursor. */
_Noreturn void malformed(const ByteCursor *in, size_t back, const char *format, ...)
    PRINTF_LIKE(3, 4);
_Noreturn void unexpected_end(const ByteCursor *in, size_t wanted);

static inline uint8_t peek_byte(const ByteCursor *in)
{
    if (UNLIKELY(in->at == in->end))
        unexpected_end(in, 1);
    return *in->at;
}

static inline uint8_t take_byte(ByteCursor *in)
{
    uint8_t byte = peek_byte(in);
    in->at++;
    return byte;
}

static inline bool take_byte_if(ByteCursor *in, uint8_t byte)
{
    bool is_there = in->at < in->end && *in->at == byte;
    in->at += is_there;
    return is_there;
}

uint64_t take_unsigned(ByteCursor *in, uint32_t bits);
int64_t take_signed(ByteCursor *in, uint32_t bits);

static inline uint32_t take_u32(ByteCursor *in)
{
    return LIKELY(peek_byte(in) < 0x80) ? *in->at++ : (uint32_t)take_unsigned(in, 32);
}

/* The length of a list whose items take at least a byte each, so it is safe to allocate for. */
uint32_t take_count(ByteCursor *in);

uint32_t take_fixed32(ByteCursor *in); /* four bytes, the lowest first */
Bytes take_bytes(ByteCursor *in, size_t size);
Bytes take_sized(ByteCursor *in); /* the length first */
Bytes take_name(ByteCursor *in);

/* Fails unless all of `what` has been taken. */
void expect_used_up(const ByteCursor *in, const char *what);

/* For custom sections, whose faults are not the module's: says whether `decode` took all of `in`
 * and found nothing malformed. */
bool try_decoding(ByteCursor in, void (*decode)(void *argument, ByteCursor *in), void *argument);

#endif
