#include "analysis/accesses.h"

NodeList find_accesses(Arena *arena, const Body *f)
{
    NodeList found = {NEW_UNSET(arena, Node, node_count(f)), 0};
    for (Node n = 0, end = node_count(f); n < end; n++) {
        found.nodes[found.count] = n;
        found.count += op_immediate(op_of(f, n)) == IMM_LOCAL;
    }
    return found;
}

LocalAccesses *list_accesses(Arena *arena, const Body *f)
{
    LocalAccesses *all = NEW_UNSET(arena, LocalAccesses, f->locals.count);
    Node *room = NEW_UNSET(arena, Node, node_count(f));
    for (Local local = 0; local < f->locals.count; local++) {
        const LocalData *data = local_at(f, local);
        all[local] = (LocalAccesses){{room, 0}, {room + data->gets, 0}};
        room += data->gets + data->sets;
    }
    NodeList found = find_accesses(arena, f);
    for (uint32_t i = 0; i < found.count; i++) {
        Node n = found.nodes[i];
        NodeList *lists[] = {&all[local_of(f, n)].sets, &all[local_of(f, n)].gets};
        NodeList *list = lists[op_of(f, n) == LOCAL_GET];
        list->nodes[list->count++] = n;
    }
    return all;
}
