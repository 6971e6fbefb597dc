#include "check/leads.h"

#include "ir/algebra.h"
#include "validate/typecheck.h"

typedef struct Guess {
    Leads leads;
    bool is_constant;
    uint64_t constant;
} Guess;

static Guess from_input(uint32_t input)
{
    return (Guess){.leads = {{.input = input}, {.input = NO_ID}}};
}

static Guess with_constant(Op op, Guess guess, uint64_t constant)
{
    Lead *lead = &guess.leads.first;
    switch (op_generic(op)) {
    case I32_ADD: lead->delta += constant; break;
    case I32_SUB: lead->delta -= constant; break;
    case I32_SHR_S:
    case I32_SHR_U: lead->shift += (uint32_t)constant % 64; break;
    case I32_AND: lead->tip = lead_solve(*lead, constant); return guess;
    default:
        if (op_relation(op) != NO_RELATION)
            lead->tip = lead_solve(*lead, constant);
        return guess;
    }
    lead->tip = lead_solve(*lead, 0);
    return guess;
}

static Guess combine(Op op, Guess a, Guess b)
{
    if (a.is_constant != b.is_constant)
        return a.is_constant ? with_constant(op, b, a.constant) : with_constant(op, a, b.constant);
    if (a.leads.first.input == NO_ID)
        return (Guess){.leads = b.leads};
    return (Guess){.leads = {a.leads.first, b.leads.first}};
}

static Guess guess_result(const Instr *instr, uint32_t position, const Guess *operands,
                          uint32_t count, const Guess *locals)
{
    Op op = instr->op;
    if (op == LOCAL_GET)
        return locals[instr->a];
    if (op == I32_CONST || op == I64_CONST)
        return (Guess){from_input(NO_ID).leads, true, instr_bits(instr)};
    if (op_info(op)->effects & (FX_READ_MEMORY | FX_READ_GLOBAL))
        return from_input(position);
    if (count == 0)
        return from_input(NO_ID);
    return count == 1 ? operands[0] : combine(op, operands[0], operands[1]);
}

Leads *find_leads(Arena *arena, const Module *module, TypeId signature, const FlatCode *code)
{
    const TypeDef *def = type_def(&module->types, signature);
    TypeList types = flat_locals(arena, def->params, code);
    Guess *locals = NEW_UNSET(arena, Guess, types.count);
    for (uint32_t i = 0; i < types.count; i++)
        locals[i] = from_input(i < def->params.count ? code->instrs.count + i : NO_ID);

    Checker checker = {arena, module, FEATURES_ALL, .offset = NO_OFFSET};
    checker_begin(&checker, signature, types);
    Leads *leads = NEW_UNSET(arena, Leads, code->instrs.count);
    VEC(Guess) stack = {0};
    VEC_RESERVE(arena, stack, 1U);
    for (uint32_t position = 0; position < code->instrs.count; position++) {
        const Instr *instr = &code->instrs.items[position];
        Guess last = stack.count ? VEC_LAST(stack) : from_input(NO_ID);
        leads[position] = last.leads;
        if (instr->op == LOCAL_SET || instr->op == LOCAL_TEE)
            locals[instr->a] = last.is_constant ? locals[instr->a] : last;

        checker_step(&checker, instr);
        uint32_t taken = MIN(checker.popped, stack.count);
        stack.count -= taken;
        if (op_has_memarg(instr->op) && taken > 0)
            leads[position] = stack.items[stack.count].leads;
        Guess result = guess_result(instr, position, stack.items + stack.count, taken, locals);
        stack.count = MIN(stack.count, checker.stack.count);
        while (stack.count < checker.stack.count)
            VEC_PUSH(arena, stack, result);
    }
    return leads;
}
