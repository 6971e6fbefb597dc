#include "validate/declarations.h"

#include "support/utf8.h"
#include "validate/rules.h"

#include <inttypes.h>

typedef struct Validation {
    Checker checker;
    const Module *module;
    const DeclarationOffsets *offsets; /* these two only for a module that was just decoded */
    TypeStore *open_types;

    Space space; /* the item at hand, unless `id` is NO_ID */
    uint32_t id;
    Bitset visible_globals;
} Validation;

/* Makes an item the one at hand, and says whether there is anything to check. */
static bool turn_to(Validation *v, Space space, uint32_t id)
{
    v->space = space;
    v->id = id;
    v->checker.offset = v->offsets ? v->offsets->items[space].items[id] : NO_OFFSET;
    return !item_at(v->module, space, id)->removed;
}

static void close_decoded_group(TypeStore *types, TypeId first, TypeId end)
{
    uint32_t count = types->defs.count;
    types->defs.count = end;
    types_close_group(types, first);
    types->defs.count = count;
}

static void check_types(Validation *v)
{
    const TypeStore *types = &v->module->types;
    for (TypeId first = 0, end = 0; first < types->defs.count; first = end) {
        end = first + type_def(types, first)->group_size;
        for (TypeId id = first; id < end; id++)
            if (turn_to(v, SPACE_TYPE, id))
                check_type_definition(&v->checker, id);
        if (v->open_types)
            close_decoded_group(v->open_types, first, end);
        for (TypeId id = first; id < end; id++)
            if (turn_to(v, SPACE_TYPE, id))
                check_subtype_depth(&v->checker, id);
        for (TypeId id = first; id < end; id++)
            if (turn_to(v, SPACE_TYPE, id))
                check_supertype(&v->checker, id);
    }
}

static void check_function(Validation *v, FuncId id)
{
    const Function *function = function_at(v->module, id);
    known_type(&v->checker, function->type, FORM_FUNC);
    if (function->is_exact && function->item.imported)
        check_features(&v->checker, FEATURE_CUSTOM_DESCRIPTORS, "an exact import");
}

static void check_tag(Validation *v, TagId id)
{
    Checker *c = &v->checker;
    check_features(c, FEATURE_EXCEPTIONS, "a tag");
    if (known_type(c, v->module->tags.items[id].type, FORM_FUNC)->results.count > 0)
        check_features(c, FEATURE_STACK_SWITCHING, "a non-empty tag result type");
}

/* `unit_shift` is the logarithm of the bytes in one unit of size. */
static void check_limits(Checker *c, Limits limits, uint32_t unit_shift)
{
    uint64_t last_address = limits.address == TYPE_I64 ? UINT64_MAX : UINT32_MAX;
    uint64_t most = unit_shift ? (last_address >> unit_shift) + 1 : last_address;
    uint64_t largest = limits.has_max ? MAX(limits.min, limits.max) : limits.min;
    if (limits.address == TYPE_I64)
        check_features(c, FEATURE_MEMORY64, "a 64-bit address type");
    if (largest > most)
        reject(c, "size must be at most %" PRIu64 ", found %" PRIu64, most, largest);
    if (limits.has_max && limits.min > limits.max)
        reject(c, "size minimum must not be greater than maximum: found %" PRIu64 " and %" PRIu64,
               limits.min, limits.max);
}

static void check_memory(Validation *v, MemoryId id)
{
    Checker *c = &v->checker;
    const Memory *memory = &v->module->memories.items[id];
    if (memory->page_shift != DEFAULT_PAGE_SHIFT) {
        check_features(c, FEATURE_CUSTOM_PAGE_SIZES, "a custom page size");
        if (memory->page_shift != 0)
            reject(c, "invalid custom page size: expected 1 or 65536, found 2^%d",
                   memory->page_shift);
    }
    check_limits(c, memory->limits, memory->page_shift);
    if (memory->is_shared) {
        check_features(c, FEATURE_THREADS, "a shared memory");
        if (!memory->limits.has_max)
            reject(c, "shared memory must have maximum");
    }
}

/* Tables and segments could hold functions before there were reference types. */
static void check_element_type(Checker *c, Type type)
{
    if (type != ref_type(HEAP_FUNC, true))
        check_value_type(c, type);
}

