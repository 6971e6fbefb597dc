/* What is around each node of a body: the handler that covers it, and how often it seems to run. */
#ifndef WOPT_PASSES_CALLS_PLACES_H
#define WOPT_PASSES_CALLS_PLACES_H

#include "ir/body.h"

typedef struct Place {
    Label handler;      /* of the innermost try that covers it */
    Node loop;          /* the innermost, or NO_NODE */
    uint8_t loops;      /* how many it is in; the counts stop at two */
    uint8_t conditions; /* the arms and blocks that it is in, within `loop` */
    bool has_loop;      /* for a loop: whether another is in it */
} Place;

/* By node, for a body in normal form. */
Place *find_places(Arena *arena, const Body *f);

/* A kernel is what nearly every turn runs of an innermost loop that is itself in a loop. One
 * condition is allowed, since it is often the loop's own. */
static inline bool is_in_kernel(const Place *places, Node n)
{
    return places[n].loops > 1 && places[n].conditions <= 1 && !places[places[n].loop].has_loop;
}

/* A quick test that any body with a kernel passes. */
bool has_two_loops(const Body *f);

#endif
