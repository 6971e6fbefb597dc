/* Sets of small integers, one bit each, with a size fixed at creation. */
#ifndef WOPT_SUPPORT_BITSET_H
#define WOPT_SUPPORT_BITSET_H

#include "support/arena.h"

typedef struct Bitset {
    uint64_t *words;
    uint32_t word_count;
} Bitset;

static inline Bitset bitset_new(Arena *arena, uint32_t size)
{
    uint32_t word_count = size / 64 + (size % 64 != 0);
    return (Bitset){NEW_ARRAY(arena, uint64_t, word_count), word_count};
}

static inline bool bitset_has(const Bitset *set, uint32_t member)
{
    return set->words[member / 64] >> (member % 64) & 1;
}

static inline void bitset_add(Bitset *set, uint32_t member)
{
    set->words[member / 64] |= UINT64_C(1) << (member % 64);
}

static inline void bitset_remove(Bitset *set, uint32_t member)
{
    set->words[member / 64] &= ~(UINT64_C(1) << (member % 64));
}

/* Adds a member, and says whether it is new. */
static inline bool bitset_insert(Bitset *set, uint32_t member)
{
    bool is_new = !bitset_has(set, member);
    bitset_add(set, member);
    return is_new;
}

/* The smallest member that is at least `from`, or NO_ID. */
static inline uint32_t bitset_next(const Bitset *set, uint32_t from)
{
    uint64_t mask = ~UINT64_C(0) << (from % 64);
    for (uint32_t i = from / 64; i < set->word_count; i++, mask = ~UINT64_C(0))
        if (set->words[i] & mask)
            return i * 64 + (uint32_t)__builtin_ctzll(set->words[i] & mask);
    return NO_ID;
}

#define FOR_BITS(member, set)                                                                      \
    for (uint32_t member = bitset_next(set, 0); (member) != NO_ID;                                 \
         (member) = bitset_next(set, (member) + 1))

#endif
