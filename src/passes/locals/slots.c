#include "passes/locals/slots.h"

/* So many slots of a type are all tried, lowest first: that covers every index of one byte. Of the
 * rest, a few are tried in rotation. */
enum { SLOTS_TRIED_FIRST = 160, SLOTS_TRIED_IN_ROTATION = 32 };

struct SlotsOfType {
    Words numbers;
    uint32_t rotation;
};

static bool fits(Slot *slot, const LiveRange *range)
{
    LiveRange *ahead = &slot->ahead;
    while (ahead->count && VEC_LAST(*ahead).end <= range->items[0].start)
        ahead->count--;
    for (uint32_t own = ahead->count, other = 0; own > 0 && other < range->count;) {
        if (ahead->items[own - 1].end <= range->items[other].start)
            own--;
        else if (range->items[other].end <= ahead->items[own - 1].start)
            other++;
        else
            return false;
    }
    return true;
}

/* Only the spans that start before the range ends need to move. */
static void occupy(Slots *slots, Slot *slot, const LiveRange *range)
{
    LiveRange *ahead = &slot->ahead;
    LiveRange *merging = &slots->merging;
    for (uint32_t i = 0; i < range->count; i++) {
        while (ahead->count && VEC_LAST(*ahead).start < range->items[i].start)
            extend_range(slots->arena, merging, VEC_POP(*ahead));
        extend_range(slots->arena, merging, range->items[i]);
    }
    while (merging->count)
        VEC_PUSH(slots->arena, *ahead, VEC_POP(*merging));
}

static SlotsOfType *slots_of_type(Slots *slots, Type type)
{
    uint32_t *position = int_map_at(slots->arena, &slots->positions, type);
    if (*position == NO_ID) {
        *position = slots->by_type.count;
        VEC_PUSH(slots->arena, slots->by_type, (SlotsOfType){0});
    }
    return &slots->by_type.items[*position];
}

uint32_t open_slot(Slots *slots, Type type, const LiveRange *range)
{
    SlotsOfType *group = slots_of_type(slots, type);
    VEC_PUSH(slots->arena, group->numbers, slots->all.count);
    VEC_PUSH(slots->arena, slots->all, (Slot){.type = type});
    occupy(slots, &VEC_LAST(slots->all), range);
    return slots->all.count - 1;
}

uint32_t find_slot(Slots *slots, Type type, const LiveRange *range)
{
    SlotsOfType *group = slots_of_type(slots, type);
    uint32_t count = group->numbers.count;
    for (uint32_t tried = 0; tried < MIN(count, SLOTS_TRIED_FIRST + SLOTS_TRIED_IN_ROTATION);
         tried++) {
        uint32_t position = tried;
        if (tried >= SLOTS_TRIED_FIRST)
            position = SLOTS_TRIED_FIRST + group->rotation++ % (count - SLOTS_TRIED_FIRST);
        uint32_t number = group->numbers.items[position];
        if (fits(&slots->all.items[number], range)) {
            occupy(slots, &slots->all.items[number], range);
            return number;
        }
    }
    return open_slot(slots, type, range);
}
