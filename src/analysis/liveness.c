/* One local at a time: from each get that no set in its block comes before, flood backward as far
 * as the blocks that set it. The ranges are then read off in block order. */
#include "analysis/liveness.h"

#include "support/bitset.h"

/* Edges for each node of the function. The functions of the corpus need at most a third of it. */
enum { LIVENESS_BUDGET_PER_NODE = 256 };

enum { HAS_SET = 1, LIVE_IN = 2, LIVE_OUT = 4 };

typedef struct Flood {
    const Cfg *cfg;
    Arena *arena;
    uint8_t *flags; /* by block; all zero between locals */
    Bitset flagged;
    BlockId lowest, highest;
    VEC(BlockId) pending;
    LiveRange spans;
    int64_t budget;
} Flood;

static inline void flag(Flood *flood, BlockId block, uint8_t flags)
{
    flood->flags[block] |= flags;
    bitset_add(&flood->flagged, block);
    flood->lowest = MIN(flood->lowest, block);
    flood->highest = MAX(flood->highest, block);
}

static void flood_from(Flood *flood, BlockId start)
{
    if (flood->flags[start] & LIVE_IN)
        return;
    flag(flood, start, LIVE_IN);
    VEC_PUSH(flood->arena, flood->pending, start);
    while (flood->pending.count) {
        Edges sources = block_at(flood->cfg, VEC_POP(flood->pending))->predecessors;
        flood->budget -= sources.count;
        for (uint32_t i = 0; i < sources.count; i++) {
            BlockId source = sources.blocks[i];
            bool passes_through = !(flood->flags[source] & (HAS_SET | LIVE_IN));
            flag(flood, source, passes_through ? LIVE_IN | LIVE_OUT : LIVE_OUT);
            if (passes_through)
                VEC_PUSH(flood->arena, flood->pending, source);
        }
    }
}

static void flag_blocks(Flood *flood, LocalAccesses accesses)
{
    const BlockId *block_of = flood->cfg->block_of;
    NodeList sets = accesses.sets;
    for (uint32_t i = 0; i < sets.count; i++)
        flag(flood, block_of[sets.nodes[i]], HAS_SET);
    for (uint32_t i = 0, before = 0; i < accesses.gets.count; i++) {
        Node get = accesses.gets.nodes[i];
        while (before < sets.count && sets.nodes[before] < get)
            before++;
        if (before == 0 || block_of[sets.nodes[before - 1]] != block_of[get])
            flood_from(flood, block_of[get]);
    }
}

static Node peek(NodeList list)
{
    return list.count ? list.nodes[0] : NO_NODE;
}

/* Takes the accesses of one block off the front of the lists. */
static void add_spans(Flood *flood, BlockId id, LocalAccesses *rest)
{
    const BasicBlock *block = block_at(flood->cfg, id);
    uint32_t start = id == ENTRY_BLOCK ? ENTRY_POINT : point_after(block->start);
    Span span = {start, start};
    for (Node n; (n = MIN(peek(rest->gets), peek(rest->sets))) < block->end;) {
        NodeList *list = n == peek(rest->gets) ? &rest->gets : &rest->sets;
        *list = (NodeList){list->nodes + 1, list->count - 1};
        if (list == &rest->gets) {
            span.end = point_after(n);
        } else {
            extend_range(flood->arena, &flood->spans, span);
            span = (Span){point_after(n), point_after(n) + 1};
        }
    }
    if (flood->flags[id] & LIVE_OUT)
        span.end = point_after(block->end);
    extend_range(flood->arena, &flood->spans, span);
}

static void collect_spans(Flood *flood, LocalAccesses accesses)
{
    for (BlockId id = flood->lowest; id <= flood->highest; id++) {
        id = bitset_next(&flood->flagged, id);
        add_spans(flood, id, &accesses);
        flood->flags[id] = 0;
        bitset_remove(&flood->flagged, id);
    }
}

LiveRange *find_live_ranges(Arena *arena, const Body *f, const Cfg *cfg,
                            const LocalAccesses *accesses, bool *met_budget)
{
    LiveRange *ranges = NEW_ARRAY(arena, LiveRange, f->locals.count);
    Flood flood = {
        .cfg = cfg,
        .arena = arena,
        .flags = NEW_ARRAY(arena, uint8_t, cfg->blocks.count),
        .flagged = bitset_new(arena, cfg->blocks.count),
        .budget = (int64_t)node_count(f) * LIVENESS_BUDGET_PER_NODE,
    };
    for (Local local = 0; local < f->locals.count; local++) {
        if (accesses[local].gets.count + accesses[local].sets.count == 0)
            continue;
        flood.spans.count = 0;
        if (flood.budget < 0) {
            *met_budget = true;
            extend_range(arena, &flood.spans, (Span){ENTRY_POINT, point_after(node_count(f))});
        } else {
            flood.lowest = NO_BLOCK;
            flood.highest = ENTRY_BLOCK;
            flag_blocks(&flood, accesses[local]);
            collect_spans(&flood, accesses[local]);
        }
        ranges[local].items = NEW_COPY(arena, Span, flood.spans.items, flood.spans.count);
        ranges[local].count = ranges[local].capacity = flood.spans.count;
    }
    return ranges;
}

bool is_live_at(const LiveRange *range, uint32_t point)
{
    uint32_t low = 0;
    for (uint32_t high = range->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (range->items[middle].end <= point)
            low = middle + 1;
        else
            high = middle;
    }
    return low < range->count && range->items[low].start <= point;
}
