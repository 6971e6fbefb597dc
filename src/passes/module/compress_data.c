/* compress-data: leave short runs of zeros out of the data, and have the start function spread the
 * rest to where it belongs.
 *
 * Cutting a segment costs some eight bytes, which most runs of zeros in tables of pointers and
 * numbers do not earn back. Here a run costs one: each region of the data becomes a stream of
 * tokens, each followed by the bytes that it copies.
 *
 *     token    n in the high four bits, z in the low four
 *     z = 0    copy 16 n bytes        z = 1    skip 16 n bytes        else    copy n, then skip z
 *
 * The stream lies over the end of its region, and is cleared as it is read. That takes a memory
 * that starts as zeros and segments that cannot trap, for then nothing runs before the start
 * function and nobody sees the stream. It costs a few nanoseconds a byte at each instantiation. */
#include "passes/module/image.h"
#include "passes/plan.h"
#include "validate/limits.h"

enum { COUNT_STREAMS, COUNT_SAVED };

enum { LEAST_SKIP = 2, MOST_IN_FIELD = 15, LONG_UNIT = 16, FIELD_BITS = 4 };
enum { LONG_COPY = 0, LONG_SKIP = 1 };

/* A gap this long ends a region. Its tokens would take about as much as a segment's header. */
enum { REGION_GAP = 2048 };

enum { DECODER_SIZE = 120, CALL_SIZE = 20 };

/* Some hosts of small programs refuse a start function, so a module gets its first only for this
 * much. The tokens compress no better than the zeros did, so for the download's sake they only take
 * the place of a great many segments. */
enum { LEAST_SAVING_FOR_START = 2048, LEAST_SEGMENTS_FOR_DOWNLOAD = 4096 };

/* A segment to be: a stream, or else data as it is. */
typedef struct Piece {
    uint64_t address;
    Bytes bytes;
    bool is_stream;
    uint64_t destination; /* of a stream */
} Piece;

typedef struct Unpacking {
    Arena *arena;
    const Image *image;
    VEC(Piece) pieces;
    uint64_t saving;
    FuncId decoder, start;
} Unpacking;

typedef struct Encoder {
    Buffer stream;
    uint64_t covered; /* bytes of the region that the stream so far stands for */
    uint64_t lead;
} Encoder;

static void put_token(Encoder *e, size_t n, size_t z, Bytes copied, size_t skipped)
{
    put_byte(&e->stream, (uint8_t)(n << FIELD_BITS | z));
    put_bytes(&e->stream, copied);
    e->covered += copied.size;
    /* No byte may be written past the one that is being read. */
    if (e->covered > e->stream.size)
        e->lead = MAX(e->lead, e->covered - e->stream.size);
    e->covered += skipped;
}

static void put_run(Encoder *e, Bytes bytes, size_t zeros)
{
    while (bytes.size > MOST_IN_FIELD) {
        size_t n = MIN(bytes.size / LONG_UNIT, MOST_IN_FIELD);
        put_token(e, n, LONG_COPY, (Bytes){bytes.data, n * LONG_UNIT}, 0);
        bytes = (Bytes){bytes.data + n * LONG_UNIT, bytes.size - n * LONG_UNIT};
    }
    /* No token skips fewer than two, so such a remainder is added to a unit that is cut in half. */
    size_t rest = zeros % LONG_UNIT < LEAST_SKIP ? LONG_UNIT / 2 + zeros % LONG_UNIT : 0;
    size_t z = rest ? LONG_UNIT / 2 : zeros % LONG_UNIT;
    put_token(e, bytes.size, z, bytes, z);
    if (rest)
        put_token(e, 0, rest, (Bytes){0}, rest);
    for (zeros -= z + rest; zeros > 0;) {
        size_t n = MIN(zeros / LONG_UNIT, MOST_IN_FIELD);
        put_token(e, n, LONG_SKIP, (Bytes){0}, n * LONG_UNIT);
        zeros -= n * LONG_UNIT;
    }
}

