#include "io/encode.h"

#include "io/codes.h"

enum { PREFIX_SHIFT = 12 }; /* of a prefixed opcode's `code` */

void encode_heap_type(Buffer *out, Type ref)
{
    TypeId id = type_id_in(ref);
    if (id == NO_TYPE_ID) {
        put_byte(out, heap_codes[type_heap(ref)]);
    } else if (type_is_exact(ref)) {
        put_byte(out, CODE_EXACT);
        put_uleb(out, id);
    } else {
        put_sleb(out, id);
    }
}

void encode_value_type(Buffer *out, Type type)
{
    if (!type_is_ref(type)) {
        assert(type != TYPE_VOID && type < COUNT_OF(plain_codes));
        put_byte(out, plain_codes[type]);
        return;
    }
    if (!type_is_nullable(type))
        put_byte(out, CODE_REF);
    else if (type_id_in(type) != NO_TYPE_ID)
        put_byte(out, CODE_REF_NULL);
    encode_heap_type(out, type);
}

void encode_block_type(Buffer *out, Type type)
{
    if (type == TYPE_VOID)
        put_byte(out, CODE_EMPTY_BLOCK);
    else if (type_kind(type) == TYPE_SIGNATURE)
        put_sleb(out, type_id_in(type));
    else
        encode_value_type(out, type);
}

/* Takes all the runs of one type from `*at` on. The result is empty only at the end. */
static LocalRun next_joined_run(const LocalRun *runs, uint32_t count, uint32_t *at)
{
    LocalRun joined = {0};
    for (; *at < count; ++*at) {
        LocalRun run = runs[*at];
        if (run.count && joined.count && run.type != joined.type)
            break;
        if (run.count)
            joined = (LocalRun){joined.count + run.count, run.type};
    }
    return joined;
}

void encode_locals(Buffer *out, const LocalRun *runs, uint32_t count)
{
    uint32_t joined_count = 0;
    for (uint32_t at = 0; next_joined_run(runs, count, &at).count;)
        joined_count++;
    put_uleb(out, joined_count);
    for (uint32_t at = 0; joined_count > 0; joined_count--) {
        LocalRun run = next_joined_run(runs, count, &at);
        put_uleb(out, run.count);
        encode_value_type(out, run.type);
    }
}

static void encode_handlers(Buffer *out, const Instr *instr)
{
    put_uleb(out, instr->count / HANDLER_WORDS);
    for (uint32_t at = 0; at < instr->count; at += HANDLER_WORDS) {
        const uint32_t *handler = instr->list + at;
        HandlerKind kind = handler[HANDLER_KIND];
        if (kind >= HANDLE_SUSPEND)
            put_byte(out, kind == HANDLE_SUSPEND ? RESUME_ON_LABEL : RESUME_ON_SWITCH);
        else
            put_byte(out, (uint8_t)kind);
        if (kind != HANDLE_CATCH_ALL && kind != HANDLE_CATCH_ALL_REF)
            put_uleb(out, handler[HANDLER_TAG]);
        if (kind != HANDLE_SWITCH)
            put_uleb(out, handler[HANDLER_LABEL]);
    }
}

static void encode_memarg(Buffer *out, const Instr *instr)
{
    MemArg arg = instr_memarg(instr);
    put_byte(out, arg.memory ? arg.align | MEMARG_HAS_MEMORY : arg.align);
    if (arg.memory)
        put_uleb(out, arg.memory);
    put_uleb(out, arg.offset);
    if (op_immediate(instr->op) == IMM_MEMARG_LANE)
        put_byte(out, arg.lane);
}

static void encode_branch_cast(Buffer *out, const Instr *instr)
{
    Type from = instr->list[0];
    Type to = instr->list[1];
    put_byte(out, (type_is_nullable(from) ? CAST_FROM_NULLABLE : 0)
                      | (type_is_nullable(to) ? CAST_TO_NULLABLE : 0));
    put_uleb(out, instr->a);
    encode_heap_type(out, from);
    encode_heap_type(out, to);
}

