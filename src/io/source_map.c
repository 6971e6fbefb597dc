#include "io/source_map.h"

#include "support/sort.h"

#include <cJSON.h>
#include <errno.h>

/* A number is base 64, low digits first: five bits of value in each digit, and one that says more
 * follow. Its lowest bit is its sign. Each field counts from the same field of the last segment. */
static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
enum { DIGIT_BITS = 5, MORE_DIGITS = 1 << DIGIT_BITS, MOST_DIGITS = 7 };

static _Noreturn void bad_map(Context *context, const char *problem)
{
    fail(context, FAIL_MALFORMED, "the source map %s", problem);
}

static int64_t take_number(Context *context, const char **at)
{
    int64_t bits = 0;
    for (uint32_t i = 0; i < MOST_DIGITS; i++) {
        const char *digit = **at ? strchr(digits, *(*at)++) : NULL;
        if (!digit)
            break;
        bits |= (int64_t)((digit - digits) % MORE_DIGITS) << DIGIT_BITS * i;
        if (digit - digits < MORE_DIGITS)
            return bits & 1 ? -(bits >> 1) : bits >> 1;
    }
    bad_map(context, "has a malformed number in its mappings");
}

/* Turns the last segment into the next. */
static void take_segment(Context *context, const char **at, Mapping *mapping)
{
    uint32_t count = 0;
    for (; count < MAP_FIELD_COUNT && !strchr(",;", **at); count++) {
        int64_t value = mapping->fields[count] + take_number(context, at);
        if (value < 0 || value > UINT32_MAX)
            bad_map(context, "has a position out of range in its mappings");
        mapping->fields[count] = (uint32_t)value;
    }
    if ((count != 1 && count < MAP_NAME) || !strchr(",;", **at))
        bad_map(context, "has a segment whose number of fields is not 1, 4 or 5");
    mapping->field_count = count;
}

/* Segments may come in any order, but almost never do. */
static void sort_mappings(Arena *arena, SourceMap *map)
{
    uint32_t count = map->mappings.count;
    const Mapping *unsorted = NEW_COPY(arena, Mapping, map->mappings.items, count);
    Keyed *order = NEW_UNSET(arena, Keyed, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (Keyed){unsorted[i].fields[MAP_OFFSET], i};
    sort_keyed(arena, order, count);
    for (uint32_t i = 0; i < count; i++)
        map->mappings.items[i] = unsorted[order[i].value];
}

static void read_mappings(Arena *arena, SourceMap *map, const char *at)
{
    Mapping mapping = {.field_count = 1};
    VEC_PUSH(arena, map->mappings, mapping);
    bool is_sorted = true;
    for (at += strspn(at, ","); *at && *at != ';'; at += strspn(at, ",")) {
        take_segment(arena->context, &at, &mapping);
        is_sorted &= mapping.fields[MAP_OFFSET] >= VEC_LAST(map->mappings).fields[MAP_OFFSET];
        VEC_PUSH(arena, map->mappings, mapping);
    }
    if (at[strspn(at, ";")])
        bad_map(arena->context, "has several lines, so it is not the map of a module");
    if (!is_sorted)
        sort_mappings(arena, map);
}

typedef struct Json {
    cJSON *root;
    char *printed;
} Json;

static void release_json(void *argument)
{
    Json *json = argument;
    cJSON_Delete(json->root);
    cJSON_free(json->printed);
}

static const char *print_json(Arena *arena, Json *json, const cJSON *value)
{
    cJSON_free(json->printed);
    json->printed = cJSON_PrintUnformatted(value);
    if (!json->printed)
        fail(arena->context, FAIL_MEMORY, "out of memory");
    return NEW_COPY(arena, char, json->printed, strlen(json->printed) + 1);
}

/* For a key that is written anew. A second one would be copied to the output, stale. */
static void remove_key(Context *context, cJSON *object, const char *key)
{
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    if (cJSON_GetObjectItemCaseSensitive(object, key))
        fail(context, FAIL_MALFORMED, "the source map has the key \"%s\" twice", key);
}

static void read_json(Arena *arena, SourceMap *map, Bytes text)
{
    Context *context = arena->context;
    Arena *scratch = arena_new(context);
    Json *json = NEW(scratch, Json);
    arena_defer(scratch, release_json, json);

    /* cJSON gives null both for bad syntax and for a failed allocation. */
    errno = 0;
    const char *start = (const char *)text.data;
    const char *stop = start;
    json->root = cJSON_ParseWithLengthOpts(start, text.size, &stop, false);
    if (!json->root && errno == ENOMEM)
        fail(context, FAIL_MEMORY, "out of memory");
    if (!json->root)
        fail(context, FAIL_MALFORMED, "the source map is not valid JSON, near byte %td",
             stop - start);
    if (!cJSON_IsObject(json->root))
        bad_map(context, "is not a JSON object");
    const char *mappings =
        cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(json->root, "mappings"));
    if (!mappings)
        bad_map(context, "has no \"mappings\" string");
    read_mappings(arena, map, mappings);

    const cJSON *debug_id = cJSON_GetObjectItemCaseSensitive(json->root, "debugId");
    map->debug_id = debug_id ? print_json(arena, json, debug_id) : NULL;
    remove_key(context, json->root, "debugId");
    remove_key(context, json->root, "mappings");
    map->other_keys = print_json(arena, json, json->root);
    arena_free(scratch);
}

