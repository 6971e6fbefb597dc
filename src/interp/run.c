/* The interpreter's loop. It does the most frequent work itself, and hands on the rest. */
#include "interp/machine.h"
#include "ir/scalar.h"

/* The top frame, unpacked. */
typedef struct Registers {
    const Code *code;
    const Action *next;
    Value *slots;
    const LiveMemory *memory;
} Registers;

static inline Registers load_registers(const Fiber *fiber)
{
    const Activation *frame = top_frame(fiber);
    return (Registers){frame->code, frame->next, fiber->slots.items + frame->base,
                       frame->code->instance->memories[0]};
}

/* Moves the values below `top` that a branch carries, and gives the action to go on with. */
static const Action *land(const Code *code, uint64_t landing, Value *slots, const Value *top)
{
    const Landing *at = &code->landings[landing];
    if (at->count)
        memmove(slots + at->slot, top - at->count, at->count * sizeof *top);
    return code->actions + at->action;
}

static const Action *branch(const Code *code, const Action *action, Value *slots)
{
    const Instr *instr = action->instr;
    const Value *top = slots + action->a;
    uint64_t landing = action->constant;
    bool is_taken = true;
    switch (instr->op) {
    case BR: break;
    case BR_IF:
    case BR_ON_NULL: is_taken = ((--top)->low != 0) == (instr->op == BR_IF); break;
    case BR_TABLE:
        top--;
        landing += MIN(top->low, instr->count - 1);
        break;
    case BR_ON_NON_NULL: is_taken = top[-1].low != 0; break;
    case BR_ON_CAST:
    case BR_ON_CAST_FAIL:
        is_taken = cast_succeeds(code->instance, instr, top - 1) == (instr->op == BR_ON_CAST);
        break;
    default:
        top--;
        is_taken =
            cast_succeeds(code->instance, instr, top - 1) == (instr->op == BR_ON_CAST_DESC_EQ);
    }
    return is_taken ? land(code, landing, slots, top) : action + 1;
}

/* For an access that is out of bounds, or that a watcher has to serve. */
static uint64_t access_slowly(const Code *code, const Instr *instr, uint64_t base, uint64_t value)
{
    Value operands[] = {{base, 0}, {value, 0}};
    code->instance->store->state->site = instr;
    execute_memory(code->instance, instr, operands + op_info(instr->op)->arity);
    return operands[0].low;
}

static inline uint64_t second_operand(Registers r, const Action *action)
{
    return r.slots[action->b].low + action->constant;
}

__attribute__((always_inline)) static inline void compute(Registers r, const Action *action,
                                                          Kernel kernel, uint32_t bits)
{
    uint64_t a = r.slots[action->a].low;
    r.slots[action->to].low =
        wrap_to(integer_kernel(kernel, bits, a, second_operand(r, action)), bits);
}

__attribute__((always_inline)) static inline void load(Registers r, const Action *action,
                                                       size_t size)
{
    uint64_t base = r.slots[action->a].low;
    uint64_t value = 0;
    if (LIKELY(base + action->b + size <= r.memory->size))
        memcpy(&value, r.memory->data + base + action->b, size);
    else
        value = access_slowly(r.code, action->instr, base, 0);
    r.slots[action->to].low = value;
}

__attribute__((always_inline)) static inline void save(Registers r, const Action *action,
                                                       size_t size)
{
    uint64_t base = r.slots[action->a].low;
    uint64_t value = second_operand(r, action);
    if (LIKELY(base + action->to + size <= r.memory->size))
        memcpy(r.memory->data + base + action->to, &value, size);
    else
        access_slowly(r.code, action->instr, base, value);
}

static void leave_frame(Call *call, const Action *action, Registers r)
{
    Fiber *fiber = call->fiber;
    if (action->kind == DO_RETURN) {
        uint32_t count = r.code->result_count;
        for (uint32_t i = 0; i < count; i++)
            r.slots[i] = r.slots[action->a - count + i];
        fiber->frames.count--;
        return;
    }
    top_frame(fiber)->next = r.next;
    call->store->state->site = action->instr;
    if (action->kind == DO_CALL) {
        LiveFunction *callee = r.code->instance->functions[action->instr->a];
        uint32_t count = live_signature(call->store, callee)->params.count;
        enter_function(call, callee, top_frame(fiber)->base + action->a - count);
    } else {
        transfer(call, action);
    }
}

#define INTEGER_CASES(name)                                                                        \
    case I32_##name: compute(r, action, K_##name, 32); break;                                      \
    case I64_##name:                                                                               \
        compute(r, action, K_##name, 64);                                                          \
        break;
#define LOAD_CASE(op, type)                                                                        \
    case op:                                                                                       \
        load(r, action, sizeof(type));                                                             \
        break;
#define STORE_CASE(op, type)                                                                       \
    case op: save(r, action, sizeof(type)); break;

/* Runs the top frame until control leaves it. Says false if the call's turn is over instead. */
static bool run_frame(Call *call)
{
    Store *store = call->store;
    int64_t turn_ends = store->state->turn_ends;
    for (Registers r = load_registers(call->fiber);;) {
        const Action *action = r.next++;
        switch (action->kind) {
            QUICK_INTEGERS(INTEGER_CASES)
            QUICK_LOADS(LOAD_CASE)
            QUICK_STORES(STORE_CASE)
        case DO_TRACED_TICK:
            store->watcher->enter(store->watcher->argument, action->instr, action->a);
            __attribute__((fallthrough));
        case DO_TICK:
            store->fuel -= action->b;
            if (LIKELY(store->fuel >= turn_ends))
                break;
            top_frame(call->fiber)->next = r.next;
            return false;
        case DO_COPY: r.slots[action->to].low = second_operand(r, action); break;
        case DO_COPY_VECTOR: r.slots[action->to] = r.slots[action->b]; break;
        case DO_JUMP: r.next = r.code->actions + action->to; break;
        case DO_JUMP_IF:
            if (r.slots[action->a].low)
                r.next = r.code->actions + action->to;
            break;
        case DO_JUMP_UNLESS:
            if (!r.slots[action->a].low)
                r.next = r.code->actions + action->to;
            break;
        case DO_SELECT:
            if (!r.slots[action->a - 1].low)
                r.slots[action->a - 3] = r.slots[action->a - 2];
            break;
        case DO_BRANCH: r.next = branch(r.code, action, r.slots); break;
        case DO_EXECUTE: execute(r.code->instance, action->instr, r.slots + action->a); break;
        default: leave_frame(call, action, r); return true;
        }
    }
}

void run_call(Call *call)
{
    while (!call->memory && (LIKELY(call->fiber->frames.count) || find_frame(call))) {
        if (!run_frame(call)) {
            spend_fuel(call->store, 0);
            return;
        }
    }
}
