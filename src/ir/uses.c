#include "ir/uses.h"

typedef struct Visit {
    UseVisitor *visit;
    void *argument;
} Visit;

static uint32_t ask(Visit v, Space space, Access access, uint32_t id)
{
    return v.visit(v.argument, (Use){(uint8_t)space, (uint8_t)access, id});
}

static void visit_id(Visit v, Space space, Access access, uint32_t *slot)
{
    uint32_t id = ask(v, space, access, *slot);
    if (id != *slot)
        *slot = id;
}

static void visit_type(Visit v, Type *type)
{
    TypeId old = type_id_in(*type);
    if (old == NO_TYPE_ID || *type == NO_TYPE)
        return;
    Access access = type_kind(*type) == TYPE_RESULTS  ? ACCESS_RESULTS
                    : type_kind(*type) == TYPE_PARAMS ? ACCESS_PARAMS
                                                      : ACCESS_READ;
    TypeId id = ask(v, SPACE_TYPE, access, old);
    if (id != old)
        *type = type_with_id(*type, id);
}

void visit_type_uses(Type *type, UseVisitor *visit, void *argument)
{
    visit_type((Visit){visit, argument}, type);
}

static Access call_access(Effects effects, Access otherwise)
{
    if ((effects & FX_CALL) != FX_CALL)
        return otherwise;
    return effects & FX_DIVERGES ? ACCESS_TAIL_CALL : ACCESS_CALL;
}

static Access state_access(Effects effects)
{
    return effects & FX_WRITES_STATE ? ACCESS_WRITE : ACCESS_READ;
}

/* Growing is the one way to change a table or memory that cannot trap. */
static Access storage_access(Effects effects)
{
    return effects & FX_WRITES_STATE && !(effects & FX_TRAP) ? ACCESS_GROW : state_access(effects);
}

static void visit_memarg(Visit v, Instr *instr, Effects effects)
{
    MemoryId old = instr->b >> MEMARG_MEMORY_SHIFT;
    if ((effects & FX_ATOMIC) == FX_ATOMIC)
        (void)ask(v, SPACE_MEMORY, ACCESS_READ, old);
    MemoryId id = ask(v, SPACE_MEMORY, state_access(effects), old);
    if (id != old)
        instr->b = id << MEMARG_MEMORY_SHIFT | instr->b % (1 << MEMARG_MEMORY_SHIFT);
}

static void visit_handlers(Visit v, Instr *instr)
{
    for (uint32_t at = HANDLER_TAG; at < instr->count; at += HANDLER_WORDS)
        if (instr->list[at] != NO_TAG)
            visit_id(v, SPACE_TAG, ACCESS_CATCH, &instr->list[at]);
}

static void visit_copy(Visit v, Space to_space, uint32_t *to, Space from_space, uint32_t *from)
{
    visit_id(v, to_space, ACCESS_WRITE, to);
    visit_id(v, from_space, ACCESS_READ, from);
}

static void visit_type_and(Visit v, Instr *instr, Space second, Access access)
{
    visit_id(v, SPACE_TYPE, access, &instr->a);
    visit_id(v, second, access, &instr->b);
}