const SourceMap *read_source_map(Module *module, Bytes json)
{
    SourceMap *map = NEW(module->arena, SourceMap);
    read_json(module->arena, map, json);
    VEC_FOR (Function, function, module->functions) {
        uint32_t start = function->item.imported ? 0 : input_offset(module, function->source);
        VEC_PUSH(module->arena, map->function_starts, find_mapping(map, start, UNMAPPED));
    }
    module->tracks_origins = true;
    return map;
}

uint32_t find_mapping(const SourceMap *map, uint32_t offset, uint32_t guess)
{
    const Mapping *all = map->mappings.items;
    uint32_t low = 0;
    uint32_t high = map->mappings.count;
    if (all[guess].fields[MAP_OFFSET] <= offset) {
        low = guess;
        if (guess + 1 < high && all[guess + 1].fields[MAP_OFFSET] > offset)
            return guess;
    }
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(all[middle].fields[MAP_OFFSET] <= offset ? &low : &high) = middle;
    }
    return low;
}

bool is_same_place(const SourceMap *map, uint32_t a, uint32_t b)
{
    const Mapping *first = &map->mappings.items[a];
    const Mapping *second = &map->mappings.items[b];
    size_t size = (first->field_count - MAP_SOURCE) * sizeof(uint32_t);
    return first->field_count == second->field_count
           && memcmp(first->fields + MAP_SOURCE, second->fields + MAP_SOURCE, size) == 0;
}

MapWriter map_writer_begin(Arena *arena, const SourceMap *map, Bytes new_build_id)
{
    MapWriter writer = {.map = map, .json.arena = arena};
    put_text(&writer.json, map->other_keys);
    writer.json.size--; /* reopens the object */
    if (writer.json.size > 1)
        put_byte(&writer.json, ',');
    if (map->debug_id && new_build_id.size) {
        put_text(&writer.json, "\"debugId\":\"");
        for (size_t i = 0; i < new_build_id.size; i++)
            put_format(&writer.json, "%02x", new_build_id.data[i]);
        put_text(&writer.json, "\",");
    } else if (map->debug_id) {
        put_format(&writer.json, "\"debugId\":%s,", map->debug_id);
    }
    put_text(&writer.json, "\"mappings\":\"");
    return writer;
}

static void put_number(Buffer *out, int64_t value)
{
    uint64_t bits = value < 0 ? (uint64_t)-value << 1 | 1 : (uint64_t)value << 1;
    for (; bits >= MORE_DIGITS; bits >>= DIGIT_BITS)
        put_byte(out, (uint8_t)digits[MORE_DIGITS + bits % MORE_DIGITS]);
    put_byte(out, (uint8_t)digits[bits]);
}

void map_writer_add(MapWriter *writer, size_t offset, uint32_t mapping)
{
    Mapping next = writer->map->mappings.items[mapping];
    Mapping *last = &writer->last;
    if (next.field_count == 1 && last->field_count <= 1)
        return;
    if (last->field_count)
        put_byte(&writer->json, ',');
    next.fields[MAP_OFFSET] = (uint32_t)offset;
    for (uint32_t i = 0; i < next.field_count; i++) {
        put_number(&writer->json, (int64_t)next.fields[i] - last->fields[i]);
        last->fields[i] = next.fields[i];
    }
    last->field_count = next.field_count;
}

Bytes map_writer_end(MapWriter *writer)
{
    put_text(&writer->json, "\"}\n");
    return buffer_bytes(&writer->json);
}
