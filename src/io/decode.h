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

/* A number of one or two bytes at `at + 1`. Returns where it ends, or null if it is longer. */
static ALWAYS_INLINE const uint8_t *decode_short(const uint8_t *at, bool is_signed, uint32_t *value)
{
    uint32_t sign = is_signed ? 0x40 : 0;
    if (LIKELY(at[1] < 0x80)) {
        *value = (at[1] ^ sign) - sign;
        return at + 2;
    }
    *value = (((at[1] & 0x7fU) | (uint32_t)at[2] << 7) ^ sign << 7) - (sign << 7);
    return at[2] < 0x80 ? at + 3 : NULL;
}

/* The hot path, for short and common instructions, with one bounds check. Returns where the
 * instruction at `at` ends, or null if it takes `decode_instr_fully`. */
static ALWAYS_INLINE const uint8_t *decode_quickly(const uint8_t *at, const uint8_t *end,
                                                   Instr *instr)
{
    enum { LONGEST = 4 };
    if (UNLIKELY(end - at < LONGEST))
        return NULL;
    *instr = (Instr){.op = ops_by_code[at[0]]};
    switch (op_immediate(instr->op)) {
    case IMM_NONE: return instr->op == ERASED ? NULL : at + 1;
    case IMM_BLOCK: return at[1] == CODE_EMPTY_BLOCK ? at + 2 : NULL;
    case IMM_LOCAL: return decode_short(at, false, &instr->a);
    case IMM_I32: return decode_short(at, true, &instr->a);
    case IMM_LABEL:
    case IMM_GLOBAL:
    case IMM_FUNC: return decode_short(at, false, &instr->a);
    case IMM_MEMARG:
        instr->b = at[1];
        return at[1] < MEMARG_HAS_MEMORY ? decode_short(at + 1, false, &instr->a) : NULL;
    default: return NULL;
    }
}

static ALWAYS_INLINE void decode_instr(Decoder *d, Instr *instr)
{
    const uint8_t *next = decode_quickly(d->in.at, d->in.end, instr);
    if (LIKELY(next))
        d->in.at = next;
    else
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