static void encode_opcode(Buffer *out, const Instr *instr)
{
    uint32_t code = op_info(instr->op)->code;
    if (LIKELY(code <= UINT8_MAX)) {
        put_byte(out, (uint8_t)code);
        return;
    }
    assert(code != NO_CODE);
    code += op_immediate(instr->op) == IMM_REF_TYPE && type_is_nullable(instr->a);
    put_byte(out, (uint8_t)(code >> PREFIX_SHIFT));
    put_uleb(out, code % (1 << PREFIX_SHIFT));
}

void encode_instr(Buffer *out, const Instr *instr)
{
    encode_opcode(out, instr);
    switch (op_immediate(instr->op)) {
    case IMM_NONE: break;
    case IMM_ZERO_BYTE: put_byte(out, 0); break;
    case IMM_BLOCK: encode_block_type(out, instr->b); break;
    case IMM_TRY_TABLE:
        encode_block_type(out, instr->b);
        encode_handlers(out, instr);
        break;
    case IMM_LABEL_LIST:
        put_uleb(out, instr->count - 1);
        for (uint32_t i = 0; i < instr->count; i++)
            put_uleb(out, instr->list[i]);
        break;
    case IMM_BRANCH_CAST: encode_branch_cast(out, instr); break;
    case IMM_RESULT_LIST:
        put_uleb(out, instr->b);
        for (uint32_t i = 0; i < instr->b; i++)
            encode_value_type(out, instr->a);
        break;
    case IMM_HEAP_TYPE:
    case IMM_REF_TYPE: encode_heap_type(out, instr->a); break;
    case IMM_LABEL:
    case IMM_LOCAL:
    case IMM_FUNC:
    case IMM_TYPE:
    case IMM_TAG:
    case IMM_GLOBAL:
    case IMM_TABLE:
    case IMM_ELEM:
    case IMM_MEMORY:
    case IMM_DATA: put_uleb(out, instr->a); break;
    case IMM_TYPE_TABLE:
    case IMM_ELEM_TABLE:
    case IMM_TABLE_TABLE:
    case IMM_DATA_MEMORY:
    case IMM_MEMORY_MEMORY:
    case IMM_TYPE_FIELD:
    case IMM_TYPE_COUNT:
    case IMM_TYPE_DATA:
    case IMM_TYPE_ELEM:
    case IMM_TYPE_TYPE:
    case IMM_TYPE_TAG:
        put_uleb(out, instr->a);
        put_uleb(out, instr->b);
        break;
    case IMM_TYPE_HANDLERS:
        put_uleb(out, instr->a);
        encode_handlers(out, instr);
        break;
    case IMM_TYPE_TAG_HANDLERS:
        put_uleb(out, instr->a);
        put_uleb(out, instr->b);
        encode_handlers(out, instr);
        break;
    case IMM_MEMARG:
    case IMM_MEMARG_LANE: encode_memarg(out, instr); break;
    case IMM_I32: put_sleb(out, (int32_t)instr->a); break;
    case IMM_I64: put_sleb(out, (int64_t)instr_bits(instr)); break;
    case IMM_F32: put_little_endian(out, instr->a, sizeof(float)); break;
    case IMM_F64: put_little_endian(out, instr_bits(instr), sizeof(double)); break;
    case IMM_V128:
    case IMM_SHUFFLE:
        for (uint32_t i = 0; i < instr->count; i++)
            put_little_endian(out, instr->list[i], sizeof(uint32_t));
        break;
    case IMM_LANE: put_byte(out, (uint8_t)instr->a); break;
    }
}

void encode_limits(Buffer *out, Limits limits, uint8_t flags)
{
    flags |= (limits.has_max ? LIMITS_HAS_MAX : 0) | (limits.address == TYPE_I64 ? LIMITS_64 : 0);
    put_byte(out, flags);
    put_uleb(out, limits.min);
    if (limits.has_max)
        put_uleb(out, limits.max);
}
