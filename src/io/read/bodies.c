/* Function bodies: validating them as they are decoded, and decoding one into flat code. */
#include "io/read.h"
#include "io/read/reader.h"
#include "validate/limits.h"
#include "validate/quick.h"

enum { BATCH_SIZE = 32 << 10 }; /* bytes of code in a task, so that tiny functions share one */

typedef struct Batch {
    FuncId first, end;
    Features used;
} Batch;

typedef struct BodyReader {
    const Module *module;
    Decoder decoder;
    Checker checker;
    FlatCode declarations;
    VEC(Type) locals;
    FuncId id, end;
    void (*read)(struct BodyReader *);
} BodyReader;

typedef struct BodyJob {
    BodyReader model; /* each task starts from a copy */
    VEC(Batch) batches;
} BodyJob;

static TypeList read_locals(BodyReader *b)
{
    Arena *arena = b->checker.arena;
    TypeList params = function_signature(b->module, b->id)->params;
    b->checker.offset = cursor_offset(&b->decoder.in);
    b->checker.op = NO_OP;
    uint64_t count = (uint64_t)params.count + decode_locals(&b->decoder, arena, &b->declarations);
    expect_within(&b->decoder.in, count, LIMIT_LOCALS, "locals");
    VEC_RESERVE(arena, b->locals, count + 1);

    Type *next = b->locals.items;
    for (uint32_t i = 0; i < params.count; i++)
        *next++ = params.items[i];
    VEC_FOR (LocalRun, run, b->declarations.locals) {
        check_value_type(&b->checker, run->type);
        for (LocalRun left = *run; left.count > 0; left.count--)
            *next++ = left.type;
    }
    return (TypeList){b->locals.items, (uint32_t)count};
}

static void validate_body(BodyReader *b)
{
    Decoder *d = &b->decoder;
    Checker *c = &b->checker;
    checker_begin(c, function_at(b->module, b->id)->type, read_locals(b));
    while (c->frames.count > 0) {
        /* This loop calls nothing, so its instruction and position stay in registers. */
        const uint8_t *at = d->in.at, *end = d->in.end, *next;
        for (Instr common; (next = decode_quickly(at, end, &common)); at = next)
            if (!checker_step_quickly(c, &common))
                break;

        Instr instr;
        d->in.at = at;
        c->offset = cursor_offset(&d->in);
        decode_instr(d, &instr);
        checker_step(c, &instr);
    }
}

static void skim_body(BodyReader *b)
{
    decode_locals(&b->decoder, b->decoder.scratch, &b->declarations);
    for (Instr instr; decode_nested(&b->decoder, &instr);)
        continue;
}

static void read_each(void *argument)
{
    BodyReader *b = argument;
    for (; b->id < b->end; b->id++) {
        b->decoder.in = cursor_over(b->decoder.scratch->context, b->module->input,
                                    function_at(b->module, b->id)->source);
        b->read(b);
        expect_used_up(&b->decoder.in, "the body");
    }
}

static void read_batch(void *argument, Worker *worker, uint32_t index)
{
    BodyJob *job = argument;
    Batch *batch = &job->batches.items[index];
    BodyReader b = job->model;
    b.decoder.scratch = b.checker.arena = worker->task;
    b.id = batch->first;
    b.end = batch->end;
    if (!attempt(worker->context, read_each, &b))
        fail_in_item(worker->task, b.module, SPACE_FUNC, b.id);
    batch->used = b.decoder.used | b.checker.used;
}

static Features read_bodies(const Reader *r, Pool *pool, BodyReader model)
{
    const Module *module = r->module;
    BodyJob job = {.model = model};
    job.model.module = job.model.checker.module = module;
    job.model.decoder.allowed = job.model.checker.allowed = r->decoder.allowed;
    job.model.decoder.lacks_data_count = !module->sections[SECTION_DATA_COUNT].data;
    for (FuncId id = r->first_body; id < module->functions.count;) {
        FuncId first = id;
        for (size_t size = 0; id < module->functions.count && size < BATCH_SIZE; id++)
            size += function_at(module, id)->source.size;
        VEC_PUSH(r->decoder.scratch, job.batches, (Batch){first, id, 0});
    }
    pool_run(pool, job.batches.count, read_batch, &job);

    Features used = 0;
    VEC_FOR (Batch, batch, job.batches)
        used |= batch->used;
    return used;
}

Features validate_bodies(const Reader *r, Pool *pool)
{
    Bitset declared = declared_functions(r->module, r->decoder.scratch);
    Checker checker = {.declared = &declared, .checks_initialization = true};
    return read_bodies(r, pool, (BodyReader){.checker = checker, .read = validate_body});
}

void decode_bodies(const Reader *r, Pool *pool)
{
    read_bodies(r, pool, (BodyReader){.read = skim_body});
}

static IndexedNames names_below(IndexedNames names, uint32_t count)
{
    while (names.count > 0 && VEC_LAST(names).index >= count)
        names.count--;
    names.capacity = names.count;
    return names;
}

FlatCode decode_code(Arena *arena, const Module *module, FuncId id)
{
    const Function *function = function_at(module, id);
    Decoder d = {.in = cursor_over(arena->context, module->input, function->source),
                 .scratch = arena,
                 .allowed = FEATURES_ALL};
    FlatCode code = {0};
    uint32_t locals =
        function_signature(module, id)->params.count + decode_locals(&d, arena, &code);
    uint32_t labels = 0;
    if (module->tracks_origins)
        code.origins = NEW_UNSET(arena, Origin, cursor_left(&d.in));

    /* Instructions average just over two bytes, so this is rarely outgrown. */
    VEC_RESERVE(arena, code.instrs, cursor_left(&d.in) * 5 / 8 + 1);
    while (d.in.at < d.in.end) {
        if (code.origins)
            code.origins[code.instrs.count] = (Origin)cursor_offset(&d.in) << ORIGIN_SHIFT;
        VEC_RESERVE(arena, code.instrs, (size_t)code.instrs.count + 1);
        Instr *instr = &code.instrs.items[code.instrs.count++];
        decode_instr(&d, instr);
        if (UNLIKELY(instr->count))
            *instr = lasting_instr(arena, *instr);
    }
    for (uint32_t i = 0; function->label_names.count > 0 && i < code.instrs.count; i++)
        labels += op_opens_block(code.instrs.items[i].op);
    code.local_names = names_below(function->local_names, locals);
    code.label_names = names_below(function->label_names, labels);
    return code;
}
