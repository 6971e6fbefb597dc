#include "support/hash.h"

#include <xxhash.h>

enum { SMALLEST_TABLE = 16 };

uint64_t hash_bytes(const void *data, size_t size)
{
    return XXH3_64bits(data, size);
}

static void place(HashTable *table, HashSlot slot)
{
    uint32_t mask = table->capacity - 1;
    uint32_t position = slot.hash & mask;
    while (table->slots[position].hash)
        position = (position + 1) & mask;
    table->slots[position] = slot;
}

void hash_reserve(Arena *arena, HashTable *table, uint32_t count)
{
    if (count <= table->capacity / 2)
        return;
    if (count > NO_ID / 2)
        fail(arena->context, FAIL_MEMORY, "out of memory: a table has over 2^30 entries");
    HashTable old = *table;
    uint32_t capacity = MAX(old.capacity, SMALLEST_TABLE);
    while (capacity / 2 < count)
        capacity *= 2;
    table->slots = NEW_ARRAY(arena, HashSlot, capacity);
    table->capacity = capacity;
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].hash)
            place(table, old.slots[i]);
}

void hash_insert(Arena *arena, HashTable *table, uint64_t hash, uint32_t value)
{
    hash_reserve(arena, table, table->count + 1);
    place(table, (HashSlot){hash_probe(table, hash).hash, value});
    table->count++;
}

static uint32_t *find_int(const IntMap *map, uint64_t key)
{
    for (HashProbe probe = hash_probe(&map->table, hash_mix(0, key)); hash_next(&probe);)
        if (map->entries.items[probe.value].key == key)
            return &map->entries.items[probe.value].value;
    return NULL;
}

uint32_t int_map_get(const IntMap *map, uint64_t key)
{
    const uint32_t *value = find_int(map, key);
    return value ? *value : NO_ID;
}

uint32_t *int_map_at(Arena *arena, IntMap *map, uint64_t key)
{
    uint32_t *value = find_int(map, key);
    if (value)
        return value;
    VEC_PUSH(arena, map->entries, (IntEntry){key, NO_ID});
    hash_insert(arena, &map->table, hash_mix(0, key), map->entries.count - 1);
    return &VEC_LAST(map->entries).value;
}

static uint32_t *find_name(const NameMap *map, Bytes key, uint64_t hash)
{
    for (HashProbe probe = hash_probe(&map->table, hash); hash_next(&probe);)
        if (bytes_equal(map->entries.items[probe.value].key, key))
            return &map->entries.items[probe.value].value;
    return NULL;
}

uint32_t name_map_get(const NameMap *map, Bytes key)
{
    const uint32_t *value = find_name(map, key, hash_bytes(key.data, key.size));
    return value ? *value : NO_ID;
}

uint32_t *name_map_at(Arena *arena, NameMap *map, Bytes key)
{
    uint64_t hash = hash_bytes(key.data, key.size);
    uint32_t *value = find_name(map, key, hash);
    if (value)
        return value;
    VEC_PUSH(arena, map->entries, (NameEntry){key, NO_ID});
    hash_insert(arena, &map->table, hash, map->entries.count - 1);
    return &VEC_LAST(map->entries).value;
}
