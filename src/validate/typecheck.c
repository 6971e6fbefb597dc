/* The typechecker's entry points, and the instructions whose signature is in the opcode table.
 * The others are in the check_*.c files, by family. */
#include "validate/typecheck.h"

#include "validate/quick.h"
#include "validate/rules.h"

#include <inttypes.h>

enum { VECTOR_SIZE = 16 };

static void begin_code(Checker *c, Type results)
{
    VEC_FOR (uint32_t, local, c->initialized)
        bitset_remove(&c->is_initialized, *local);
    c->initialized.count = c->stack.count = c->frames.count = 0;
    c->op = NO_OP;
    open_frame(c, BLOCK, results);
}

void checker_begin(Checker *checker, TypeId signature, TypeList locals)
{
    const Module *module = checker->module;
    const Memory *memory = module->memories.count ? &module->memories.items[0] : NULL;
    begin_code(checker, result_type(&module->types, signature));
    checker->has_plain_memory =
        memory && !memory->item.removed && memory->limits.address == TYPE_I32;
    checker->locals = locals;
    checker->param_count = type_def(&module->types, signature)->params.count;
    if (checker->checks_initialization && locals.count > 64 * checker->is_initialized.word_count)
        checker->is_initialized = bitset_new(checker->arena, 2 * locals.count);
}

static void check_lane(const Checker *c, uint32_t lane, uint32_t count)
{
    if (lane >= count)
        reject(c, "invalid lane index: expected less than %u, found %u", count, lane);
}

static Type check_memarg(const Checker *c, const Instr *instr, const OpInfo *info)
{
    MemArg arg = instr_memarg(instr);
    Type address = address_type(c, arg.memory);
    int natural = __builtin_ctz(info->width);
    if (info->feature == FEATURE_THREADS && arg.align != natural)
        reject(c, "atomic alignment must be natural: expected 2^%d, found 2^%d", natural,
               arg.align);
    if (arg.align > natural)
        reject(c, "alignment must not be larger than natural: expected at most 2^%d, found 2^%d",
               natural, arg.align);
    if (address == TYPE_I32 && arg.offset > UINT32_MAX)
        reject(c, "offset out of range: expected 32 bits, found %" PRIu64, arg.offset);
    if (info->immediate == IMM_MEMARG_LANE)
        check_lane(c, arg.lane, VECTOR_SIZE / info->width);
    return address;
}

/* Returns what TYPE_ADDRESS stands for, if anything. */
static Type check_immediate(const Checker *c, const Instr *instr, const OpInfo *info)
{
    switch (info->immediate) {
    case IMM_MEMARG:
    case IMM_MEMARG_LANE: return check_memarg(c, instr, info);
    case IMM_MEMORY: return address_type(c, instr->a);
    case IMM_ELEM: known_item(c, SPACE_ELEM, instr->a); break;
    case IMM_DATA: known_item(c, SPACE_DATA, instr->a); break;
    case IMM_LANE: check_lane(c, instr->a, VECTOR_SIZE / info->width); break;
    case IMM_SHUFFLE:
        for (uint32_t i = 0; i < VECTOR_SIZE; i++)
            check_lane(c, (uint8_t)(instr->list[i / 4] >> i % 4 * 8), 2 * VECTOR_SIZE);
        break;
    default: break;
    }
    return NO_TYPE;
}

static NEVER_INLINE void check_fixed(Checker *c, const Instr *instr, const OpInfo *info)
{
    Type address = check_immediate(c, instr, info);
    for (uint32_t i = info->arity; i-- > 0;)
        pop(c, info->params[i] == TYPE_ADDRESS ? address : info->params[i]);
    if (info->result != TYPE_VOID)
        push(c, info->result == TYPE_ADDRESS ? address : info->result);
}

static bool check_wide_arithmetic(Checker *c, Op op)
{
    static const Type halves[] = {TYPE_I64, TYPE_I64, TYPE_I64, TYPE_I64};
    if (op_info(op)->feature != FEATURE_WIDE_ARITHMETIC)
        return false;
    pop_list(c, (TypeList){halves, op == I64_ADD128 || op == I64_SUB128 ? 4 : 2});
    push_list(c, (TypeList){halves, 2});
    return true;
}

/* Not inlined, so that the hot path saves no registers. */
static NEVER_INLINE void checker_step_fully(Checker *c, const Instr *instr)
{
    const OpInfo *info = op_info(instr->op);
    c->op = instr->op;
    c->popped = 0;
    if (UNLIKELY(info->feature & ~c->used))
        check_features(c, info->feature, "this instruction");
    if (info->arity != OWN_TYPING)
        check_fixed(c, instr, info);
    else if (!check_control(c, instr) && !check_storage(c, instr) && !check_aggregate(c, instr)
             && !check_reference(c, instr) && !check_continuation(c, instr)
             && !check_wide_arithmetic(c, instr->op))
        reject(c, "not an instruction of flat code");
}

void checker_step(Checker *checker, const Instr *instr)
{
    assert(checker->frames.count > 0);
    if (!checker_step_quickly(checker, instr))
        checker_step_fully(checker, instr);
}

static void check_constant_global(Checker *c, GlobalId id, const Bitset *visible)
{
    const Global *global = (const Global *)known_item(c, SPACE_GLOBAL, id);
    if (visible && !bitset_has(visible, id))
        reject(c, "unknown global %u: it is defined after this initializer", id);
    if (global->is_mutable)
        reject(c, "constant expression required: global %u is mutable", id);
    if (!global->item.imported)
        check_features(c, FEATURE_GC, "a constant that reads a global of this module");
}

static void check_is_constant(Checker *c, const Instr *instr, const Bitset *visible_globals)
{
    c->op = instr->op;
    switch (instr->op) {
    case GLOBAL_GET: check_constant_global(c, instr->a, visible_globals); break;
    case I32_ADD:
    case I32_SUB:
    case I32_MUL:
    case I64_ADD:
    case I64_SUB:
    case I64_MUL: check_features(c, FEATURE_EXTENDED_CONST, "arithmetic in a constant"); break;
    case REF_NULL:
    case REF_FUNC:
    case REF_I31:
    case STRUCT_NEW:
    case STRUCT_NEW_DEFAULT:
    case STRUCT_NEW_DESC:
    case STRUCT_NEW_DEFAULT_DESC:
    case ARRAY_NEW:
    case ARRAY_NEW_DEFAULT:
    case ARRAY_NEW_FIXED:
    case ANY_CONVERT_EXTERN:
    case EXTERN_CONVERT_ANY: break;
    default:
        if (!op_is_number_const(instr->op))
            reject(c, "constant expression required");
    }
}

void check_const_expr(Checker *checker, ConstExpr expr, Type type, const Bitset *visible_globals)
{
    begin_code(checker, type);
    for (uint32_t i = 0; i < expr.count; i++) {
        check_is_constant(checker, &expr.instrs[i], visible_globals);
        checker_step(checker, &expr.instrs[i]);
    }
    checker->op = NO_OP;
    expect_sublist(checker, "a constant expression",
                   (TypeList){checker->stack.items, checker->stack.count}, (TypeList){&type, 1});
    checker->frames.count = 0;
}
