/* The writer's steps: number the items, encode each section's payload, and lay down the file. */
#include "io/write/writer.h"

#include "io/codes.h"
#include "io/lower.h"

static void assign_index(Writer *w, Space space, uint32_t id)
{
    Numbering *numbering = &w->spaces[space];
    if (numbering->indices[id] != NO_ID || item_at(w->module, space, id)->removed)
        return;
    numbering->indices[id] = numbering->ids.count;
    numbering->is_identity &= numbering->ids.count == id;
    VEC_PUSH(w->arena, numbering->ids, id);
}

static void number_items(Writer *w, Space space)
{
    const Module *module = w->module;
    Numbering *numbering = &w->spaces[space];
    uint32_t count = item_count(module, space);
    *numbering = (Numbering){.indices = NEW_UNSET(w->arena, uint32_t, count), .is_identity = true};
    VEC_RESERVE(w->arena, numbering->ids, count);
    for (uint32_t id = 0; id < count; id++)
        numbering->indices[id] = NO_ID;

    VEC_FOR (Import, import, module->imports)
        if (import->space == space)
            assign_index(w, space, import->id);
    numbering->import_count = numbering->ids.count;
    VEC_FOR (uint32_t, id, module->order[space])
        assign_index(w, space, *id);
    for (uint32_t id = 0; id < count; id++)
        assign_index(w, space, id);
    w->is_edited |= !numbering->is_identity || numbering->ids.count < count;
}

static void assemble(Writer *w)
{
    Written *result = w->result;
    Rope file = rope_new(w->arena);
    put_bytes(&file.own, (Bytes){(const uint8_t *)MODULE_HEADER, HEADER_SIZE});
    VEC_FOR (Section, section, w->sections) {
        size_t start = rope_size(&file);
        bool is_custom = section->id == SECTION_CUSTOM;
        size_t name_size = is_custom ? uleb_size(section->name.size) + section->name.size : 0;
        put_byte(&file.own, (uint8_t)section->id);
        put_uleb(&file.own, name_size + rope_size(&section->payload));
        if (is_custom)
            put_sized(&file.own, section->name);
        rope_append(&file, &section->payload);
        VEC_PUSH(w->result_arena, result->sections,
                 (WrittenSection){section->id, section->name, rope_size(&file) - start});
    }
    result->bytes = rope_flatten(w->result_arena, &file);
}

Written write_module(Arena *arena, Pool *pool, Module *module, const WriteOptions *options)
{
    declare_block_types(module);

    Written result = {0};
    Writer w = {.arena = arena_new(arena->context),
                .module = module,
                .options = options,
                .result = &result,
                .result_arena = arena};
    for (SectionId id = 0; id < (SectionId)SECTION_ID_COUNT; id++)
        w.payloads[id] = rope_new(w.arena);
    for (Space space = 0; space < (Space)SPACE_COUNT; space++)
        number_items(&w, space);
    VEC_FOR (Function, function, module->functions)
        w.is_edited |= function->stored != NULL;

    write_code(&w, pool);
    write_declarations(&w);
    write_segments(&w);
    lay_out_sections(&w);
    assemble(&w);

    pool_drop_results(pool);
    arena_free(w.arena);
    return result;
}
