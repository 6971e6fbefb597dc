/* Folding flat code. An instruction takes as children the forms just before it that give its
 * operands. Folding never reorders, so a value that a statement stands in the way of is simply left
 * where it is:    (local.get 0) (call $effect) (i32.eqz) */
#include "io/text/print/printer.h"

#include "validate/typecheck.h"

/* A finished form that has no parent yet. */
typedef struct Pending {
    FormId form;
    uint32_t value_count;
} Pending;

typedef struct OpenBlock {
    FormId whole;
    FormId arm;      /* where its statements go: `whole` itself, or `then`, `do` and so on */
    uint32_t height; /* of `pending` when it opened */
    uint32_t result_count;
} OpenBlock;

typedef struct Folder {
    Printer *printer;
    VEC(Pending) pending;
    VEC(OpenBlock) blocks;
    IndexedNames label_names; /* those of the blocks to come */
    uint32_t label_count;
} Folder;

static void adopt_from(Folder *f, FormId parent, uint32_t start)
{
    for (uint32_t i = start; i < f->pending.count; i++)
        form_adopt(&f->printer->forms, parent, f->pending.items[i].form);
    f->pending.count = start;
}

/* Where in `pending` the forms start that give up to `count` operands. */
static uint32_t operands_start(const Folder *f, uint32_t count)
{
    uint32_t floor = f->blocks.count ? VEC_LAST(f->blocks).height : 0;
    uint32_t start = f->pending.count;
    for (; start > floor; start--) {
        uint32_t values = f->pending.items[start - 1].value_count;
        if (values == 0 || values > count)
            break;
        count -= values;
    }
    return start;
}

static void fold_plain(Folder *f, const Instr *instr, Origin origin, uint32_t popped,
                       uint32_t pushed)
{
    Printer *p = f->printer;
    say_instr(p, instr, origin, (Bytes){0});
    FormId form = form_new(&p->forms, LAYOUT_PLAIN);
    adopt_from(f, form, operands_start(f, popped));
    VEC_PUSH(p->scratch, f->pending, (Pending){form, pushed});
}

static Bytes next_label_name(Folder *f)
{
    IndexedNames *names = &f->label_names;
    uint32_t index = f->label_count++;
    if (names->count == 0 || names->items->index != index)
        return (Bytes){0};
    names->count--;
    return names->items++->name;
}

static void open_block(Folder *f, const Instr *instr, Origin origin)
{
    Printer *p = f->printer;
    Bytes name = next_label_name(f);
    say_instr(p, instr, origin, name);
    open_label(p, name);
    FormId whole = form_new(&p->forms, LAYOUT_TALL);
    FormId arm = whole;
    if (instr->op == IF && operands_start(f, 1) < f->pending.count)
        form_adopt(&p->forms, whole, form_filling(&p->forms, VEC_POP(f->pending).form));
    if (instr->op == IF || instr->op == TRY) {
        say(p, instr->op == IF ? "(then" : "(do");
        arm = form_new(&p->forms, LAYOUT_TALL);
    }
    Type type = instr->b;
    uint32_t result_count = type_values(&p->module->types, &type).count;
    VEC_PUSH(p->scratch, f->blocks, (OpenBlock){whole, arm, f->pending.count, result_count});
}

static void close_arm(Folder *f)
{
    OpenBlock block = VEC_LAST(f->blocks);
    adopt_from(f, block.arm, block.height);
    if (block.arm != block.whole)
        form_adopt(&f->printer->forms, block.whole, block.arm);
}

static void next_arm(Folder *f, const Instr *instr)
{
    close_arm(f);
    say_instr(f->printer, instr, NO_ORIGIN, (Bytes){0});
    VEC_LAST(f->blocks).arm = form_new(&f->printer->forms, LAYOUT_TALL);
}

static void close_block(Folder *f, const Instr *instr)
{
    close_label(f->printer);
    if (instr->op == DELEGATE)
        next_arm(f, instr);
    close_arm(f);
    OpenBlock block = VEC_POP(f->blocks);
    VEC_PUSH(f->printer->scratch, f->pending, (Pending){block.whole, block.result_count});
}

