#include "passes/module/duplicates.h"

#include "passes/module/rename.h"

static void find_duplicate_types(ModuleRun *run, Renaming *renaming)
{
    const TypeStore *types = &run->module->types;
    /* The canonical type itself may have been removed. */
    TypeId *first = NEW_UNSET(run->arena, TypeId, types->defs.count);
    for (TypeId id = 0; id < types->defs.count; id++) {
        const TypeDef *def = type_def(types, id);
        first[id] = NO_TYPE_ID;
        if (def->item.removed)
            continue;
        if (first[def->canon] == NO_TYPE_ID)
            first[def->canon] = id;
        else
            rename_item(run, renaming, SPACE_TYPE, id, first[def->canon]);
    }
}

/* All that an import declares, in words that are equal if the declarations are. */
typedef struct ImportShape {
    uint64_t space, type, flags, min, max;
} ImportShape;

static Type canonical_type(const TypeStore *types, Type type)
{
    TypeId id = type_id_in(type);
    return id == NO_TYPE_ID ? type : type_with_id(type, type_def(types, id)->canon);
}

static ImportShape storage_shape(Space space, uint32_t type, Limits limits)
{
    return (ImportShape){space, type, 2 * (uint64_t)limits.address + limits.has_max, limits.min,
                         limits.has_max ? limits.max : 0};
}

static ImportShape import_shape(const Module *module, const Import *import)
{
    const TypeStore *types = &module->types;
    ImportShape shape = {.space = import->space};
    if (import->space == SPACE_FUNC) {
        shape.type = type_def(types, function_at(module, import->id)->type)->canon;
        shape.flags = function_at(module, import->id)->is_exact;
    } else if (import->space == SPACE_GLOBAL) {
        shape.type = canonical_type(types, module->globals.items[import->id].type);
        shape.flags = module->globals.items[import->id].is_mutable;
    } else if (import->space == SPACE_TAG) {
        shape.type = type_def(types, module->tags.items[import->id].type)->canon;
    } else if (import->space == SPACE_TABLE) {
        const Table *table = &module->tables.items[import->id];
        shape = storage_shape(SPACE_TABLE, canonical_type(types, table->type), table->limits);
    } else {
        const Memory *memory = &module->memories.items[import->id];
        shape = storage_shape(SPACE_MEMORY, 2U * memory->page_shift + memory->is_shared,
                              memory->limits);
    }
    return shape;
}

static void find_duplicate_imports(ModuleRun *run, Renaming *renaming)
{
    const Module *module = run->module;
    NameMap seen = {0};
    VEC_FOR (Import, import, module->imports) {
        if (item_at(module, import->space, import->id)->removed)
            continue;
        ImportShape shape = import_shape(module, import);
        Buffer key = {.arena = run->arena};
        put_bytes(&key, (Bytes){(const uint8_t *)&shape, sizeof shape});
        put_sized(&key, import->module);
        put_bytes(&key, import->field);
        uint32_t *first = name_map_at(run->arena, &seen, buffer_bytes(&key));
        if (*first == NO_ID)
            *first = import->id;
        else
            rename_item(run, renaming, import->space, import->id, *first);
    }
}

uint32_t merge_duplicate_declarations(ModuleRun *run)
{
    Renaming renaming = {0};
    find_duplicate_types(run, &renaming);
    find_duplicate_imports(run, &renaming);
    return apply_renaming(run, &renaming);
}
