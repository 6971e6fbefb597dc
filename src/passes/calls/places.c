#include "passes/calls/places.h"

#include "passes/control/flow.h"

Place *find_places(Arena *arena, const Body *f)
{
    Place *places = NEW_UNSET(arena, Place, node_count(f));
    places[f->root] = (Place){.handler = NO_LABEL, .loop = NO_NODE};
    for (Node n = f->root; n-- > 0;) {
        Node parent = parent_of(f, n);
        Place place = places[parent];
        place.has_loop = false;
        if (op_of(f, parent) == LOOP) {
            place.loop = parent;
            place.loops += place.loops < 2;
            place.conditions = 0;
        } else if (op_of(f, parent) == BLOCK || is_arm(f, n)) {
            place.conditions += place.conditions < 2;
        }
        if (op_is_try(op_of(f, parent)) && n == first_child(f, parent))
            place.handler = label_of(f, parent);
        if (op_of(f, n) == LOOP && place.loop != NO_NODE)
            places[place.loop].has_loop = true;
        places[n] = place;
    }
    return places;
}

bool has_two_loops(const Body *f)
{
    uint32_t loops = 0;
    VEC_FOR (const LabelData, label, f->labels)
        loops += op_of(f, label->owner) == LOOP;
    return loops >= 2;
}
