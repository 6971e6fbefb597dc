/* Reading the name section. Names are only a help, so nothing here rejects a module: a name for
 * something that does not exist is skipped, and a section that cannot be decoded gives no names. */
#include "io/read/reader.h"

static void read_item_names(Module *module, ByteCursor *in, Space space)
{
    for (uint32_t count = take_count(in); count > 0; count--) {
        uint32_t id = take_u32(in);
        Bytes name = take_name(in);
        if (id < item_count(module, space))
            item_at(module, space, id)->name = name;
    }
}

/* Keeps those that rise, and are below `bound`. */
static IndexedNames read_indexed_names(Arena *arena, ByteCursor *in, uint32_t bound)
{
    uint32_t count = take_count(in);
    IndexedNames names = {NEW_UNSET(arena, IndexedName, count), 0, count};
    while (count-- > 0) {
        IndexedName entry = {.index = take_u32(in)};
        entry.name = take_name(in);
        if (entry.index < bound && (names.count == 0 || entry.index > VEC_LAST(names).index))
            names.items[names.count++] = entry;
    }
    return names;
}

static IndexedNames *inner_names(Module *module, NameKind kind, uint32_t id)
{
    if (kind == NAMES_FIELD)
        return &module->types.defs.items[id].field_names;
    Function *function = function_at(module, id);
    return kind == NAMES_LOCAL ? &function->local_names : &function->label_names;
}

static bool has_inner_names(NameKind kind)
{
    return kind == NAMES_LOCAL || kind == NAMES_LABEL || kind == NAMES_FIELD;
}

/* How many locals and labels a defined function has is left for `decode_code` to find. */
static uint32_t inner_count(const Module *module, NameKind kind, uint32_t id)
{
    if (kind == NAMES_FIELD)
        return type_def(&module->types, id)->field_count;
    const Function *function = function_at(module, id);
    if (!function->item.imported)
        return NO_ID;
    bool has_params = kind == NAMES_LOCAL && function->type < module->types.defs.count;
    return has_params ? function_signature(module, id)->params.count : 0;
}

static void read_inner_names(Module *module, ByteCursor *in, NameKind kind)
{
    for (uint32_t count = take_count(in); count > 0; count--) {
        uint32_t id = take_u32(in);
        bool exists = id < item_count(module, named_spaces[kind]);
        uint32_t bound = exists ? inner_count(module, kind, id) : 0;
        IndexedNames names = read_indexed_names(module->arena, in, bound);
        if (exists)
            *inner_names(module, kind, id) = names;
    }
}

static void read_subsections(void *argument, ByteCursor *section)
{
    Module *module = argument;
    while (cursor_left(section) > 0) {
        uint8_t kind = take_byte(section);
        ByteCursor in = cursor_over(section->context, module->input, take_sized(section));
        if (kind >= NAME_KIND_COUNT)
            continue;
        if (kind == NAMES_MODULE)
            module->name = take_name(&in);
        else if (has_inner_names(kind))
            read_inner_names(module, &in, kind);
        else
            read_item_names(module, &in, named_spaces[kind]);
        expect_used_up(&in, "a subsection");
    }
}

static void forget_names(Module *module)
{
    module->name = (Bytes){0};
    for (NameKind kind = NAMES_FUNC; kind <= NAMES_TAG; kind++) {
        for (uint32_t id = 0; id < item_count(module, named_spaces[kind]); id++) {
            if (has_inner_names(kind))
                *inner_names(module, kind, id) = (IndexedNames){0};
            else
                item_at(module, named_spaces[kind], id)->name = (Bytes){0};
        }
    }
}

void attach_names(Module *module)
{
    Context *context = module->arena->context;
    VEC_FOR (CustomSection, custom, module->customs) {
        if (!bytes_are(custom->name, "name"))
            continue;
        ByteCursor in = cursor_over(context, module->input, custom->payload);
        if (!try_decoding(in, read_subsections, module))
            forget_names(module);
        return;
    }
}
