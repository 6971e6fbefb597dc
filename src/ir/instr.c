#include "ir/instr.h"

Targets instr_targets(Instr *instr)
{
    switch (op_immediate(instr->op)) {
    case IMM_LABEL:
    case IMM_BRANCH_CAST: return (Targets){&instr->a, 1, 1};
    case IMM_LABEL_LIST: return (Targets){instr->list, instr->count, 1};
    case IMM_TRY_TABLE:
    case IMM_TYPE_HANDLERS:
    case IMM_TYPE_TAG_HANDLERS:
        if (instr->count == 0)
            break;
        return (Targets){instr->list + HANDLER_LABEL, instr->count / HANDLER_WORDS, HANDLER_WORDS};
    default: break;
    }
    return (Targets){NULL, 0, 1};
}

static uint32_t heap_size(Type ref)
{
    TypeId id = type_id_in(ref);
    if (id == NO_TYPE_ID)
        return 1;
    return type_is_exact(ref) ? 1 + uleb_size(id) : sleb_size(id);
}

/* Of a value type or a block type. */
static uint32_t type_size(Type type)
{
    bool has_prefix =
        type_is_ref(type) && (!type_is_nullable(type) || type_id_in(type) != NO_TYPE_ID);
    return has_prefix + heap_size(type);
}

static uint32_t handlers_size(const Instr *instr)
{
    uint32_t size = uleb_size(instr->count / HANDLER_WORDS);
    for (uint32_t at = 0; at < instr->count; at += HANDLER_WORDS) {
        const uint32_t *handler = instr->list + at;
        size += 1 + (handler[HANDLER_TAG] == NO_TAG ? 0 : uleb_size(handler[HANDLER_TAG]))
                + (handler[HANDLER_KIND] != HANDLE_SWITCH);
    }
    return size;
}

static uint32_t memarg_size(const Instr *instr)
{
    MemArg arg = instr_memarg(instr);
    return 1 + (arg.memory ? uleb_size(arg.memory) : 0) + uleb_size(arg.offset);
}

static uint32_t immediate_size(const Instr *instr)
{
    switch (op_immediate(instr->op)) {
    case IMM_NONE: return 0;
    case IMM_ZERO_BYTE:
    case IMM_LABEL:
    case IMM_LANE: return 1;
    case IMM_BLOCK: return type_size(instr->b);
    case IMM_TRY_TABLE: return type_size(instr->b) + handlers_size(instr);
    case IMM_LABEL_LIST: return uleb_size(instr->count - 1) + instr->count;
    case IMM_BRANCH_CAST: return 2 + heap_size(instr->list[0]) + heap_size(instr->list[1]);
    case IMM_RESULT_LIST: return 1 + type_size(instr->a);
    case IMM_HEAP_TYPE:
    case IMM_REF_TYPE: return heap_size(instr->a);
    case IMM_LOCAL:
    case IMM_FUNC:
    case IMM_TYPE:
    case IMM_TAG:
    case IMM_GLOBAL:
    case IMM_TABLE:
    case IMM_ELEM:
    case IMM_MEMORY:
    case IMM_DATA: return uleb_size(instr->a);
    case IMM_TYPE_HANDLERS: return uleb_size(instr->a) + handlers_size(instr);
    case IMM_TYPE_TAG_HANDLERS:
        return uleb_size(instr->a) + uleb_size(instr->b) + handlers_size(instr);
    case IMM_MEMARG: return memarg_size(instr);
    case IMM_MEMARG_LANE: return memarg_size(instr) + 1;
    case IMM_I32: return sleb_size((int32_t)instr->a);
    case IMM_I64: return sleb_size((int64_t)instr_bits(instr));
    case IMM_F32: return 4;
    case IMM_F64: return 8;
    case IMM_V128:
    case IMM_SHUFFLE: return 16;
    default: return uleb_size(instr->a) + uleb_size(instr->b);
    }
}

uint32_t instr_size(const Instr *instr)
{
    uint32_t code = op_info(instr->op)->code;
    if (code == NO_CODE)
        return 0;
    return (code <= UINT8_MAX ? 1 : 1 + uleb_size(code & 0xfff)) + immediate_size(instr);
}

TypeList flat_locals(Arena *arena, TypeList params, const FlatCode *flat)
{
    VEC(Type) locals = {0};
    for (uint32_t i = 0; i < params.count; i++)
        VEC_PUSH(arena, locals, params.items[i]);
    VEC_FOR (const LocalRun, run, flat->locals)
        for (uint32_t i = 0; i < run->count; i++)
            VEC_PUSH(arena, locals, run->type);
    return (TypeList){locals.items, locals.count};
}
