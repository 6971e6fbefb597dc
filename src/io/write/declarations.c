/* The sections from `type` to `start`. */
#include "io/write/writer.h"

#include "io/codes.h"

static void put_type(const Writer *w, Buffer *out, Type type)
{
    encode_value_type(out, renumbered_type(w, type));
}

static void put_types(const Writer *w, Buffer *out, TypeList types)
{
    put_uleb(out, types.count);
    for (uint32_t i = 0; i < types.count; i++)
        put_type(w, out, types.items[i]);
}

static void put_field(const Writer *w, Buffer *out, Field field)
{
    put_type(w, out, field.type);
    put_byte(out, field.is_mutable);
}

/* A byte and then a type's index, or nothing for NO_TYPE_ID. */
static void put_type_clause(const Writer *w, Buffer *out, uint8_t lead, TypeId id)
{
    if (id == NO_TYPE_ID)
        return;
    put_byte(out, lead);
    put_uleb(out, index_of(w, SPACE_TYPE, id));
}

static void put_type_def(const Writer *w, Buffer *out, const TypeDef *def)
{
    if (def->super != NO_TYPE_ID) {
        put_byte(out, def->is_final ? CODE_SUB_FINAL : CODE_SUB);
        put_type_clause(w, out, 1, def->super);
    } else if (!def->is_final) {
        put_byte(out, CODE_SUB);
        put_uleb(out, 0);
    }
    put_type_clause(w, out, CODE_DESCRIBES, def->describes);
    put_type_clause(w, out, CODE_DESCRIPTOR, def->descriptor);

    switch (def->form) {
    case FORM_FUNC:
        put_byte(out, CODE_FUNC_TYPE);
        put_types(w, out, def->params);
        put_types(w, out, def->results);
        break;
    case FORM_STRUCT:
        put_byte(out, CODE_STRUCT_TYPE);
        put_uleb(out, def->field_count);
        for (uint32_t i = 0; i < def->field_count; i++)
            put_field(w, out, def->fields[i]);
        break;
    case FORM_ARRAY:
        put_byte(out, CODE_ARRAY_TYPE);
        put_field(w, out, def->fields[0]);
        break;
    case FORM_CONT:
        put_byte(out, CODE_CONT_TYPE);
        /* Some engines read a heap type here, and a signed number suits both readings. */
        put_sleb(out, index_of(w, SPACE_TYPE, def->body));
        break;
    }
}

/* A section that is a vector, whose length was not known until its entries were encoded. */
static void set_vector(Writer *w, SectionId id, uint32_t count, const Buffer *entries)
{
    if (count == 0)
        return;
    put_uleb(&w->payloads[id].own, count);
    rope_borrow(&w->payloads[id], buffer_bytes(entries));
}

static void write_types(Writer *w)
{
    Buffer out = {.arena = w->arena};
    uint32_t group_count = 0;
    VEC_FOR (uint32_t, id, w->spaces[SPACE_TYPE].ids) {
        const TypeDef *def = type_def(&w->module->types, *id);
        group_count += def->group == *id;
        if (def->group == *id && def->group_size > 1) {
            put_byte(&out, CODE_REC);
            put_uleb(&out, def->group_size);
        }
        put_type_def(w, &out, def);
    }
    set_vector(w, SECTION_TYPE, group_count, &out);
}

static void put_memory_type(Buffer *out, const Memory *memory)
{
    bool has_page_size = memory->page_shift != DEFAULT_PAGE_SHIFT;
    encode_limits(out, memory->limits,
                  (memory->is_shared ? LIMITS_SHARED : 0) | (has_page_size ? LIMITS_PAGE_SIZE : 0));
    if (has_page_size)
        put_uleb(out, memory->page_shift);
}

/* What an import and a definition both say of an item. */
static void put_item_type(const Writer *w, Buffer *out, Space space, uint32_t id)
{
    const Module *module = w->module;
    if (space == SPACE_FUNC) {
        put_uleb(out, index_of(w, SPACE_TYPE, function_at(module, id)->type));
    } else if (space == SPACE_TABLE) {
        put_type(w, out, module->tables.items[id].type);
        encode_limits(out, module->tables.items[id].limits, 0);
    } else if (space == SPACE_MEMORY) {
        put_memory_type(out, &module->memories.items[id]);
    } else if (space == SPACE_GLOBAL) {
        const Global *global = &module->globals.items[id];
        put_field(w, out, (Field){global->type, global->is_mutable});
    } else {
        put_type_clause(w, out, 0, module->tags.items[id].type);
    }
}

static ConstExpr initializer_of(const Module *module, Space space, uint32_t id)
{
    if (space == SPACE_GLOBAL)
        return module->globals.items[id].init;
    if (space != SPACE_TABLE)
        return (ConstExpr){0};
    ConstExpr init = module->tables.items[id].init;
    return init.count == 1 && init.instrs[0].op == REF_NULL ? (ConstExpr){0} : init;
}

static void write_definitions(Writer *w, SectionId section, Space space)
{
    const Numbering *numbering = &w->spaces[space];
    Buffer out = {.arena = w->arena};
    for (uint32_t index = numbering->import_count; index < numbering->ids.count; index++) {
        uint32_t id = numbering->ids.items[index];
        ConstExpr init = initializer_of(w->module, space, id);
        if (space == SPACE_TABLE && init.count) {
            put_byte(&out, CODE_TABLE_WITH_INIT);
            put_byte(&out, 0);
        }
        put_item_type(w, &out, space, id);
        if (init.count)
            write_const_expr(w, &out, init);
    }
    set_vector(w, section, numbering->ids.count - numbering->import_count, &out);
}

static void write_imports(Writer *w)
{
    const Module *module = w->module;
    VEC(EncodedImport) imports = {0};
    VEC_FOR (Import, import, module->imports) {
        if (item_at(module, import->space, import->id)->removed)
            continue;
        bool is_exact = import->space == SPACE_FUNC && function_at(module, import->id)->is_exact;
        Buffer type = {.arena = w->arena};
        put_byte(&type, is_exact ? IMPORT_EXACT_FUNC : (uint8_t)import->space);
        put_item_type(w, &type, import->space, import->id);
        VEC_PUSH(w->arena, imports,
                 (EncodedImport){import->module, import->field, buffer_bytes(&type)});
    }
    Buffer out = {.arena = w->arena};
    bool may_compact = module->features & FEATURE_COMPACT_IMPORTS;
    uint32_t group_count = write_import_groups(&out, imports.items, imports.count, may_compact);
    set_vector(w, SECTION_IMPORT, group_count, &out);
}

static void write_exports(Writer *w)
{
    Buffer out = {.arena = w->arena};
    VEC_FOR (Export, export, w->module->exports) {
        put_sized(&out, export->name);
        put_byte(&out, (uint8_t) export->space);
        put_uleb(&out, index_of(w, export->space, export->id));
    }
    set_vector(w, SECTION_EXPORT, w->module->exports.count, &out);
}

void write_declarations(Writer *w)
{
    write_types(w);
    write_imports(w);
    write_definitions(w, SECTION_FUNCTION, SPACE_FUNC);
    write_definitions(w, SECTION_TABLE, SPACE_TABLE);
    write_definitions(w, SECTION_MEMORY, SPACE_MEMORY);
    write_definitions(w, SECTION_TAG, SPACE_TAG);
    write_definitions(w, SECTION_GLOBAL, SPACE_GLOBAL);
    write_exports(w);
    if (w->module->start != NO_FUNC)
        put_uleb(&w->payloads[SECTION_START].own, index_of(w, SPACE_FUNC, w->module->start));
}
