/* Packs live ranges into as few slots as first fit can, for `coalesce-locals`. */
#ifndef WOPT_PASSES_LOCALS_SLOTS_H
#define WOPT_PASSES_LOCALS_SLOTS_H

#include "analysis/liveness.h"

typedef struct Slot {
    Type type;
    uint32_t accesses;
    LiveRange ahead; /* the spans that are not over yet, the earliest last */
} Slot;

typedef struct SlotsOfType SlotsOfType;

/* Starts out as `(Slots){.arena = arena}`. */
typedef struct Slots {
    Arena *arena;
    VEC(Slot) all;
    IntMap positions; /* by type, in `by_type` */
    VEC(SlotsOfType) by_type;
    LiveRange merging;
} Slots;

/* Each returns the slot's number. Ranges must come in the order of their start. */
uint32_t open_slot(Slots *slots, Type type, const LiveRange *range);
uint32_t find_slot(Slots *slots, Type type, const LiveRange *range);

#endif
