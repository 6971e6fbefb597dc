/* `dylink.0` gives flags to exports and imports by name, so its lists follow them when a pass
 * renames or removes one. A name that the module never had is not ours to judge, and stays. */
#include "io/write/writer.h"

#include "io/conventions.h"
#include "io/cursor.h"

enum { DYLINK_EXPORT_INFO = 3, DYLINK_IMPORT_INFO = 4 };

typedef struct Relinker {
    const Writer *writer;
    Buffer out;
    NameMap old_exports, exports; /* positions, by name */
    IntMap exported_items;        /* the position of an export that has a new name, by item */
    NameMap old_imports;          /* positions, by both names */
    IntMap imported_items;        /* positions, by item */
    NameMap import_fields;        /* those that are still imported under their old names */
} Relinker;

static uint64_t item_key(Space space, uint32_t id)
{
    return (uint64_t)space << 32 | id;
}

static Bytes joined_names(Arena *arena, Bytes module, Bytes field)
{
    Buffer both = {.arena = arena};
    put_sized(&both, module);
    put_sized(&both, field);
    return buffer_bytes(&both);
}

static void index_exports(Relinker *r)
{
    const Module *module = r->writer->module;
    Arena *arena = r->writer->arena;
    const Export *old = module->symbols->exports.items;
    for (uint32_t i = 0; i < module->symbols->exports.count; i++)
        *name_map_at(arena, &r->old_exports, old[i].name) = i;
    for (uint32_t i = 0; i < module->exports.count; i++) {
        /* A new name may equal some old one, but is not the very same bytes. */
        Export export = module->exports.items[i];
        uint32_t position = name_map_get(&r->old_exports, export.name);
        if (position != NO_ID && old[position].name.data == export.name.data)
            *name_map_at(arena, &r->exports, export.name) = i;
        else
            *int_map_at(arena, &r->exported_items, item_key(export.space, export.id)) = i;
    }
}

static void index_imports(Relinker *r)
{
    const Module *module = r->writer->module;
    Arena *arena = r->writer->arena;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        Import import = module->imports.items[i];
        if (!item_at(module, import.space, import.id)->removed)
            *int_map_at(arena, &r->imported_items, item_key(import.space, import.id)) = i;
    }
    for (uint32_t i = 0; i < module->symbols->imports.count; i++) {
        Import old = module->symbols->imports.items[i];
        *name_map_at(arena, &r->old_imports, joined_names(arena, old.module, old.field)) = i;
        uint32_t now = int_map_get(&r->imported_items, item_key(old.space, old.id));
        if (now != NO_ID && bytes_equal(module->imports.items[now].field, old.field))
            *name_map_at(arena, &r->import_fields, old.field) = now;
    }
}

/* Each of these two copies an entry's names as they now are, and says whether the entry stays. */

static bool follow_export(const Relinker *r, ByteCursor *in, Buffer *out)
{
    const Module *module = r->writer->module;
    Bytes name = take_sized(in);
    uint32_t was = name_map_get(&r->old_exports, name);
    if (was != NO_ID && name_map_get(&r->exports, name) == NO_ID) {
        Export old = module->symbols->exports.items[was];
        uint32_t now = int_map_get(&r->exported_items, item_key(old.space, old.id));
        if (now == NO_ID)
            return false;
        name = module->exports.items[now].name;
    }
    put_sized(out, name);
    return true;
}

/* An entry for `env.f` also speaks for `GOT.func.f`, so it stays while any `f` is imported. */
static bool follow_import(const Relinker *r, ByteCursor *in, Buffer *out)
{
    const Module *module = r->writer->module;
    Import names = {.module = take_sized(in)};
    names.field = take_sized(in);
    uint32_t was =
        name_map_get(&r->old_imports, joined_names(out->arena, names.module, names.field));
    const Import *old = was == NO_ID ? NULL : &module->symbols->imports.items[was];
    uint32_t now = old ? int_map_get(&r->imported_items, item_key(old->space, old->id)) : NO_ID;
    if (now != NO_ID)
        names = module->imports.items[now];
    else if (name_map_get(&module->symbols->import_fields, names.field) != NO_ID
             && name_map_get(&r->import_fields, names.field) == NO_ID)
        return false;
    put_sized(out, names.module);
    put_sized(out, names.field);
    return true;
}

static Bytes follow_list(const Relinker *r, uint8_t kind, ByteCursor in)
{
    Buffer entries = {.arena = r->writer->arena};
    uint32_t kept = 0;
    for (uint32_t count = take_count(&in); count > 0; count--) {
        bool stays = (kind == DYLINK_EXPORT_INFO ? follow_export : follow_import)(r, &in, &entries);
        uint32_t flags = take_u32(&in);
        if (stays)
            put_uleb(&entries, flags);
        kept += stays;
    }
    expect_used_up(&in, "a subsection");

    Buffer list = {.arena = r->writer->arena};
    put_uleb(&list, kept);
    put_bytes(&list, buffer_bytes(&entries));
    return buffer_bytes(&list);
}

static void follow_subsections(void *argument, ByteCursor *in)
{
    Relinker *r = argument;
    while (cursor_left(in) > 0) {
        uint8_t kind = take_byte(in);
        Bytes subsection = take_sized(in);
        if (kind == DYLINK_EXPORT_INFO || kind == DYLINK_IMPORT_INFO)
            subsection = follow_list(r, kind, cursor_over(in->context, subsection, subsection));
        put_byte(&r->out, kind);
        put_sized(&r->out, subsection);
    }
}

/* A section that cannot be decoded stays as it is. */
Bytes write_dylink(const Writer *w, Bytes payload)
{
    Relinker relinker = {.writer = w, .out.arena = w->arena};
    index_exports(&relinker);
    index_imports(&relinker);
    ByteCursor in = cursor_over(w->arena->context, payload, payload);
    return try_decoding(in, follow_subsections, &relinker) ? buffer_bytes(&relinker.out) : payload;
}
