/* Running a module pass, and the gate behind it. */
#include "passes/phase.h"

#include "analysis/census.h"
#include "support/bitset.h"
#include "support/sort.h"
#include "support/system.h"
#include "validate/declarations.h"
#include "validate/gate.h"

/* What code depends on in an item, as one word that changes when that does. */
static uint64_t interface_of(const Module *module, Space space, uint32_t id)
{
    if (item_at(module, space, id)->removed)
        return UINT64_MAX;
    switch (space) {
    case SPACE_FUNC: return type_def(&module->types, function_at(module, id)->type)->canon;
    case SPACE_TAG: return type_def(&module->types, module->tags.items[id].type)->canon;
    case SPACE_GLOBAL:
        return (uint64_t)module->globals.items[id].type << 1 | module->globals.items[id].is_mutable;
    case SPACE_TABLE: return module->tables.items[id].type;
    case SPACE_ELEM: return module->elems.items[id].type;
    default: return 0;
    }
}

struct Snapshot {
    uint64_t *interfaces[SPACE_COUNT];
    uint32_t counts[SPACE_COUNT];
    int64_t size;
};

static Snapshot take_snapshot(Arena *arena, const Module *module)
{
    Snapshot snapshot = {0};
    for (Space space = 0; space < (Space)SPACE_COUNT; space++) {
        snapshot.counts[space] = item_count(module, space);
        snapshot.interfaces[space] = NEW_UNSET(arena, uint64_t, snapshot.counts[space]);
        for (uint32_t id = 0; id < snapshot.counts[space]; id++)
            snapshot.interfaces[space][id] = interface_of(module, space, id);
    }
    VEC_FOR (Function, function, module->functions)
        snapshot.size += !function->item.removed && function->stored ? function->stored->size : 0;
    VEC_FOR (Data, data, module->datas)
        snapshot.size += data->item.removed ? 0 : (int64_t)data->bytes.size;
    return snapshot;
}

static bool has_changed(const Snapshot *before, const Module *module, Space space, uint32_t id)
{
    return id >= before->counts[space]
           || before->interfaces[space][id] != interface_of(module, space, id);
}

/* Whether the stored body may mean something else now than when the pass began. */
static bool is_affected(const Snapshot *before, const Module *module, FuncId id)
{
    FOR_BODY_USES (each, function_at(module, id))
        if (has_changed(before, module, each->use.space, each->use.id))
            return true;
    return has_changed(before, module, SPACE_FUNC, id);
}

typedef struct Editing {
    ModuleRun *run;
    const Keyed *functions;
    BodyEditor *editor;
    const void *shared;
    StepRecord *records; /* by worker */
} Editing;

static void gate_whole(void *argument)
{
    FuncRun *run = argument;
    gate_body(run->body, run->scratch);
}

static void gate_edited(void *argument)
{
    FuncRun *run = argument;
    gate_edits(run->body, run->scratch);
}

static void edit_body(void *argument, Worker *worker, uint32_t index)
{
    const Editing *editing = argument;
    const Module *module = editing->run->module;
    Manager *manager = editing->run->manager;
    StepRecord *record = &editing->records[worker->index];
    FuncId id = editing->functions[index].value;
    FuncRun run = {
        .body = body_open(worker->task, module, id),
        .scratch = worker->scratch,
        .module = module,
        .goal = editing->run->goal,
        .shared = editing->shared,
        .counters = record->counters,
        .worker = worker,
    };
    bool changed = editing->editor(&run);
    record->functions_at_budget += run.met_budget;
    if (!changed)
        return;
    uint64_t start = clock_nanoseconds();
    arena_reset(run.scratch);
    bool needs_all = is_affected(manager->before, module, id);
    if (!attempt(worker->context, needs_all ? gate_whole : gate_edited, &run))
        fail_in_item(worker->scratch, module, SPACE_FUNC, id);
    record->gate_nanoseconds += clock_nanoseconds() - start;
    body_store(run.body, run.scratch);
    record->functions_changed++;
    manager->touched.items[id] = manager->edited.items[id] = true;
}

