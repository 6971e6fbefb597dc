/* Calls, and how several of them take turns. The seed picks who runs next and for how long. The
 * clock counts a nanosecond for each unit of fuel, and jumps ahead when every call waits. */
#include "interp/machine.h"
#include "support/random.h"

enum { LONGEST_TURN = 64 };
enum { WAIT_WOKEN, WAIT_NOT_EQUAL, WAIT_TIMED_OUT };

#define NEVER UINT64_MAX

static void give_result(Call *call, uint64_t result)
{
    call->memory = NULL;
    fiber_give(call->fiber, &(Value){result, 0}, 1);
}

static Call *longest_waiting(const StoreState *state, const LiveMemory *memory, uint64_t address)
{
    Call *first = NULL;
    for (uint32_t i = 0; i < state->calls.count; i++) {
        Call *call = state->calls.items[i];
        if (call->memory == memory && call->address == address
            && (!first || call->ticket < first->ticket))
            first = call;
    }
    return first;
}

void wait_or_notify(Call *call, Instance *instance, const Instr *instr, const Value *operands)
{
    Store *store = call->store;
    StoreState *state = store->state;
    const LiveMemory *memory = instance->memories[instr_memarg(instr).memory];
    uint64_t address = checked_address(instance, instr, operands[0].low);
    if (instr->op == MEMORY_ATOMIC_NOTIFY) {
        uint64_t woken = 0;
        for (; woken < operands[1].low && longest_waiting(state, memory, address); woken++)
            give_result(longest_waiting(state, memory, address), WAIT_WOKEN);
        give_result(call, woken);
        return;
    }
    trap_if(store, !memory->is_shared, "expected shared memory");
    if (memory_read(store, memory, address, op_info(instr->op)->width).low != operands[1].low) {
        give_result(call, WAIT_NOT_EQUAL);
        return;
    }
    uint64_t timeout = operands[2].low;
    call->memory = memory;
    call->address = address;
    call->ticket = state->tickets++;
    call->deadline = timeout > INT64_MAX ? NEVER : MIN(state->clock, INT64_MAX) + timeout;
}

static void take_turn(void *argument)
{
    Call *call = argument;
    Store *store = call->store;
    if (!call->fiber) {
        call->fiber = fiber_new(store, call->function);
        fiber_give(call->fiber, call->arguments,
                   live_signature(store, call->function)->params.count);
    }
    run_call(call);

    TypeList results = live_signature(store, call->function)->results;
    for (uint32_t i = 0; call->has_ended && i < results.count; i++)
        call->results[i] = value_trimmed(results.items[i], call->fiber->slots.items[i]);
}

static void end_call(Call *call, Outcome outcome, const char *cause)
{
    call->has_ended = true;
    call->memory = NULL;
    call->outcome = outcome;
    call->cause = cause;
    call->thrown = call->store->thrown;
}

/* Lets one call run for a while, or moves the clock, or ends a call that nothing can wake. */
static void advance(Store *store)
{
    StoreState *state = store->state;
    Call *chosen = NULL, *sleeper = NULL;
    uint32_t ready = 0;
    for (uint32_t i = 0; i < state->calls.count; i++) {
        Call *call = state->calls.items[i];
        if (call->memory && call->deadline <= state->clock)
            give_result(call, WAIT_TIMED_OUT);
        if (call->memory && (!sleeper || call->deadline < sleeper->deadline))
            sleeper = call;
        if (!call->memory && !call->has_ended && random_below(&state->random, ++ready) == 0)
            chosen = call;
    }
    if (!chosen) {
        assert(sleeper);
        if (sleeper->deadline == NEVER)
            end_call(sleeper, OUTCOME_DEADLOCKED, "waits for ever");
        else
            state->clock = sleeper->deadline;
        return;
    }

    int64_t fuel = store->fuel;
    bool is_alone = ready == 1 && !sleeper;
    state->turn_ends = is_alone ? 0 : fuel - random_below(&state->random, LONGEST_TURN);
    state->turn_ends = MAX(state->turn_ends, 0);
    Outcome outcome = guarded(store, take_turn, chosen);
    if (outcome != OUTCOME_RETURNED)
        end_call(chosen, outcome, store->cause);
    state->clock = MIN(state->clock, INT64_MAX) + (uint64_t)(fuel - store->fuel);
}

Call *call_start(Store *store, LiveFunction *function, const Value *arguments, Value *results)
{
    Arena *heap = store->state->heap;
    Call *call = NEW(heap, Call);
    arguments = NEW_COPY(heap, Value, arguments, live_signature(store, function)->params.count);
    *call = (Call){store, .function = function, .arguments = arguments, .results = results};
    VEC_PUSH(store->arena, store->state->calls, call);
    return call;
}

Call *call_await_any(Store *store)
{
    for (;; advance(store)) {
        bool any_runs = false;
        for (uint32_t i = 0; i < store->state->calls.count; i++) {
            Call *call = store->state->calls.items[i];
            if (call->has_ended && !call->was_reported) {
                call->was_reported = true;
                return call;
            }
            any_runs |= !call->has_ended;
        }
        if (!any_runs)
            return NULL;
    }
}

Outcome call_finish(Store *store, Call *call)
{
    StoreState *state = store->state;
    while (!call->has_ended)
        advance(store);

    uint32_t position = 0;
    while (state->calls.items[position] != call)
        position++;
    state->calls.items[position] = state->calls.items[--state->calls.count];
    while (call->fiber)
        leave_fiber(call);
    store->cause = call->cause;
    store->thrown = call->thrown;
    return call->outcome;
}

Outcome call_function(Store *store, LiveFunction *function, const Value *arguments, Value *results)
{
    return call_finish(store, call_start(store, function, arguments, results));
}
