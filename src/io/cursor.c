#include "io/cursor.h"

#include "support/utf8.h"

#include <stdarg.h>
#include <stdio.h>

void malformed(const ByteCursor *in, size_t back, const char *format, ...)
{
    Failure failure = {.kind = FAIL_MALFORMED, .offset = cursor_offset(in) - back};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(failure.message, sizeof failure.message, format, arguments);
    va_end(arguments);
    fail_again(in->context, &failure);
}

void unexpected_end(const ByteCursor *in, size_t wanted)
{
    malformed(in, 0, "unexpected end: expected %zu more byte%s, found %zu", wanted,
              wanted == 1 ? "" : "s", cursor_left(in));
}

/* The bits of a number, and in `*taken` how many there are, which may pass `bits` by up to six. */
static inline uint64_t take_groups(ByteCursor *in, uint32_t bits, uint32_t *taken)
{
    uint64_t value = 0;
    for (uint32_t shift = 0; shift < bits; shift += 7) {
        uint8_t byte = take_byte(in);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *taken = shift + 7;
            return value;
        }
    }
    uint32_t size = (bits + 6) / 7;
    malformed(in, size, "integer representation too long: expected at most %u bytes", size);
}

static _Noreturn void too_large(const ByteCursor *in, uint32_t bits, uint32_t taken)
{
    malformed(in, taken / 7, "integer too large: expected at most %u bits", bits);
}

uint64_t take_unsigned(ByteCursor *in, uint32_t bits)
{
    uint32_t taken;
    uint64_t value = take_groups(in, bits, &taken);
    if (taken > bits && in->at[-1] >> (bits + 7 - taken))
        too_large(in, bits, taken);
    return value;
}

int64_t take_signed(ByteCursor *in, uint32_t bits)
{
    uint32_t taken;
    uint64_t value = take_groups(in, bits, &taken);
    if (taken > bits) {
        uint32_t sign_at = bits + 6 - taken, sign_and_spare = in->at[-1] >> sign_at;
        if (sign_and_spare != 0 && sign_and_spare != 0x7fU >> sign_at)
            too_large(in, bits, taken);
    }
    uint64_t sign = UINT64_C(1) << (MIN(taken, 64) - 1);
    return (int64_t)((value ^ sign) - sign);
}

uint32_t take_count(ByteCursor *in)
{
    uint32_t count = take_u32(in);
    if (count > cursor_left(in))
        malformed(in, 0, "unexpected end: expected a list of %u, found room for %zu", count,
                  cursor_left(in));
    return count;
}

Bytes take_bytes(ByteCursor *in, size_t size)
{
    if (size > cursor_left(in))
        unexpected_end(in, size);
    in->at += size;
    return (Bytes){in->at - size, size};
}

uint32_t take_fixed32(ByteCursor *in)
{
    const uint8_t *bytes = take_bytes(in, 4).data;
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

Bytes take_sized(ByteCursor *in)
{
    return take_bytes(in, take_u32(in));
}

Bytes take_name(ByteCursor *in)
{
    Bytes name = take_sized(in);
    if (!is_utf8(name))
        malformed(in, name.size, "malformed UTF-8 encoding in a name");
    return name;
}

void expect_used_up(const ByteCursor *in, const char *what)
{
    if (in->at < in->end)
        malformed(in, 0, "size mismatch: expected the end of %s, found %zu more byte%s", what,
                  cursor_left(in), cursor_left(in) == 1 ? "" : "s");
}

typedef struct Trial {
    ByteCursor in;
    void (*decode)(void *argument, ByteCursor *in);
    void *argument;
} Trial;

static void run_trial(void *argument)
{
    Trial *trial = argument;
    trial->decode(trial->argument, &trial->in);
    expect_used_up(&trial->in, "a custom section");
}

bool try_decoding(ByteCursor in, void (*decode)(void *argument, ByteCursor *in), void *argument)
{
    if (attempt(in.context, run_trial, &(Trial){in, decode, argument}))
        return true;
    if (in.context->failure.kind != FAIL_MALFORMED)
        fail_again(in.context, &in.context->failure);
    return false;
}