static void fold_instr(Folder *f, Checker *checker, const Instr *instr, Origin origin)
{
    uint32_t height = checker->stack.count;
    checker_step(checker, instr);
    if (op_opens_block(instr->op)) {
        open_block(f, instr, origin);
    } else if (instr->op == ELSE || instr->op == CATCH || instr->op == CATCH_ALL) {
        next_arm(f, instr);
    } else if (instr->op == END || instr->op == DELEGATE) {
        close_block(f, instr);
    } else {
        /* Unreachable code may take operands that are not there. */
        uint32_t above_frame = height - VEC_LAST(checker->frames).height;
        uint32_t left = height - MIN(checker->popped, above_frame);
        uint32_t pushed = MAX(checker->stack.count, left) - left;
        fold_plain(f, instr, origin, checker->popped, pushed);
    }
}

/* Declares the locals, and returns their types, those of the parameters first. */
static TypeList fold_locals(Printer *p, FormId function, FuncId id, const FlatCode *code)
{
    enum { MOST_IN_A_LINE = 16 };
    TypeList params = function_signature(p->module, id)->params;
    VEC(Type) types = {0};
    for (uint32_t i = 0; i < params.count; i++)
        VEC_PUSH(p->scratch, types, params.items[i]);
    VEC_FOR (LocalRun, run, code->locals)
        for (uint32_t i = 0; i < run->count; i++)
            VEC_PUSH(p->scratch, types, run->type);

    for (uint32_t local = params.count; local < types.count;) {
        uint32_t end = is_named(p->locals, local) ? local + 1 : local + MOST_IN_A_LINE;
        say(p, "(local");
        say_binding(p, p->locals, local);
        do
            say_type(p, types.items[local++]);
        while (local < MIN(end, types.count) && !is_named(p->locals, local));
        form_adopt(&p->forms, function, form_new(&p->forms, LAYOUT_PLAIN));
    }
    return (TypeList){types.items, types.count};
}

void fold_body(Printer *p, FormId function, FuncId id, const FlatCode *code)
{
    Checker checker = {
        .arena = p->scratch, .module = p->module, .allowed = FEATURES_ALL, .offset = NO_OFFSET};
    checker_begin(&checker, function_at(p->module, id)->type, fold_locals(p, function, id, code));

    Folder folder = {.printer = p, .label_names = code->label_names};
    p->innermost_labels = (NameMap){0};
    open_label(p, (Bytes){0});
    VEC_PUSH(p->scratch, folder.blocks, (OpenBlock){.whole = function, .arm = function});
    for (uint32_t i = 0; i < code->instrs.count; i++)
        fold_instr(&folder, &checker, &code->instrs.items[i],
                   code->origins ? code->origins[i] : NO_ORIGIN);
}

static uint32_t const_operand_count(const Module *module, const Instr *instr)
{
    switch (instr->op) {
    case GLOBAL_GET:
    case REF_NULL:
    case REF_FUNC:
    case STRUCT_NEW_DEFAULT: return 0;
    case STRUCT_NEW: return type_def(&module->types, instr->a)->field_count;
    case STRUCT_NEW_DESC: return type_def(&module->types, instr->a)->field_count + 1;
    case ARRAY_NEW: return 2;
    case ARRAY_NEW_FIXED: return instr->b;
    default: return op_info(instr->op)->arity == OWN_TYPING ? 1 : op_info(instr->op)->arity;
    }
}

FormId fold_const_expr(Printer *p, ConstExpr expr)
{
    Folder folder = {.printer = p};
    for (const Instr *instr = expr.instrs; instr < expr.instrs + expr.count; instr++)
        fold_plain(&folder, instr, NO_ORIGIN, const_operand_count(p->module, instr), 1);
    assert(folder.pending.count == 1);
    return VEC_LAST(folder.pending).form;
}
