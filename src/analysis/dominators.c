/* Structured control flow enters a loop only at its head, so back edges do not matter, and one
 * pass in block order is enough: a block's dominator is the nearest common ancestor of the
 * predecessors before it. Each block also has a pointer far up the tree (Myers' skew-binary jumps),
 * which keeps that search short where a thousand branches leave one chain. */
#include "analysis/dominators.h"

static BlockId common_ancestor(const BasicBlock *blocks, BlockId a, BlockId b)
{
    while (a != b) {
        BlockId later = MAX(a, b);
        b = MIN(a, b);
        a = blocks[later].far_dominator >= b ? blocks[later].far_dominator
                                             : blocks[later].dominator;
    }
    return a;
}

void find_dominators(Arena *arena, Cfg *cfg)
{
    BasicBlock *blocks = cfg->blocks.items;
    uint32_t count = cfg->blocks.count;
    uint32_t *depths = NEW_ARRAY(arena, uint32_t, count);
    blocks[ENTRY_BLOCK].dominator = NO_BLOCK;
    for (BlockId id = 1; id < count; id++) {
        const Edges *sources = &blocks[id].predecessors;
        BlockId parent = sources->blocks[0];
        for (uint32_t i = 1; i < sources->count && sources->blocks[i] < id; i++)
            parent = common_ancestor(blocks, parent, sources->blocks[i]);
        blocks[id].dominator = parent;

        BlockId far = blocks[parent].far_dominator;
        BlockId farther = blocks[far].far_dominator;
        bool doubles = depths[parent] - depths[far] == depths[far] - depths[farther];
        blocks[id].far_dominator = doubles ? farther : parent;
        depths[id] = depths[parent] + 1;
    }

    /* `last_number` first holds the size of the subtree, less one, and then the latest given. */
    for (BlockId id = count - 1; id > 0; id--)
        blocks[blocks[id].dominator].last_number += blocks[id].last_number + 1;
    blocks[ENTRY_BLOCK].last_number = 0;
    for (BlockId id = 1; id < count; id++) {
        BasicBlock *parent = &blocks[blocks[id].dominator];
        blocks[id].first_number = parent->last_number + 1;
        parent->last_number += blocks[id].last_number + 1;
        blocks[id].last_number = blocks[id].first_number;
    }
}
