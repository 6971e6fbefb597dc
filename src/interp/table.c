/* Tables, and the instructions on them. */
#include "interp/machine.h"
#include "ir/algebra.h"

enum { MOST_ENTRIES = 1 << 26 };

static const char out_of_bounds[] = "out of bounds table access";

static void announce_change(Store *store, const LiveTable *table, uint64_t first)
{
    if (store->watcher && store->watcher->change_table)
        store->watcher->change_table(store->watcher->argument, table, first);
}

static bool make_room(Store *store, LiveTable *table, uint64_t size)
{
    if (size <= table->capacity)
        return true;
    uint64_t capacity = MAX(size, 2 * table->capacity);
    if (size > MOST_ENTRIES || !claim_bytes(store, capacity, sizeof(Value)))
        return false;
    Value *entries = NEW_UNSET(store->state->heap, Value, capacity);
    if (table->entries)
        memcpy(entries, table->entries, table->limits.min * sizeof(Value));
    remember(store, (void *)&table->entries, sizeof(Value *));
    remember(store, &table->capacity, sizeof table->capacity);
    table->entries = entries;
    table->capacity = capacity;
    return true;
}

uint64_t table_grow(Store *store, LiveTable *table, uint64_t count, Value fill)
{
    uint64_t failed = low_bits(table->limits.address == TYPE_I64 ? 64 : 32);
    uint64_t before = table->limits.min;
    if (is_beyond(before, count, table->limits.has_max ? table->limits.max : failed))
        return failed;
    if (!make_room(store, table, before + count)) {
        store->made_choice = true;
        return failed;
    }
    remember(store, &table->limits.min, sizeof table->limits.min);
    while (table->limits.min < before + count)
        table->entries[table->limits.min++] = (Value){fill.low, 0};
    return before;
}

Extern host_table(Store *store, Limits limits, Type type, Value fill)
{
    LiveTable *table = NEW(store->arena, LiveTable);
    *table = (LiveTable){limits, type, .number = store->state->item_count++};
    table->limits.min = 0;
    return (Extern){SPACE_TABLE,
                    .table = table_grow(store, table, limits.min, fill) ? NULL : table};
}

/* Checks a range, and readies it to be written. */
static Value *open_range(Store *store, LiveTable *table, uint64_t first, uint64_t count)
{
    trap_if(store, is_beyond(first, count, table->limits.min), out_of_bounds);
    if (count == 0)
        return NULL;
    spend_fuel(store, count);
    announce_change(store, table, first);
    for (uint64_t i = 0; i < count; i++)
        remember(store, &table->entries[first + i], sizeof(Value));
    return table->entries + first;
}

static void fill_range(Store *store, LiveTable *table, const Value *operands, uint64_t count)
{
    Value *range = open_range(store, table, operands[0].low, count);
    for (uint64_t i = 0; i < count; i++)
        range[i] = (Value){operands[1].low, 0};
}

static void copy_range(Store *store, LiveTable *table, LiveElem source, const Value *operands)
{
    uint64_t from = operands[1].low, count = operands[2].low;
    trap_if(store, is_beyond(from, count, source.count), out_of_bounds);
    Value *range = open_range(store, table, operands[0].low, count);
    if (range)
        memmove(range, source.entries + from, count * sizeof(Value));
}

Value *execute_table(Instance *instance, const Instr *instr, Value *top)
{
    Store *store = instance->store;
    if (instr->op == ELEM_DROP) {
        remember(store, &instance->elems[instr->a], sizeof(LiveElem));
        instance->elems[instr->a].count = 0;
        return top;
    }
    LiveTable *table = instance->tables[instr->op == TABLE_INIT ? instr->b : instr->a];
    switch (instr->op) {
    case TABLE_GET:
        trap_if(store, top[-1].low >= table->limits.min, out_of_bounds);
        top[-1] = table->entries[top[-1].low];
        return top;
    case TABLE_SET: fill_range(store, table, top - 2, 1); return top - 2;
    case TABLE_FILL: fill_range(store, table, top - 3, top[-1].low); return top - 3;
    case TABLE_SIZE: top->low = table->limits.min; return top + 1;
    case TABLE_GROW: {
        uint64_t before = table->limits.min;
        announce_change(store, table, before);
        top[-2].low = table_grow(store, table, top[-1].low, top[-2]);
        spend_fuel(store, table->limits.min - before);
        return top - 1;
    }
    case TABLE_COPY: {
        const LiveTable *source = instance->tables[instr->b];
        copy_range(store, table, (LiveElem){source->entries, (uint32_t)source->limits.min},
                   top - 3);
        return top - 3;
    }
    default: copy_range(store, table, instance->elems[instr->a], top - 3); return top - 3;
    }
}
