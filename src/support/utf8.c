#include "support/utf8.h"

enum { LONGEST_QUOTE = 100 }; /* so that it fits a `Failure` even if every byte is escaped */

uint32_t utf8_decode(Bytes bytes, uint32_t *code_point)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (bytes.size == 0)
        return 0;
    uint32_t value = bytes.data[0];
    if (value < 0x80) {
        *code_point = value;
        return 1;
    }
    uint32_t size = value >= 0xf0 ? 4 : value >= 0xe0 ? 3 : 2;
    if (value < 0xc0 || value >= 0xf8 || size > bytes.size)
        return 0;
    value &= 0x7fU >> size;
    for (uint32_t i = 1; i < size; i++) {
        if (!is_utf8_continuation(bytes.data[i]))
            return 0;
        value = value << 6 | (bytes.data[i] & 0x3f);
    }
    *code_point = value;
    return value >= smallest[size] && is_scalar_value(value) ? size : 0;
}

size_t byte_order_mark_size(Bytes text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return bytes_start_with(text, mark) ? strlen(mark) : 0;
}

static bool is_ascii(Bytes bytes)
{
    uint64_t seen = 0, word;
    size_t at = 0;
    for (; at + sizeof word <= bytes.size; at += sizeof word) {
        memcpy(&word, bytes.data + at, sizeof word);
        seen |= word;
    }
    for (; at < bytes.size; at++)
        seen |= bytes.data[at];
    return !(seen & UINT64_C(0x8080808080808080));
}

bool is_utf8(Bytes bytes)
{
    if (is_ascii(bytes))
        return true;
    uint32_t code_point;
    for (size_t at = 0, size = 0; at < bytes.size; at += size) {
        size = utf8_decode((Bytes){bytes.data + at, bytes.size - at}, &code_point);
        if (size == 0)
            return false;
    }
    return true;
}

void put_utf8(Buffer *buffer, uint32_t code_point)
{
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    uint32_t more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    put_byte(buffer, (uint8_t)(leads[more] | code_point >> 6 * more));
    while (more-- > 0)
        put_byte(buffer, (uint8_t)(0x80 | (code_point >> 6 * more & 0x3f)));
}

static bool is_control(uint32_t c)
{
    bool breaks_or_turns = c == 0x61c || c == 0x200e || c == 0x200f || (c >= 0x2028 && c <= 0x202e)
                           || (c >= 0x2066 && c <= 0x2069);
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || breaks_or_turns;
}

/* Escapes the characters that start before `limit`, and says whether that was all of them. */
static bool escape_up_to(Buffer *buffer, Bytes bytes, size_t limit, bool is_string)
{
    size_t at = 0;
    while (at < MIN(bytes.size, limit)) {
        uint32_t c;
        uint32_t size = utf8_decode((Bytes){bytes.data + at, bytes.size - at}, &c);
        if (size == 0 || is_control(c)) {
            put_format(buffer, "\\%02x", bytes.data[at++]);
            continue;
        }
        if (is_string && (c == '"' || c == '\\'))
            put_byte(buffer, '\\');
        put_bytes(buffer, (Bytes){bytes.data + at, size});
        at += size;
    }
    return at == bytes.size;
}

void put_escaped(Buffer *buffer, Bytes bytes)
{
    (void)escape_up_to(buffer, bytes, bytes.size, true);
}

void put_printable(Buffer *buffer, Bytes bytes)
{
    (void)escape_up_to(buffer, bytes, bytes.size, false);
}

void put_quoted(Buffer *buffer, Bytes bytes)
{
    put_byte(buffer, '"');
    put_text(buffer, escape_up_to(buffer, bytes, LONGEST_QUOTE, true) ? "\"" : "...\"");
}
