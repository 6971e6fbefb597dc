/* The packed form: each local's type and name; each label's name; then the nodes in post-order.
 * A node is a 16-bit header, and then as LEBs whichever fields the header says are not zero. */
#include "ir/stored.h"

#include "ir/assemble.h"
#include "ir/build.h"

#include <stdlib.h>

enum {
    OP_BITS = 10,
    MANY_CHILDREN = 3, /* in the two bits after the opcode; the count follows */
    HAS_TYPE = 1 << 12,
    HAS_A = 1 << 13,
    HAS_B = 1 << 14,
    HAS_LIST = 1 << 15,
};

static_assert(OP_COUNT <= 1 << OP_BITS, "an opcode must fit in a node's header");

typedef struct Packer {
    Buffer packed;
    VEC(CountedUse) uses;
    IntMap use_positions;
    uint32_t recent[2]; /* positions of the last reading and other use, which mostly repeat */
} Packer;

static uint32_t count_use(void *argument, Use use)
{
    Packer *packer = argument;
    Arena *scratch = packer->packed.arena;
    uint32_t *recent = &packer->recent[use.access == ACCESS_READ];
    const Use *guess = *recent < packer->uses.count ? &packer->uses.items[*recent].use : NULL;
    if (!guess || guess->id != use.id || guess->space != use.space || guess->access != use.access) {
        uint64_t key = (uint64_t)use.id << 16 | use.space << 8 | use.access;
        uint32_t *position = int_map_at(scratch, &packer->use_positions, key);
        if (*position == NO_ID) {
            *position = packer->uses.count;
            VEC_PUSH(scratch, packer->uses, (CountedUse){use, 0});
        }
        *recent = *position;
    }
    packer->uses.items[*recent].count++;
    return use.id;
}

/* Names stay where the reader put them, so their address will do. */
static void pack_name(Buffer *packed, const Bytes *name)
{
    put_byte(packed, name != NULL);
    if (name)
        put_bytes(packed, (Bytes){(const uint8_t *)&name, sizeof(const Bytes *)});
}

static inline uint8_t *pack_word(uint8_t *at, uint32_t word)
{
    for (; word >= 0x80; word >>= 7)
        *at++ = (uint8_t)(word | 0x80);
    *at++ = (uint8_t)word;
    return at;
}

static inline void pack_node(Buffer *packed, const Instr *instr, Type type, uint32_t children)
{
    enum { MOST_FIELDS = 6, MOST_WORD_SIZE = 5 };
    uint32_t header = instr->op | MIN(children, MANY_CHILDREN) << OP_BITS;
    buffer_reserve(packed, (MOST_FIELDS + (size_t)instr->count) * MOST_WORD_SIZE);
    uint8_t *start = packed->data + packed->size;
    uint8_t *at = start + 2;
    if (children >= MANY_CHILDREN)
        at = pack_word(at, children);
    if (type != op_info(instr->op)->result) {
        header |= HAS_TYPE;
        at = pack_word(at, type);
    }
    if (instr->a) {
        header |= HAS_A;
        at = pack_word(at, instr->a);
    }
    if (instr->b) {
        header |= HAS_B;
        at = pack_word(at, instr->b);
    }
    if (instr->count) {
        header |= HAS_LIST;
        at = pack_word(at, instr->count);
        for (uint32_t i = 0; i < instr->count; i++)
            at = pack_word(at, instr->list[i]);
    }
    start[0] = (uint8_t)header;
    start[1] = (uint8_t)(header >> 8);
    packed->size += (size_t)(at - start);
}

static size_t block_size(const StoredBody *stored)
{
    return sizeof *stored + stored->use_count * sizeof *stored->uses + stored->packed.size;
}

static StoredBody *copy_into(void *block, const StoredBody *stored)
{
    StoredBody *copy = block;
    *copy = *stored;
    copy->uses = (CountedUse *)(copy + 1);
    if (stored->use_count)
        memcpy(copy->uses, stored->uses, stored->use_count * sizeof *stored->uses);
    copy->packed.data =
        memcpy(copy->uses + copy->use_count, stored->packed.data, stored->packed.size);
    return copy;
}

StoredBody *stored_copy(Arena *arena, const StoredBody *stored)
{
    return copy_into(arena_alloc(arena, 1, block_size(stored)), stored);
}

