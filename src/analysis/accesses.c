#include "analysis/accesses.h"

LocalAccesses *list_accesses(Arena *arena, const Body *f)
{
    LocalAccesses *all = NEW_UNSET(arena, LocalAccesses, f->locals.count);
    Node *room = NEW_UNSET(arena, Node, node_count(f));
    for (Local local = 0; local < f->locals.count; local++) {
        const LocalData *data = local_at(f, local);
        all[local] = (LocalAccesses){{room, 0}, {room + data->gets, 0}};
        room += data->gets + data->sets;
    }
    for (Node n = 0; n < node_count(f); n++) {
        Op op = op_of(f, n);
        if (op != LOCAL_GET && !op_sets_local(op))
            continue;
        NodeList *list = op == LOCAL_GET ? &all[local_of(f, n)].gets : &all[local_of(f, n)].sets;
        list->nodes[list->count++] = n;
    }
    return all;
}