static void check_table(Validation *v, TableId id)
{
    Checker *c = &v->checker;
    const Table *table = &v->module->tables.items[id];
    check_element_type(c, table->type);
    check_limits(c, table->limits, 0);
    if (table->init.count > 0) {
        check_features(c, FEATURE_GC, "a table initializer");
        check_const_expr(c, table->init, table->type, &v->visible_globals);
    } else if (!table->item.imported && !type_has_default(table->type)) {
        reject(c, "type mismatch: a table of %s needs an initializer", type_text(c, table->type));
    }
}

static void check_global_type(Validation *v, GlobalId id)
{
    const Global *global = &v->module->globals.items[id];
    check_value_type(&v->checker, global->type);
    if (global->item.imported && global->is_mutable)
        check_features(&v->checker, FEATURE_MUTABLE_GLOBALS, "importing a mutable global");
    if (global->item.imported)
        bitset_add(&v->visible_globals, id);
}

static void check_global_init(Validation *v, GlobalId id)
{
    const Global *global = &v->module->globals.items[id];
    if (bitset_has(&v->visible_globals, id))
        return;
    check_const_expr(&v->checker, global->init, global->type, &v->visible_globals);
    bitset_add(&v->visible_globals, id);
}

static bool is_function_list(const Elem *elem)
{
    bool holds = elem->type == ref_type(HEAP_FUNC, false);
    for (uint32_t i = 0; holds && i < elem->entries.count; i++)
        holds = elem->entries.items[i].count == 1 && elem->entries.items[i].instrs->op == REF_FUNC;
    return holds;
}

static void check_elem(Validation *v, ElemId id)
{
    Checker *c = &v->checker;
    const Elem *elem = &v->module->elems.items[id];
    if (is_function_list(elem)) {
        VEC_FOR (ConstExpr, entry, elem->entries)
            known_function(c, entry->instrs->a);
    } else {
        check_value_type(c, elem->type);
        VEC_FOR (ConstExpr, entry, elem->entries)
            check_const_expr(c, *entry, elem->type, NULL);
    }
    if (elem->mode == SEGMENT_ACTIVE) {
        const Table *table = known_table(c, elem->table);
        expect_subtype(c, "the elements for the table", elem->type, table->type);
        check_const_expr(c, elem->offset, table->limits.address, NULL);
    } else if (elem->mode == SEGMENT_PASSIVE) {
        check_features(c, FEATURE_BULK_MEMORY, "a passive segment");
    } else {
        check_features(c, FEATURE_REFERENCE_TYPES, "a declarative segment");
    }
}

static void check_data(Validation *v, DataId id)
{
    Checker *c = &v->checker;
    const Data *data = &v->module->datas.items[id];
    if (data->mode == SEGMENT_ACTIVE)
        check_const_expr(c, data->offset, address_type(c, data->memory), NULL);
    else
        check_features(c, FEATURE_BULK_MEMORY, "a passive segment");
}

static void check_each(Validation *v, Space space, void (*check)(Validation *, uint32_t))
{
    for (uint32_t id = 0, count = item_count(v->module, space); id < count; id++)
        if (turn_to(v, space, id))
            check(v, id);
}

static void check_several(Validation *v, Space space, Features feature, const char *what)
{
    for (uint32_t id = 0, seen = 0; id < item_count(v->module, space) && seen < 2; id++)
        if (turn_to(v, space, id) && ++seen == 2)
            check_features(&v->checker, feature, what);
}

static void check_exports(Validation *v)
{
    Checker *c = &v->checker;
    NameMap names = {0};
    for (uint32_t i = 0; i < v->module->exports.count; i++) {
        const Export *export = &v->module->exports.items[i];
        c->offset = v->offsets ? v->offsets->exports.items[i] : NO_OFFSET;
        const Item *item = known_item(c, export->space, export->id);
        if (export->space == SPACE_GLOBAL && ((const Global *)item)->is_mutable)
            check_features(c, FEATURE_MUTABLE_GLOBALS, "exporting a mutable global");
        uint32_t *earlier = name_map_at(c->arena, &names, export->name);
        if (*earlier != NO_ID) {
            Buffer name = {.arena = c->arena};
            put_quoted(&name, export->name);
            reject(c, "duplicate export name %.*s", (int)name.size, (const char *)name.data);
        }
        *earlier = i;
    }
}