static void keep_region(Unpacking *u, Run region)
{
    const Span *last = span_at(u->image->spans, region.end - 1);
    for (const Span *span = span_at(u->image->spans, region.start); span <= last; span++) {
        Run part = {MAX(span->start, region.start), MIN(span->end, region.end)};
        VEC_PUSH(u->arena, u->pieces,
                 (Piece){.address = part.start, .bytes = image_bytes(u->arena, u->image, part)});
    }
}

/* `room` is the first address that the stream may not reach. */
static void encode_region(Unpacking *u, const Run *runs, uint32_t count, uint64_t room)
{
    Encoder e = {.stream = {.arena = u->arena}};
    uint64_t plain_size = 0;
    for (uint32_t i = 0; i < count; i++) {
        Bytes bytes = image_bytes(u->arena, u->image, runs[i]);
        uint64_t gap = i + 1 < count ? runs[i + 1].start - runs[i].end : LEAST_SKIP;
        put_run(&e, bytes, gap);
        plain_size += bytes.size + MIN(gap, segment_header_size(u->image, runs[i].end, 0));
    }
    uint64_t address = runs[0].start + e.lead;
    if (e.stream.size + CALL_SIZE >= plain_size || address + e.stream.size > room) {
        keep_region(u, (Run){runs[0].start, runs[count - 1].end});
        return;
    }
    VEC_PUSH(u->arena, u->pieces, (Piece){address, buffer_bytes(&e.stream), true, runs[0].start});
    u->saving += plain_size - e.stream.size - CALL_SIZE;
}

static void encode_regions(Unpacking *u, uint64_t memory_size)
{
    Runs runs = find_runs(u->arena, u->image, LEAST_SKIP);
    for (uint32_t first = 0, end = 1; first < runs.count; end++) {
        bool is_last = end == runs.count;
        if (!is_last && runs.items[end].start - runs.items[end - 1].end < REGION_GAP)
            continue;
        encode_region(u, runs.items + first, end - first,
                      is_last ? memory_size : runs.items[end].start);
        first = end;
    }
}

static Node with_constant(Body *f, Op op, Local local, uint32_t constant)
{
    return new_binary(f, op, new_get(f, local), new_i32(f, constant));
}

static Node with_local(Body *f, Op op, Local left, Local right)
{
    return new_binary(f, op, new_get(f, left), new_get(f, right));
}

/* Each turn of its loop reads one byte: a token if no bytes are left to copy. */
static void build_decoder(Body *f, MemoryId memory)
{
    MemArg arg = {.memory = memory};
    Local to = 0;
    Local from = 1;
    Local end = 2;
    Local byte = new_local(f, TYPE_I32);
    Local n = new_local(f, TYPE_I32);
    Local z = new_local(f, TYPE_I32);
    Label again = new_label(f);
    Node loop = new_loop(f, TYPE_VOID, again);
    append(f, f->root, loop);
    append(f, loop, new_set(f, byte, new_access(f, I32_LOAD8_U, arg, new_get(f, from), NO_NODE)));
    append(f, loop, new_access(f, I32_STORE8, arg, new_get(f, from), new_i32(f, 0)));

    Node copy = new_seq(f, TYPE_VOID);
    append(f, copy, new_access(f, I32_STORE8, arg, new_get(f, to), new_get(f, byte)));
    append(f, copy, new_set(f, to, with_constant(f, I32_ADD, to, 1)));
    append(f, copy, new_set(f, n, with_constant(f, I32_SUB, n, 1)));

    Node long_token = new_seq(f, TYPE_VOID);
    append(f, long_token, new_set(f, n, with_local(f, I32_SUB, byte, z)));
    append(f, long_token, new_set(f, z, with_local(f, I32_MUL, n, z)));
    append(f, long_token, new_set(f, n, with_local(f, I32_SUB, n, z)));

    Node token = new_seq(f, TYPE_VOID);
    append(f, token, new_set(f, to, with_local(f, I32_ADD, to, z)));
    append(f, token, new_set(f, n, with_constant(f, I32_SHR_U, byte, FIELD_BITS)));
    append(f, token, new_set(f, z, with_constant(f, I32_AND, byte, MOST_IN_FIELD)));
    Node is_long = with_constant(f, I32_LT_U, z, LEAST_SKIP);
    append(f, token, new_if(f, TYPE_VOID, is_long, long_token, NO_NODE));

    append(f, loop, new_if(f, TYPE_VOID, new_get(f, n), copy, token));
    Node next = new_tee(f, from, with_constant(f, I32_ADD, from, 1));
    Node has_more = new_binary(f, I32_NE, next, new_get(f, end));
    append(f, loop, new_br_if(f, again, NO_NODE, has_more));
}