/* A pass may have added functions. */
static void extend_marks(Manager *manager)
{
    const Module *module = manager->module;
    while (manager->touched.count < module->functions.count) {
        VEC_PUSH(module->arena, manager->touched, true);
        VEC_PUSH(module->arena, manager->edited, false);
    }
}

bool edit_bodies(ModuleRun *run, const FuncId *ids, uint32_t count, BodyEditor *editor,
                 const void *shared)
{
    const Module *module = run->module;
    extend_marks(run->manager);
    count = ids ? count : module->functions.count;
    Keyed *largest_first = NEW_UNSET(run->arena, Keyed, count);
    uint32_t defined = 0;
    for (uint32_t i = 0; i < count; i++) {
        FuncId id = ids ? ids[i] : i;
        const Function *function = function_at(module, id);
        if (item_is_defined(&function->item))
            largest_first[defined++] =
                (Keyed){~(function->stored ? function->stored->node_count : 0), id};
    }
    sort_keyed(run->arena, largest_first, defined);

    uint32_t workers = pool_size(run->pool);
    Editing editing = {run, largest_first, editor, shared,
                       NEW_ARRAY(run->arena, StepRecord, workers)};
    pool_run(run->pool, defined, edit_body, &editing);

    StepRecord sum = {0};
    for (uint32_t worker = 0; worker < workers; worker++)
        add_step_record(&sum, &editing.records[worker]);
    bool changed = sum.functions_changed > 0;
    sum.functions_changed = 0; /* counted once for the whole pass */
    add_step_record(&run->manager->record->steps[run->step], &sum);
    return changed;
}

FuncId add_function(Module *module, TypeId type, Bytes name)
{
    VEC_PUSH(module->arena, module->functions,
             (Function){.item.name = name, .type = type, .effects = FX_CALL});
    return module->functions.count - 1;
}

static bool just_gate(FuncRun *run)
{
    (void)run;
    return true;
}

/* A body that the pass left alone goes through the gate if an item that it uses has changed. */
static void gate_bystanders(ModuleRun *run, const Snapshot *before, const Snapshot *after)
{
    const Module *module = run->module;
    VEC(FuncId) affected = {0};
    for (FuncId id = 0; id < module->functions.count; id++) {
        const Function *function = function_at(module, id);
        FOR_BODY_USES (each, function) {
            Use use = each->use;
            if (after->interfaces[use.space][use.id] == UINT64_MAX)
                fail(run->arena->context, FAIL_INVALID, "function %u uses %s %u, which is removed",
                     id, space_name(use.space), use.id);
        }
        if (!run->manager->edited.items[id] && item_is_defined(&function->item)
            && is_affected(before, module, id))
            VEC_PUSH(run->arena, affected, id);
    }
    if (affected.count)
        edit_bodies(run, affected.items, affected.count, just_gate, NULL);
}

void run_module_pass(Manager *manager, uint32_t step)
{
    const Pass *pass = manager->plan->steps.items[step].pass;
    StepRecord *record = &manager->record->steps[step];
    ModuleRun run = module_run_for(manager, step);
    Snapshot *before = NEW(run.arena, Snapshot);
    *before = take_snapshot(run.arena, run.module);
    manager->before = before;
    if (manager->edited.count)
        memset(manager->edited.items, 0, manager->edited.count);

    PoolTimes pool_before = pool_times(run.pool);
    uint64_t start = clock_nanoseconds();
    bool changed = pass->run_module(&run);
    uint64_t end = clock_nanoseconds();
    PoolTimes pool_after = pool_times(run.pool);
    record->nanoseconds += end - start - (pool_after.wall - pool_before.wall)
                           + (pool_after.work - pool_before.work) - record->gate_nanoseconds;
    extend_marks(manager);
    VEC_FOR (uint8_t, edited, manager->edited)
        record->functions_changed += *edited;
    if (!changed && !record->functions_changed)
        return;

    Snapshot after = take_snapshot(run.arena, run.module);
    record->size_change = after.size - before->size;
    validate_declarations(run.module, run.module->features, run.arena);
    record->gate_nanoseconds += clock_nanoseconds() - end;
    if (!(pass->traits & PASS_IGNORES_BODIES))
        gate_bystanders(&run, before, &after);
}
