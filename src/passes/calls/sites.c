#include "passes/calls/sites.h"

Calls count_calls(Arena *arena, Module *module)
{
    Calls calls = {.usage = take_census(arena, module).of[SPACE_FUNC]};
    for (FuncId id = 0; id < module->functions.count; id++) {
        calls.function_count += !function_at(module, id)->item.removed;
        calls.total += calls.usage[id].in_code;
    }
    return calls;
}

/* At most total / uses functions have more uses. In real modules, about an eighth as many do. */
uint32_t call_size(const Calls *calls, uint32_t uses)
{
    return 1 + uleb_size(MIN(calls->function_count, calls->total / MAX(uses, 1) / 8));
}

Node new_exit(Body *f, Label label, Node value)
{
    if (type_of(f, value) != TYPE_VOID)
        return new_jump(f, label, value);
    return new_pair(f, TYPE_VOID, value, new_jump(f, label, NO_NODE));
}

bool is_fixed_value(const Body *f, Node n)
{
    Op op = op_of(f, n);
    if (op == GLOBAL_GET)
        return !f->module->globals.items[id_of(f, n)].is_mutable;
    return op == REF_NULL || op == REF_FUNC || (op_is_number_const(op) && op != V128_CONST);
}
