#include "support/sort.h"

enum { SHORT_RUN = 16 }; /* up to here, insertion beats merging */

static void insertion_sort(Keyed *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        Keyed item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* Merges the sorted runs before and after `middle`, with the first one set aside in `spare`. */
static void merge(Keyed *items, size_t middle, size_t count, Keyed *spare)
{
    memcpy(spare, items, middle * sizeof *items);
    for (size_t left = 0, right = middle, out = 0; left < middle; out++)
        items[out] =
            right < count && items[right].key < spare[left].key ? items[right++] : spare[left++];
}

void sort_keyed(Arena *scratch, Keyed *items, uint32_t count)
{
    for (size_t start = 0; start < count; start += SHORT_RUN)
        insertion_sort(items + start, MIN(SHORT_RUN, count - start));
    if (count <= SHORT_RUN)
        return;
    Keyed *spare = NEW_UNSET(scratch, Keyed, count);
    for (size_t run = SHORT_RUN; run < count; run *= 2)
        for (size_t start = 0; start + run < count; start += 2 * run)
            merge(items + start, run, MIN(2 * run, count - start), spare);
}
