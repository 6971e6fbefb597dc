/* Decoding types and instructions, one at a time, with no IR built and nothing validated. */
#ifndef WOPT_IO_DECODE_H
#define WOPT_IO_DECODE_H

#include "io/codes.h"
#include "io/cursor.h"
#include "ir/instr.h"

typedef struct Decoder {
    /* The caller sets these, and zeros the rest. */
    ByteCursor in;
    Arena *scratch;
    Features allowed;
    bool lacks_data_count; /* so code may not name a data segment */

    Features used;   /* by spellings that leave no trace in what is decoded */
    Words list;      /* of the last instruction, until the next */
    VEC(Op) nesting; /* see `decode_nested` */
} Decoder;

/* Notes that `what` is spelled as only `feature` allows; it is malformed otherwise. */
void decoder_needs(Decoder *d, Features feature, const char *what);

/* An index that is too large for the IR comes out as one that is just as unknown. */
TypeId decode_type_id(Decoder *d);

Type decode_value_type(Decoder *d);
Type decode_storage_type(Decoder *d);
Type decode_element_type(Decoder *d); /* a reference type */

/* An offset or a size, which has 64 bits since 64-bit memories came. */
uint64_t decode_address(Decoder *d);

/* Replaces the runs of `code` with a body's declarations, and returns how many locals they make. */
uint32_t decode_locals(Decoder *d, Arena *arena, FlatCode *code);

/* ERASED for a byte that is no opcode by itself. */
extern const uint16_t ops_by_code[];

void decode_instr_fully(Decoder *d, Instr *instr);

/* The hot path is for what has at most two bytes after its opcode, without a bounds check each. */
static ALWAYS_INLINE void decode_instr(Decoder *d, Instr *instr)
{
    const uint8_t *at = d->in.at;
    if (LIKELY(d->in.end - at >= 3)) {
        Op op = ops_by_code[at[0]];
        uint32_t first = at[1], second = at[2];
        *instr = (Instr){.op = op};
        switch (op_immediate(op)) {
        case IMM_NONE:
            if (op == ERASED)
                break;
            d->in.at = at + 1;
            return;
        case IMM_LOCAL:
        case IMM_LABEL:
        case IMM_GLOBAL:
        case IMM_FUNC:
            if (first & second & 0x80)
                break;
            instr->a = first < 0x80 ? first : (first & 0x7f) | second << 7;
            d->in.at = at + 2 + (first >> 7);
            return;
        case IMM_I32:
            d->in.at = at + 1 + (first < 0x80);
            instr->a = first < 0x80 ? (first ^ 0x40) - 0x40 : (uint32_t)take_signed(&d->in, 32);
            return;
        case IMM_MEMARG:
            if (first >= MEMARG_HAS_MEMORY || second >= 0x80)
                break;
            *instr = (Instr){.op = op, .a = second, .b = first};
            d->in.at = at + 3;
            return;
        case IMM_BLOCK:
            if (first != CODE_EMPTY_BLOCK)
                break;
            d->in.at = at + 2;
            return;
        default: break;
        }
    }
    decode_instr_fully(d, instr);
}

/* Also checks that blocks and their arms nest. It gives false for the `end` of the expression. */
bool decode_nested(Decoder *d, Instr *instr);

/* A copy with a list of its own. */
static inline Instr lasting_instr(Arena *arena, Instr instr)
{
    instr.list = instr.count ? NEW_COPY(arena, uint32_t, instr.list, instr.count) : NULL;
    return instr;
}

#endif
