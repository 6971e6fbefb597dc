/* Which members of a family are to share one body. Each blank in which they differ costs every one
 * of them an argument, so a family may do best as several clusters. */
#ifndef WOPT_PASSES_CALLS_CLUSTERS_H
#define WOPT_PASSES_CALLS_CLUSTERS_H

#include "passes/calls/likeness.h"

enum { MOST_COLUMNS = 20, NO_COLUMN = UINT8_MAX };

/* A column is the blanks that differ between members, and are equal within each. */
typedef struct Cluster {
    FuncIds members;
    uint8_t *columns;              /* by blank; NO_COLUMN where all members agree */
    uint32_t firsts[MOST_COLUMNS]; /* by column: its first blank */
    uint32_t column_count;
    uint32_t weight; /* how many times a new argument would be written */
} Cluster;

typedef VEC(Cluster) Clusters;

/* The clusters that save bytes. Families are worked on in parallel, each in linear time. */
Clusters find_clusters(ModuleRun *run, const Families *families);

/* The different callees in a column of calls, by first appearance. If `positions` is not null, it
 * gets the position of each member's. */
FuncIds callees_in_column(Arena *arena, const Families *families, const Cluster *cluster,
                          uint32_t column, uint32_t *positions);

#endif
