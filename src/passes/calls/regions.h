/* A region is a run of statements that could be a function of its own: no branch leaves it, the
 * locals that it reads first are its parameters, and at most one that it sets is read elsewhere.
 * Two regions with the same words do the same, whatever locals they use. */
#ifndef WOPT_PASSES_CALLS_REGIONS_H
#define WOPT_PASSES_CALLS_REGIONS_H

#include "passes/calls/sites.h"

enum { MOST_REGION_NODES = 160, MOST_REGION_LOCALS = 24 };

typedef struct RegionLocal {
    Local local;
    uint32_t gets;
    Node holds_until; /* for one that is set first: the end of the code that this set dominates */
    bool is_param, is_set;
} RegionLocal;

/* It grows by one statement at a time. */
typedef struct Region {
    const Body *body;
    Arena *arena;
    Node *scopes;     /* by node: the sequence that it is in */
    uint8_t *numbers; /* by local: its position in `locals`, plus one */

    Node first, last; /* statements */
    Node start;       /* the lowest id in it */
    uint32_t size;    /* encoded bytes, by estimate */
    Words words;
    RegionLocal locals[MOST_REGION_LOCALS]; /* by first access */
    uint32_t local_count, param_count;
    Local output; /* or NO_LOCAL; `region_close` sets it */
} Region;

/* One for all the regions of a body in normal form, taken one after the other. */
Region region_new(Arena *arena, const Body *f);

/* Each says no where the statement cannot be part of the region, which is then of no more use. */
bool region_start(Region *region, Node statement);
bool region_extend(Region *region);

/* Whether it may end here. If so, one more word, `*ending`, tells it from others with its words. */
bool region_close(Region *region, uint32_t *ending);

#endif