static void build_start(Body *f, const Unpacking *unpacking)
{
    VEC_FOR (const Piece, piece, unpacking->pieces) {
        if (!piece->is_stream)
            continue;
        Node call = new_call(f, unpacking->decoder, NULL, 0);
        append(f, call, new_scalar(f, TYPE_I32, piece->destination));
        append(f, call, new_scalar(f, TYPE_I32, piece->address));
        append(f, call, new_scalar(f, TYPE_I32, piece->address + piece->bytes.size));
        append(f, f->root, call);
    }
    if (f->module->start != NO_FUNC)
        append(f, f->root, new_call(f, f->module->start, NULL, 0));
}

static bool build_function(FuncRun *run)
{
    const Unpacking *unpacking = run->shared;
    if (run->body->id == unpacking->decoder)
        build_decoder(run->body, unpacking->image->memory);
    else
        build_start(run->body, unpacking);
    return true;
}

static void add_unpacking(ModuleRun *run, Unpacking *unpacking)
{
    static const Type params[] = {TYPE_I32, TYPE_I32, TYPE_I32};
    Module *module = run->module;
    TypeList none = {0};
    TypeId type = types_add_signature(&module->types, (TypeList){params, COUNT_OF(params)}, none);
    unpacking->decoder = add_function(module, type, bytes_of("wopt.unpack_data"));
    type = types_add_signature(&module->types, none, none);
    unpacking->start = add_function(module, type, bytes_of("wopt.start"));
    edit_bodies(run, (FuncId[]){unpacking->decoder, unpacking->start}, 2, build_function,
                unpacking);
    module->start = unpacking->start;
}

static bool compress_image(ModuleRun *run, const Image *image)
{
    Module *module = run->module;
    const Memory *memory = &module->memories.items[image->memory];
    if (!image->starts_as_zeros || memory->is_shared || memory->limits.address != TYPE_I32
        || (run->goal.shrink == 1 && image->segments.count < LEAST_SEGMENTS_FOR_DOWNLOAD))
        return false;
    Unpacking unpacking = {.arena = run->arena, .image = image};
    encode_regions(&unpacking, memory->limits.min << memory->page_shift);
    if (unpacking.saving <= (module->start == NO_FUNC ? LEAST_SAVING_FOR_START : DECODER_SIZE))
        return false;
    uint32_t others = items_in_order(run->arena, module, SPACE_DATA).count - image->segments.count;
    if (others + unpacking.pieces.count > ENGINE_DATA_SEGMENTS)
        return false;

    DataId first_new = module->datas.count;
    VEC_FOR (Piece, piece, unpacking.pieces) {
        Bytes bytes = piece->bytes;
        bytes.data = NEW_COPY(module->arena, uint8_t, bytes.data, bytes.size);
        add_segment(module, image, piece->address, bytes);
        run->counters[COUNT_STREAMS] += piece->is_stream;
    }
    replace_segments(run->arena, module, image, first_new);
    add_unpacking(run, &unpacking);
    run->counters[COUNT_SAVED] += unpacking.saving;
    return true;
}

static bool compress_data(ModuleRun *run)
{
    Module *module = run->module;
    if (module->datas.count == 0)
        return false;
    Census census = take_census(run->arena, module);
    Images images = find_images(run->arena, module, &census);
    bool changed = false;
    for (MemoryId id = 0; images.is_complete && id < module->memories.count; id++)
        changed |= compress_image(run, &images.of[id]);
    return changed;
}

const Pass compress_data_pass = {
    .name = "compress-data",
    .summary = "leave runs of zeros out of the data, and unpack it in the start function",
    .run_module = compress_data,
    .counters = {"streams", "bytes_saved"},
};