void body_store(const Body *f, Arena *scratch)
{
    StoredBody stored = {
        .node_count = node_count(f), .local_count = f->locals.count, .size = f->size};
    Packer packer = {.packed = {.arena = scratch}};
    Buffer *packed = &packer.packed;
    buffer_reserve(packed, (size_t)node_count(f) * 5);

    put_uleb(packed, f->param_count);
    VEC_FOR (LocalData, local, f->locals) {
        Type type = local->type;
        if (local->gets + local->sets > 0 && type_is_ref(type))
            visit_type_uses(&type, count_use, &packer);
        put_uleb(packed, type);
        pack_name(packed, local->name);
    }
    put_uleb(packed, f->labels.count);
    VEC_FOR (LabelData, label, f->labels)
        pack_name(packed, label->name);

    for (Node n = 0; n < node_count(f); n++) {
        Instr instr = instr_of(f, n);
        Type type = type_of(f, n);
        const OpInfo *info = op_info(instr.op);
        pack_node(packed, &instr, type, child_count(f, n));
        if (f->module->tracks_origins)
            put_uleb(packed, f->origins.items[n]);
        if (type_id_in(type) != NO_TYPE_ID && n != f->root)
            visit_type_uses(&type, count_use, &packer);
        if (info->immediate == IMM_LOCAL || op_is_number_const(instr.op))
            continue;
        if (info->immediate != IMM_NONE && info->immediate != IMM_LABEL)
            visit_instr_uses(&instr, count_use, &packer);
        if (info->effects & ~stored.effects && info->immediate != IMM_FUNC)
            stored.effects |= own_effects(f, n);
    }
    stored.effects &= FX_CALL & effects_of(f, f->root);
    stored.uses = packer.uses.items;
    stored.use_count = packer.uses.count;
    stored.packed = buffer_bytes(packed);

    Function *function = function_at(f->module, f->id);
    StoredBody *kept = copy_into(heap_alloc(scratch->context, block_size(&stored)), &stored);
    free(function->stored);
    function->stored = kept;
}

static inline uint32_t unpack_word(const uint8_t **at)
{
    uint32_t word = *(*at)++;
    if (LIKELY(word < 0x80))
        return word;
    word &= 0x7f;
    for (uint32_t shift = 7;; shift += 7) {
        uint32_t byte = *(*at)++;
        word |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return word;
    }
}

static Origin unpack_origin(const uint8_t **at)
{
    Origin origin = 0;
    for (uint32_t shift = 0;; shift += 7) {
        Origin byte = *(*at)++;
        origin |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return origin;
    }
}

static const Bytes *unpack_name(const uint8_t **at)
{
    const Bytes *name = NULL;
    if (*(*at)++) {
        memcpy((void *)&name, *at, sizeof(const Bytes *));
        *at += sizeof(const Bytes *);
    }
    return name;
}

static void unpack_nodes(Body *f, const uint8_t *at, uint32_t count)
{
    Assembly assembly = {.body = f, .scratch = f->arena};
    Words list = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t header = at[0] | at[1] << 8;
        at += 2;
        Instr instr = {.op = header % (1 << OP_BITS)};
        uint32_t children = header >> OP_BITS & MANY_CHILDREN;
        children = children == MANY_CHILDREN ? unpack_word(&at) : children;
        Type type = header & HAS_TYPE ? unpack_word(&at) : op_info(instr.op)->result;
        instr.a = header & HAS_A ? unpack_word(&at) : 0;
        instr.b = header & HAS_B ? unpack_word(&at) : 0;
        if (header & HAS_LIST) {
            instr.count = unpack_word(&at);
            VEC_RESERVE(f->arena, list, instr.count);
            instr.list = list.items;
            for (uint32_t word = 0; word < instr.count; word++)
                instr.list[word] = unpack_word(&at);
        }
        f->root = assemble(&assembly, &instr, type, children)->node;
        if (f->module->tracks_origins)
            f->origins.items[f->root] = unpack_origin(&at);
    }
}

Body *body_open_stored(Arena *arena, const Module *module, FuncId id, const StoredBody *stored)
{
    Body *f = NEW(arena, Body);
    *f = (Body){.arena = arena, .module = module, .id = id, .size = stored->size};
    const uint8_t *at = stored->packed.data;
    f->param_count = unpack_word(&at);
    VEC_RESERVE(arena, f->locals, stored->local_count);
    for (uint32_t i = 0; i < stored->local_count; i++) {
        Type type = unpack_word(&at);
        f->locals.items[f->locals.count++] =
            (LocalData){.type = type, .checked = type, .name = unpack_name(&at)};
    }
    for (uint32_t left = unpack_word(&at); left > 0; left--)
        VEC_PUSH(arena, f->labels, (LabelData){.owner = NO_NODE, .name = unpack_name(&at)});

    /* Room for a pass to build in, so that the first new node does not move them all. */
    VEC_RESERVE(arena, f->nodes, (size_t)stored->node_count + stored->node_count / 2);
    unpack_nodes(f, at, stored->node_count);
    node_at(f, f->root)->type = result_type(&module->types, function_at(module, id)->type);
    return f;
}

Body *body_open(Arena *arena, const Module *module, FuncId id)
{
    const StoredBody *stored = function_at(module, id)->stored;
    return stored ? body_open_stored(arena, module, id, stored) : body_new(arena, module, id);
}
