/* The typechecker's hot path. Nine instructions in ten find exactly the types that they want on
 * the stack, and are a local access, have a fixed signature, or are control flow without values. */
#ifndef WOPT_VALIDATE_QUICK_H
#define WOPT_VALIDATE_QUICK_H

#include "validate/typecheck.h"

static ALWAYS_INLINE bool quick_finish(Checker *c, uint32_t popped, Type result)
{
    uint32_t height = c->stack.count - popped;
    c->stack.items[height] = result;
    c->stack.count = height + (result != TYPE_VOID);
    c->popped = popped;
    return true;
}

static ALWAYS_INLINE bool quick_top_is(const Checker *c, Type type)
{
    return c->stack.count > c->floor && VEC_LAST(c->stack) == type;
}

static ALWAYS_INLINE bool quick_signature(Checker *c, const OpInfo *info, Type first)
{
    const Type *end = c->stack.items + c->stack.count;
    if (info->arity == 2)
        return c->stack.count - c->floor >= 2 && end[-2] == first && end[-1] == info->params[1]
               && quick_finish(c, 2, info->result);
    return info->arity == 1 && quick_top_is(c, first) && quick_finish(c, 1, info->result);
}

static ALWAYS_INLINE bool quick_local(Checker *c, Op op, Local local)
{
    if (local >= c->locals.count)
        return false;
    Type type = c->locals.items[local];
    if (!type_has_default(type) && c->checks_initialization && local >= c->param_count
        && !bitset_has(&c->is_initialized, local))
        return false;
    if (op == LOCAL_GET)
        return quick_finish(c, 0, type);
    return quick_top_is(c, type) && quick_finish(c, 1, op == LOCAL_TEE ? type : TYPE_VOID);
}

/* `b` is below 8 only for memory 0, and is then the alignment. */
static ALWAYS_INLINE bool quick_access(Checker *c, const Instr *instr, const OpInfo *info)
{
    return c->has_plain_memory && instr->count == 0 && instr->b < 8 && 1U << instr->b <= info->width
           && info->feature == FEATURE_MVP && quick_signature(c, info, TYPE_I32);
}

static ALWAYS_INLINE bool quick_block(Checker *c, Op op, Type type)
{
    if (type != TYPE_VOID || op == TRY || c->frames.count == c->frames.capacity
        || (op == IF && !quick_top_is(c, TYPE_I32)))
        return false;
    quick_finish(c, op == IF, TYPE_VOID);
    c->floor = c->stack.count;
    c->frames.items[c->frames.count++] = (Frame){op, type, c->floor, c->initialized.count, false};
    return true;
}

/* Never the function's own. */
static ALWAYS_INLINE bool quick_end(Checker *c)
{
    const Frame *frame = &VEC_LAST(c->frames);
    if (c->frames.count == 1 || frame->type != TYPE_VOID || c->stack.count != c->floor
        || c->initialized.count != frame->initialized_count)
        return false;
    c->frames.count--;
    c->floor = frame[-1].height;
    return quick_finish(c, 0, TYPE_VOID);
}

static ALWAYS_INLINE bool quick_branch(Checker *c, Op op, uint32_t depth)
{
    if (depth >= c->frames.count || c->frames.items[c->frames.count - 1 - depth].type != TYPE_VOID)
        return false;
    if (op != BR)
        return op == BR_IF && quick_top_is(c, TYPE_I32) && quick_finish(c, 1, TYPE_VOID);
    c->stack.count = c->floor;
    VEC_LAST(c->frames).unreachable = true;
    return quick_finish(c, 0, TYPE_VOID);
}

/* Does what `checker_step` does, or changes nothing and returns false. It relies on the stack
 * having room for one more value. */
static ALWAYS_INLINE bool checker_step_quickly(Checker *c, const Instr *instr)
{
    const OpInfo *info = op_info(instr->op);
    if (UNLIKELY(c->stack.count == c->stack.capacity))
        return false;
    switch (info->immediate) {
    case IMM_LOCAL: return quick_local(c, instr->op, instr->a);
    case IMM_I32: return quick_finish(c, 0, TYPE_I32);
    case IMM_I64: return quick_finish(c, 0, TYPE_I64);
    case IMM_MEMARG: return quick_access(c, instr, info);
    case IMM_BLOCK: return quick_block(c, instr->op, instr->b);
    case IMM_LABEL: return quick_branch(c, instr->op, instr->a);
    case IMM_NONE:
        if (instr->op == END)
            return quick_end(c);
        return !(info->feature & ~c->used) && quick_signature(c, info, info->params[0]);
    default: return false;
    }
}

#endif