static void check_start(Validation *v)
{
    Checker *c = &v->checker;
    c->offset = v->offsets ? v->offsets->start : NO_OFFSET;
    const TypeDef *signature = type_def(types_of(c), known_function(c, v->module->start)->type);
    if (signature->params.count > 0 || signature->results.count > 0)
        reject(c, "start function: expected [] -> [], found %s -> %s",
               list_text(c, signature->params), list_text(c, signature->results));
}

/* In an order in which each step relies only on those before it. */
static void check_declarations(void *argument)
{
    Validation *v = argument;
    check_types(v);
    check_each(v, SPACE_FUNC, check_function);
    check_each(v, SPACE_TAG, check_tag);
    check_each(v, SPACE_GLOBAL, check_global_type);
    check_each(v, SPACE_MEMORY, check_memory);
    check_several(v, SPACE_MEMORY, FEATURE_MULTIMEMORY, "having multiple memories");
    check_each(v, SPACE_TABLE, check_table);
    check_several(v, SPACE_TABLE, FEATURE_REFERENCE_TYPES, "having multiple tables");
    VEC_FOR (uint32_t, id, v->module->order[SPACE_GLOBAL])
        if (turn_to(v, SPACE_GLOBAL, *id))
            check_global_init(v, *id);
    check_each(v, SPACE_GLOBAL, check_global_init);
    check_each(v, SPACE_ELEM, check_elem);
    check_each(v, SPACE_DATA, check_data);
    v->id = NO_ID;
    check_exports(v);
    if (v->offsets ? v->offsets->start != 0 : v->module->start != NO_FUNC)
        check_start(v);
}

void fail_in_item(Arena *scratch, const Module *module, Space space, uint32_t id)
{
    Failure failure = scratch->context->failure;
    if (id == NO_ID || failure.kind == FAIL_MEMORY)
        fail_again(scratch->context, &failure);
    Buffer item = {.arena = scratch};
    put_item_text(&item, module, space, id);
    fail_at(scratch->context, failure.kind, failure.offset, "%.*s: %s", (int)item.size,
            (const char *)item.data, failure.message);
}

static Features validate(Validation *v, Features allowed, Arena *scratch)
{
    v->checker = (Checker){.arena = scratch, .module = v->module, .allowed = allowed, .op = NO_OP};
    v->id = NO_ID;
    v->visible_globals = bitset_new(scratch, v->module->globals.count);
    if (!attempt(scratch->context, check_declarations, v))
        fail_in_item(scratch, v->module, v->space, v->id);
    return v->checker.used;
}

Features validate_declarations(const Module *module, Features allowed, Arena *scratch)
{
    return validate(&(Validation){.module = module}, allowed, scratch);
}

Features validate_decoded(Module *module, const DeclarationOffsets *offsets, Features allowed,
                          Arena *scratch)
{
    Validation v = {.module = module, .offsets = offsets, .open_types = &module->types};
    return validate(&v, allowed, scratch);
}

static void declare_in(Bitset *declared, ConstExpr expr)
{
    for (uint32_t i = 0; i < expr.count; i++)
        if (expr.instrs[i].op == REF_FUNC)
            bitset_add(declared, expr.instrs[i].a);
}

Bitset declared_functions(const Module *module, Arena *arena)
{
    Bitset declared = bitset_new(arena, module->functions.count);
    VEC_FOR (Export, export, module->exports)
        if (export->space == SPACE_FUNC)
            bitset_add(&declared, export->id);
    VEC_FOR (Global, global, module->globals)
        if (!global->item.removed)
            declare_in(&declared, global->init);
    VEC_FOR (Table, table, module->tables)
        if (!table->item.removed)
            declare_in(&declared, table->init);
    VEC_FOR (Elem, elem, module->elems)
        for (uint32_t i = 0; i < elem->entries.count && !elem->item.removed; i++)
            declare_in(&declared, elem->entries.items[i]);
    return declared;
}
