/* Disjoint sets of small integers (union-find). Each set is known by its smallest member. */
#ifndef WOPT_SUPPORT_PARTITION_H
#define WOPT_SUPPORT_PARTITION_H

#include "support/arena.h"

typedef struct Partition {
    uint32_t *parents;
} Partition;

static inline Partition partition_new(Arena *arena, uint32_t size)
{
    uint32_t *parents = NEW_UNSET(arena, uint32_t, size);
    for (uint32_t member = 0; member < size; member++)
        parents[member] = member;
    return (Partition){parents};
}

static inline uint32_t partition_find(Partition partition, uint32_t member)
{
    uint32_t *parents = partition.parents;
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

static inline void partition_join(Partition partition, uint32_t a, uint32_t b)
{
    a = partition_find(partition, a);
    b = partition_find(partition, b);
    partition.parents[MAX(a, b)] = MIN(a, b);
}

#endif
