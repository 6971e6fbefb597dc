/* Sorting by an integer key. It is stable, so equal keys never make the output vary. */
#ifndef WOPT_SUPPORT_SORT_H
#define WOPT_SUPPORT_SORT_H

#include "support/arena.h"

typedef struct Keyed {
    uint64_t key;
    uint32_t value;
} Keyed;

/* Smallest key first; use `~key` for the reverse. */
void sort_keyed(Arena *scratch, Keyed *items, uint32_t count);

#endif
