/* Hashing, and one hash table for every kind of key.
 *
 * The table maps a hash to the 32-bit values filed under it, usually indices into the caller's
 * own array, and leaves comparing keys to the caller:
 *
 *     HashProbe probe = hash_probe(&table, hash);
 *     while (hash_next(&probe))
 *         if (same_key(probe.value, key))
 *             return probe.value;
 *     hash_insert(arena, &table, hash, new_index);
 *
 * `IntMap` and `NameMap` wrap that for the two common keys. All zeros is an empty table. */
#ifndef WOPT_SUPPORT_HASH_H
#define WOPT_SUPPORT_HASH_H

#include "support/vec.h"

uint64_t hash_bytes(const void *data, size_t size);

/* Folds one more word into a running hash. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

typedef struct HashSlot {
    uint32_t hash; /* zero in an empty slot */
    uint32_t value;
} HashSlot;

typedef struct HashTable {
    HashSlot *slots;
    uint32_t count, capacity;
} HashTable;

typedef struct HashProbe {
    const HashTable *table;
    uint32_t hash, position;
    uint32_t value;
} HashProbe;

static inline HashProbe hash_probe(const HashTable *table, uint64_t hash)
{
    uint32_t folded = (uint32_t)hash | UINT32_C(1) << 31;
    return (HashProbe){table, folded, folded, 0};
}

static inline bool hash_next(HashProbe *probe)
{
    const HashTable *table = probe->table;
    while (table->capacity) {
        HashSlot slot = table->slots[probe->position++ & (table->capacity - 1)];
        probe->value = slot.value;
        if (slot.hash == probe->hash || slot.hash == 0)
            return slot.hash != 0;
    }
    return false;
}

/* Makes room for `count` entries in all, so that inserting them does not rehash. */
void hash_reserve(Arena *arena, HashTable *table, uint32_t count);
void hash_insert(Arena *arena, HashTable *table, uint64_t hash, uint32_t value);

/* In both maps, the entries stay in the order of their first insertion. A lookup gives NO_ID for
 * a missing key, and `_at` adds a missing key with NO_ID; its result lasts until the next `_at`. */
typedef struct IntEntry {
    uint64_t key;
    uint32_t value;
} IntEntry;

typedef struct IntMap {
    HashTable table;
    VEC(IntEntry) entries;
} IntMap;

uint32_t int_map_get(const IntMap *map, uint64_t key);
uint32_t *int_map_at(Arena *arena, IntMap *map, uint64_t key);

typedef struct NameEntry {
    Bytes key; /* borrowed */
    uint32_t value;
} NameEntry;

typedef struct NameMap {
    HashTable table;
    VEC(NameEntry) entries;
} NameMap;

uint32_t name_map_get(const NameMap *map, Bytes key);
uint32_t *name_map_at(Arena *arena, NameMap *map, Bytes key);

#endif
