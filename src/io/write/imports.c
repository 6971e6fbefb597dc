/* Grouping imports. In the compact forms, neighbours share their module's name, or that and their
 * type. The grouping is the shortest there is, but for the widths of the counts.
 *
 * A group costs a fixed header plus a sum over its members, so the best way to write the first n
 * imports and end in an open group of either form follows from the best ways for n - 1. */
#include "io/write/writer.h"

#include "io/codes.h"

typedef enum GroupForm { GROUP_SINGLE, GROUP_OF_MODULE, GROUP_OF_TYPE, GROUP_FORM_COUNT } GroupForm;

/* A way to write the imports up to some point, by its last group. */
typedef struct Grouping {
    size_t size;
    uint32_t first;
    GroupForm form;
} Grouping;

/* The empty field name, the form's code and the count. */
enum { GROUP_HEADER_SIZE = 3 };

static size_t sized(Bytes bytes)
{
    return uleb_size(bytes.size) + bytes.size;
}

static size_t header_size(const EncodedImport *import, GroupForm form)
{
    return sized(import->module) + (form == GROUP_SINGLE ? 0 : GROUP_HEADER_SIZE)
           + (form == GROUP_OF_TYPE ? import->type.size : 0);
}

static bool can_share(const EncodedImport *a, const EncodedImport *b, GroupForm form)
{
    return form != GROUP_SINGLE && bytes_equal(a->module, b->module)
           && (form == GROUP_OF_MODULE || bytes_equal(a->type, b->type));
}

/* For each n, the best way to write the first n imports. */
static Grouping *plan_groups(Arena *arena, const EncodedImport *imports, uint32_t count,
                             GroupForm form_count)
{
    Grouping *best = NEW_ARRAY(arena, Grouping, count + 1);
    Grouping open[GROUP_FORM_COUNT] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const EncodedImport *import = &imports[i];
        best[i + 1].size = SIZE_MAX;
        for (GroupForm form = 0; form < form_count; form++) {
            Grouping *group = &open[form];
            size_t fresh_size = best[i].size + header_size(import, form);
            if (i == 0 || !can_share(import - 1, import, form) || fresh_size < group->size)
                *group = (Grouping){fresh_size, i, form};
            group->size += sized(import->field) + (form == GROUP_OF_TYPE ? 0 : import->type.size);
            if (group->size < best[i + 1].size)
                best[i + 1] = *group;
        }
    }
    return best;
}

static void put_group(Buffer *out, const EncodedImport *imports, uint32_t count, GroupForm form)
{
    put_sized(out, imports->module);
    if (form != GROUP_SINGLE) {
        put_sized(out, (Bytes){0});
        put_byte(out, form == GROUP_OF_TYPE ? IMPORTS_OF_TYPE : IMPORTS_OF_MODULE);
        if (form == GROUP_OF_TYPE)
            put_bytes(out, imports->type);
        put_uleb(out, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        put_sized(out, imports[i].field);
        if (form != GROUP_OF_TYPE)
            put_bytes(out, imports[i].type);
    }
}

uint32_t write_import_groups(Buffer *out, const EncodedImport *imports, uint32_t count,
                             bool may_compact)
{
    const Grouping *best =
        plan_groups(out->arena, imports, count, may_compact ? GROUP_FORM_COUNT : GROUP_OF_MODULE);
    Words ends = {0};
    for (uint32_t end = count; end > 0; end = best[end].first)
        VEC_PUSH(out->arena, ends, end);
    for (uint32_t i = ends.count; i-- > 0;) {
        Grouping group = best[ends.items[i]];
        put_group(out, imports + group.first, ends.items[i] - group.first, group.form);
    }
    return ends.count;
}
