/* The element, data and data count sections, each segment in its shortest form. */
#include "io/write/writer.h"

#include "io/codes.h"
#include "validate/declarations.h"

enum { ELEM_KIND_FUNC = 0 };

/* A list of indices has the type (ref func), which will do wherever `funcref` did. */
static bool fits_index_list(const Elem *elem)
{
    VEC_FOR (ConstExpr, entry, elem->entries)
        if (entry->count != 1 || entry->instrs[0].op != REF_FUNC)
            return false;
    return type_heap(elem->type) == HEAP_FUNC;
}

static void put_elem(const Writer *w, Buffer *out, const Elem *elem)
{
    bool is_index_list = fits_index_list(elem);
    bool is_active = elem->mode == SEGMENT_ACTIVE;
    uint32_t table = is_active ? index_of(w, SPACE_TABLE, elem->table) : 0;
    bool is_abbreviated =
        is_active && table == 0 && (is_index_list || elem->type == ref_type(HEAP_FUNC, true));

    put_byte(out, (is_active ? 0 : SEGMENT_FLAG_INACTIVE)
                      | (is_abbreviated || elem->mode == SEGMENT_PASSIVE ? 0 : SEGMENT_FLAG_INDEX)
                      | (is_index_list ? 0 : SEGMENT_FLAG_EXPRESSIONS));
    if (is_active && !is_abbreviated)
        put_uleb(out, table);
    if (is_active)
        write_const_expr(w, out, elem->offset);
    if (!is_abbreviated && is_index_list)
        put_byte(out, ELEM_KIND_FUNC);
    else if (!is_abbreviated)
        encode_value_type(out, renumbered_type(w, elem->type));

    put_uleb(out, elem->entries.count);
    VEC_FOR (ConstExpr, entry, elem->entries) {
        if (is_index_list)
            put_uleb(out, index_of(w, SPACE_FUNC, entry->instrs[0].a));
        else
            write_const_expr(w, out, *entry);
    }
}

/* The indices of the functions that a body takes a reference to and nothing else declares. */
static Words undeclared_functions(const Writer *w)
{
    Bitset declared = declared_functions(w->module, w->arena);
    Bitset missing = bitset_new(w->arena, w->spaces[SPACE_FUNC].ids.count);
    for (uint32_t i = 0; i < w->body_count; i++)
        VEC_FOR (uint32_t, id, w->bodies[i].referenced)
            if (!bitset_has(&declared, *id))
                bitset_add(&missing, index_of(w, SPACE_FUNC, *id));

    Words indices = {0};
    FOR_BITS (index, &missing)
        VEC_PUSH(w->arena, indices, index);
    return indices;
}

static void write_elems(Writer *w)
{
    Words ids = w->spaces[SPACE_ELEM].ids;
    Words undeclared = undeclared_functions(w);
    if (ids.count == 0 && undeclared.count == 0)
        return;

    Buffer *out = &w->payloads[SECTION_ELEM].own;
    put_uleb(out, ids.count + (undeclared.count > 0));
    VEC_FOR (uint32_t, id, ids)
        put_elem(w, out, &w->module->elems.items[*id]);
    if (undeclared.count == 0)
        return;
    put_byte(out, SEGMENT_FLAG_INACTIVE | SEGMENT_FLAG_INDEX);
    put_byte(out, ELEM_KIND_FUNC);
    put_uleb(out, undeclared.count);
    VEC_FOR (uint32_t, index, undeclared)
        put_uleb(out, *index);
}

static void put_data(const Writer *w, Rope *rope, const Data *data)
{
    Buffer *out = &rope->own;
    if (data->mode == SEGMENT_ACTIVE) {
        uint32_t memory = index_of(w, SPACE_MEMORY, data->memory);
        put_byte(out, memory ? SEGMENT_FLAG_INDEX : 0);
        if (memory)
            put_uleb(out, memory);
        write_const_expr(w, out, data->offset);
    } else {
        put_byte(out, SEGMENT_FLAG_INACTIVE);
    }
    put_uleb(out, data->bytes.size);
    rope_borrow(rope, data->bytes);
}

static void write_datas(Writer *w)
{
    Words ids = w->spaces[SPACE_DATA].ids;
    if (ids.count == 0)
        return;
    put_uleb(&w->payloads[SECTION_DATA].own, ids.count);
    VEC_FOR (uint32_t, id, ids)
        put_data(w, &w->payloads[SECTION_DATA], &w->module->datas.items[*id]);

    bool code_names_data = false;
    for (uint32_t i = 0; i < w->body_count; i++)
        code_names_data |= w->bodies[i].names_data;
    if (code_names_data)
        put_uleb(&w->payloads[SECTION_DATA_COUNT].own, ids.count);
}

void write_segments(Writer *w)
{
    write_elems(w);
    write_datas(w);
}