/* No `default`, so that the compiler asks about each new kind of immediate. */
void visit_instr_uses(Instr *instr, UseVisitor *visit, void *argument)
{
    Visit v = {visit, argument};
    Effects effects = op_info(instr->op)->effects;
    uint32_t *a = &instr->a, *b = &instr->b;
    switch (op_immediate(instr->op)) {
    case IMM_NONE:
    case IMM_ZERO_BYTE:
    case IMM_LABEL:
    case IMM_LABEL_LIST:
    case IMM_LOCAL:
    case IMM_I32:
    case IMM_F32:
    case IMM_I64:
    case IMM_F64:
    case IMM_V128:
    case IMM_SHUFFLE:
    case IMM_LANE: break;
    case IMM_BLOCK: visit_type(v, b); break;
    case IMM_TRY_TABLE:
        visit_type(v, b);
        visit_handlers(v, instr);
        break;
    case IMM_BRANCH_CAST:
        visit_type(v, &instr->list[0]);
        visit_type(v, &instr->list[1]);
        break;
    case IMM_RESULT_LIST:
    case IMM_HEAP_TYPE:
    case IMM_REF_TYPE: visit_type(v, a); break;
    case IMM_FUNC: visit_id(v, SPACE_FUNC, call_access(effects, ACCESS_REFERENCE), a); break;
    case IMM_TYPE:
    case IMM_TYPE_FIELD:
    case IMM_TYPE_COUNT: visit_id(v, SPACE_TYPE, call_access(effects, ACCESS_READ), a); break;
    case IMM_TAG: visit_id(v, SPACE_TAG, effects & FX_THROW ? ACCESS_READ : ACCESS_CATCH, a); break;
    case IMM_GLOBAL: visit_id(v, SPACE_GLOBAL, state_access(effects), a); break;
    case IMM_TABLE: visit_id(v, SPACE_TABLE, storage_access(effects), a); break;
    case IMM_MEMORY: visit_id(v, SPACE_MEMORY, storage_access(effects), a); break;
    case IMM_ELEM: visit_id(v, SPACE_ELEM, state_access(effects), a); break;
    case IMM_DATA: visit_id(v, SPACE_DATA, state_access(effects), a); break;
    case IMM_ELEM_TABLE: visit_copy(v, SPACE_TABLE, b, SPACE_ELEM, a); break;
    case IMM_TABLE_TABLE: visit_copy(v, SPACE_TABLE, a, SPACE_TABLE, b); break;
    case IMM_DATA_MEMORY: visit_copy(v, SPACE_MEMORY, b, SPACE_DATA, a); break;
    case IMM_MEMORY_MEMORY: visit_copy(v, SPACE_MEMORY, a, SPACE_MEMORY, b); break;
    case IMM_TYPE_TABLE:
        visit_type_and(v, instr, SPACE_TABLE, call_access(effects, ACCESS_READ));
        break;
    case IMM_TYPE_DATA: visit_type_and(v, instr, SPACE_DATA, ACCESS_READ); break;
    case IMM_TYPE_ELEM: visit_type_and(v, instr, SPACE_ELEM, ACCESS_READ); break;
    case IMM_TYPE_TYPE: visit_type_and(v, instr, SPACE_TYPE, ACCESS_READ); break;
    case IMM_TYPE_TAG: visit_type_and(v, instr, SPACE_TAG, ACCESS_READ); break;
    case IMM_TYPE_HANDLERS:
        visit_id(v, SPACE_TYPE, ACCESS_READ, a);
        visit_handlers(v, instr);
        break;
    case IMM_TYPE_TAG_HANDLERS:
        visit_type_and(v, instr, SPACE_TAG, ACCESS_READ);
        visit_handlers(v, instr);
        break;
    case IMM_MEMARG:
    case IMM_MEMARG_LANE: visit_memarg(v, instr, effects); break;
    }
}

void visit_expr_uses(ConstExpr *expr, UseVisitor *visit, void *argument)
{
    for (uint32_t i = 0; i < expr->count; i++)
        visit_instr_uses(&expr->instrs[i], visit, argument);
}

static void report_type(Visit v, Type type)
{
    visit_type(v, &type);
}

static void report_definition(Visit v, const TypeDef *def)
{
    TypeId named[] = {def->super, def->describes, def->descriptor,
                      def->form == FORM_CONT ? def->body : NO_TYPE_ID};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i] != NO_TYPE_ID)
            (void)ask(v, SPACE_TYPE, ACCESS_READ, named[i]);
    for (uint32_t i = 0; i < def->params.count; i++)
        report_type(v, def->params.items[i]);
    for (uint32_t i = 0; i < def->results.count; i++)
        report_type(v, def->results.items[i]);
    for (uint32_t i = 0; i < def->field_count; i++)
        report_type(v, def->fields[i].type);
}

static void visit_initialized(Visit v, Type *type, ConstExpr *init)
{
    visit_type(v, type);
    visit_expr_uses(init, v.visit, v.argument);
}

static void visit_placement(Visit v, SegmentMode mode, Space space, uint32_t *target,
                            ConstExpr *offset)
{
    if (mode != SEGMENT_ACTIVE)
        return;
    visit_id(v, space, ACCESS_WRITE, target);
    visit_expr_uses(offset, v.visit, v.argument);
}

static void visit_elem(Visit v, Elem *elem)
{
    visit_placement(v, elem->mode, SPACE_TABLE, &elem->table, &elem->offset);
    visit_type(v, &elem->type);
    VEC_FOR (ConstExpr, entry, elem->entries)
        visit_expr_uses(entry, v.visit, v.argument);
}

void visit_item_uses(Module *module, Space space, uint32_t id, UseVisitor *visit, void *argument)
{
    Visit v = {visit, argument};
    switch (space) {
    case SPACE_FUNC: visit_id(v, SPACE_TYPE, ACCESS_READ, &function_at(module, id)->type); break;
    case SPACE_TAG: visit_id(v, SPACE_TYPE, ACCESS_READ, &module->tags.items[id].type); break;
    case SPACE_MEMORY: break;
    case SPACE_TYPE: report_definition(v, type_def(&module->types, id)); break;
    case SPACE_ELEM: visit_elem(v, &module->elems.items[id]); break;
    case SPACE_TABLE:
        visit_initialized(v, &module->tables.items[id].type, &module->tables.items[id].init);
        break;
    case SPACE_GLOBAL:
        visit_initialized(v, &module->globals.items[id].type, &module->globals.items[id].init);
        break;
    case SPACE_DATA: {
        Data *data = &module->datas.items[id];
        visit_placement(v, data->mode, SPACE_MEMORY, &data->memory, &data->offset);
        break;
    }
    }
}
