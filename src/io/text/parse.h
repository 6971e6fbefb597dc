/* Reading the text format. The parser's product is the binary format, so that there is one way
 * into a `Module` and one validator. */
#ifndef WOPT_IO_TEXT_PARSE_H
#define WOPT_IO_TEXT_PARSE_H

#include "ir/features.h"
#include "support/vec.h"

typedef struct ParseOptions {
    const char *const *definitions; /* for `@if`: each NAME or NAME=VALUE */
    uint32_t definition_count;
} ParseOptions;

typedef struct TextPosition {
    uint32_t binary_offset, text_offset;
} TextPosition;

typedef VEC(TextPosition) TextPositions;

typedef struct Parsed {
    Bytes binary;            /* with identifiers in a name section */
    TextPositions positions; /* by rising binary offset */
    Features requested;      /* by `@feature` */
} Parsed;

/* Parses a module, or the first module of a script. Fails at an offset into `text`, with
 * FAIL_MALFORMED, or with FAIL_INVALID for a hint on the wrong instruction. */
Parsed parse_text(Arena *arena, Bytes text, const ParseOptions *options);

/* Where in the text the byte at `binary_offset` came from. */
size_t text_offset_of(const Parsed *parsed, size_t binary_offset);

/* Both count from 1, and the column counts characters. */
typedef struct TextPlace {
    size_t line, column;
} TextPlace;

TextPlace text_place(Bytes text, size_t offset);

/* `file:line:column: message`, then the line, then a caret. */
const char *text_diagnostic(Arena *arena, const char *file, Bytes text, size_t offset,
                            const char *message);

#endif
