/* Numbers and strings. */
#include "io/text/print/printer.h"

#include "support/utf8.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NUMBER_TEXT_SIZE = 48 };

void say_unsigned(Printer *p, const char *prefix, uint64_t value)
{
    uint8_t digits[NUMBER_TEXT_SIZE];
    size_t start = sizeof digits;
    do {
        digits[--start] = (uint8_t)('0' + value % 10);
        value /= 10;
    } while (value);
    say(p, prefix);
    put_bytes(&p->forms.text, (Bytes){digits + start, sizeof digits - start});
}

void say_signed(Printer *p, int64_t value)
{
    say_unsigned(p, value < 0 ? " -" : " ", value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* In the fewest digits that read back as the same number. */
static void say_finite(Printer *p, double value, bool is_f32)
{
    char text[NUMBER_TEXT_SIZE];
    for (int digits = is_f32 ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(text, sizeof text, " %.*g", digits, value);
        if ((is_f32 ? (double)strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    char *comma = strchr(text, ','); /* the locale is the embedder's */
    if (comma)
        *comma = '.';
    say(p, text);
}

void say_float(Printer *p, Type type, uint64_t bits)
{
    bool is_f32 = type == TYPE_F32;
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    double value = is_f32 ? (double)narrow.value : wide.value;
    if (isfinite(value)) {
        say_finite(p, value, is_f32);
        return;
    }

    uint64_t quiet_bit = UINT64_C(1) << ((is_f32 ? FLT_MANT_DIG : DBL_MANT_DIG) - 2);
    uint64_t payload = bits & (2 * quiet_bit - 1);
    say(p, bits >> (is_f32 ? 31 : 63) ? " -" : " ");
    say(p, payload ? "nan" : "inf");
    if (payload && payload != quiet_bit)
        put_format(&p->forms.text, ":0x%" PRIx64, payload);
}

void say_string(Printer *p, Bytes bytes)
{
    say(p, " \"");
    put_escaped(&p->forms.text, bytes);
    say(p, "\"");
}
