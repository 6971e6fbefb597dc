/* The gets and sets of each local, in evaluation order, for a body in normal form. */
#ifndef WOPT_ANALYSIS_ACCESSES_H
#define WOPT_ANALYSIS_ACCESSES_H

#include "analysis/cfg.h"

typedef struct NodeList {
    Node *nodes;
    uint32_t count;
} NodeList;

typedef struct LocalAccesses {
    NodeList gets, sets;
} LocalAccesses;

/* Of all locals in one list. A loop over it has no hard-to-predict test of each node. */
NodeList find_accesses(Arena *arena, const Body *f);

/* By local. */
LocalAccesses *list_accesses(Arena *arena, const Body *f);

/* How many of a sorted list come before `n`. */
static inline uint32_t count_before(NodeList list, Node n)
{
    uint32_t low = 0;
    for (uint32_t high = list.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (list.nodes[middle] < n)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Where `from` dominates `to`: whether one of a sorted list may run between the two. With the sets
 * of a local, no means that the local still holds at `to` what it held after `from`. */
static inline bool may_intervene(const Cfg *cfg, NodeList list, Node from, Node to)
{
    uint32_t next = count_before(list, from + 1);
    return next < list.count && list.nodes[next] < end_of_paths(cfg, from, to);
}

#endif
