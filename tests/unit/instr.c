/* Every row of the opcode table, through the encoder, the decoder and the enumerators. */
#include "io/decode.h"
#include "io/encode.h"
#include "ir/uses.h"

#include "modules.h"

/* Two bytes for each id, and one for each label. */
static Instr sample_of(Op op, uint32_t *list)
{
    Type ref = ref_type(heap_of_id(200), true);
    const uint32_t catches[] = {HANDLE_CATCH, 202, 1, HANDLE_CATCH_ALL_REF, NO_TAG, 2};
    const uint32_t resumes[] = {HANDLE_SUSPEND, 202, 1, HANDLE_SWITCH, 203, NO_LABEL};
    memcpy(list, op == TRY_TABLE ? catches : resumes, sizeof catches);
    switch (op_immediate(op)) {
    case IMM_NONE:
    case IMM_ZERO_BYTE: return (Instr){.op = op};
    case IMM_BLOCK: return (Instr){.op = op, .b = multi_type(TYPE_SIGNATURE, 200)};
    case IMM_TRY_TABLE: return (Instr){op, 0, ref, 6, list};
    case IMM_LABEL:
    case IMM_LANE: return (Instr){.op = op, .a = 1};
    case IMM_LABEL_LIST: return (Instr){op, 0, 0, 2, list + 2};
    case IMM_BRANCH_CAST:
        list[0] = ref_type(HEAP_ANY, false);
        list[1] = ref | TYPE_EXACT;
        return (Instr){op, 1, 0, 2, list};
    case IMM_RESULT_LIST: return (Instr){.op = op, .a = ref, .b = 1};
    case IMM_HEAP_TYPE:
    case IMM_REF_TYPE: return (Instr){.op = op, .a = ref};
    case IMM_TYPE_HANDLERS: return (Instr){op, 200, 0, 6, list};
    case IMM_TYPE_TAG_HANDLERS: return (Instr){op, 200, 201, 6, list};
    case IMM_MEMARG: return memarg_instr(op, (MemArg){UINT64_C(1) << 40, 200, 1, 0}, list);
    case IMM_MEMARG_LANE: return memarg_instr(op, (MemArg){9, 200, 0, 1}, list);
    case IMM_V128:
    case IMM_SHUFFLE: return (Instr){op, 0, 0, 4, list};
    case IMM_I32:
    case IMM_F32: return (Instr){.op = op, .a = (uint32_t)-200};
    default: return (Instr){.op = op, .a = 200, .b = op_immediate(op) > IMM_DATA ? 201 : 0};
    }
}

static Bytes encoding_of(const Instr *instr)
{
    Buffer buffer = {.arena = arena};
    encode_instr(&buffer, instr);
    return buffer_bytes(&buffer);
}

static Decoder decoder_of(Bytes bytes)
{
    return (Decoder){
        .in = cursor_over(&context, bytes, bytes), .scratch = arena, .allowed = FEATURES_ALL};
}

START_TEST(every_instruction_decodes_as_it_was_encoded)
{
    for (Op op = 0; op < NO_OP; op++) {
        uint32_t list[6];
        Instr instr = sample_of(op, list), decoded;
        if (op_info(op)->code == NO_CODE) {
            ck_assert_uint_eq(instr_size(&instr), 0);
            continue;
        }
        Buffer padded = {.arena = arena}; /* so that the hot path can take it */
        put_bytes(&padded, encoding_of(&instr));
        put_little_endian(&padded, 0, 4);
        Decoder d = decoder_of(buffer_bytes(&padded));
        decode_instr(&d, &decoded);
        ck_assert_msg(cursor_left(&d.in) == 4 && instr_size(&instr) == cursor_offset(&d.in)
                          && bytes_equal(encoding_of(&decoded), encoding_of(&instr)),
                      "%s", op_info(op)->text);
    }
}

START_TEST(numbers_round_trip_at_every_width)
{
    for (uint32_t i = 0; i < 64 * 4; i++) {
        uint64_t edge = (UINT64_C(1) << i / 4) - i % 2, value = i & 2 ? ~edge : edge;
        Buffer buffer = {.arena = arena};
        put_uleb(&buffer, value);
        put_sleb(&buffer, (int64_t)value);
        ck_assert_uint_eq(buffer.size, uleb_size(value) + sleb_size((int64_t)value));
        encode_instr(&buffer, &(Instr){.op = I32_CONST, .a = (uint32_t)value});
        put_little_endian(&buffer, 0, 4);
        Decoder d = decoder_of(buffer_bytes(&buffer));
        Instr constant;
        ck_assert_uint_eq(take_unsigned(&d.in, 64), value);
        ck_assert_uint_eq((uint64_t)take_signed(&d.in, 64), value);
        decode_instr(&d, &constant);
        ck_assert_uint_eq(constant.a, (uint32_t)value);
    }
}

static uint32_t describe_use(void *text, Use use)
{
    static const char *const accesses[] = {"read",      "write", "grow",    "call",  "tail-call",
                                           "reference", "catch", "results", "params"};
    put_format(text, "%s %s %u;", accesses[use.access], space_name(use.space), use.id);
    return use.id;
}

static uint32_t next_id(void *unused, Use use)
{
    (void)unused;
    return use.id + 1;
}

static uint32_t add_id(void *sum, Use use)
{
    *(uint64_t *)sum += (UINT64_C(1) << 32) + use.id;
    return use.id;
}

START_TEST(every_use_can_be_renumbered)
{
    for (Op op = 0; op < NO_OP; op++) {
        uint32_t list[6];
        Instr instr = sample_of(op, list);
        uint64_t before = 0, after = 0;
        visit_instr_uses(&instr, add_id, &before);
        visit_instr_uses(&instr, next_id, NULL);
        visit_instr_uses(&instr, add_id, &after);
        ck_assert_msg(after == before + (before >> 32), "%s", op_info(op)->text);
    }
}

START_TEST(uses_say_what_they_do)
{
    static const struct {
        Op op;
        const char *uses;
    } cases[] = {
        {I32_CONST, ""},
        {REF_FUNC, "reference function 200;"},
        {RETURN_CALL, "tail-call function 200;"},
        {CALL_REF, "call type 200;"},
        {CALL_INDIRECT, "call type 200;call table 201;"},
        {GLOBAL_GET, "read global 200;"},
        {GLOBAL_SET, "write global 200;"},
        {TABLE_SIZE, "read table 200;"},
        {TABLE_FILL, "write table 200;"},
        {TABLE_GROW, "grow table 200;"},
        {TABLE_COPY, "write table 200;read table 201;"},
        {TABLE_INIT, "write table 201;read element segment 200;"},
        {MEMORY_GROW, "grow memory 200;"},
        {MEMORY_INIT, "write memory 201;read data segment 200;"},
        {DATA_DROP, "write data segment 200;"},
        {I32_LOAD, "read memory 200;"},
        {I32_STORE, "write memory 200;"},
        {I32_ATOMIC_RMW_ADD, "read memory 200;write memory 200;"},
        {ARRAY_INIT_DATA, "read type 200;read data segment 201;"},
        {THROW, "read tag 200;"},
        {SUSPEND, "read tag 200;"},
        {CATCH, "catch tag 200;"},
        {TRY_TABLE, "read type 200;catch tag 202;"},
        {BR_ON_CAST, "read type 200;"},
        {RESUME_THROW, "read type 200;read tag 201;catch tag 202;catch tag 203;"},
    };
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t list[6];
        Instr instr = sample_of(cases[i].op, list);
        visit_instr_uses(&instr, describe_use, &text);
        ck_assert_str_eq(text_of(&text), cases[i].uses);
    }
}

START_TEST(declarations_have_uses)
{
    Module *module = module_of(
        "(type (sub (func))) (type (sub 0 (func))) (type (func (param (ref 0)) (result (ref 1))))"
        "(type (array (ref 2))) (func (type 1)) (tag (type 0)) (memory 1) (data (global.get 0))"
        "(global i32 (i32.const 0)) (table 1 (ref 0) (ref.func 0))"
        "(elem (table 0) (global.get 0) (ref 1) (ref.func 0))");
    const char *const expected[SPACE_COUNT] = {
        [SPACE_FUNC] = "read type 1;",
        [SPACE_TABLE] = "read type 0;reference function 0;",
        [SPACE_MEMORY] = "",
        [SPACE_GLOBAL] = "",
        [SPACE_TAG] = "read type 0;",
        [SPACE_TYPE] = "read type 0;read type 0;read type 1;read type 2;",
        [SPACE_ELEM] = "write table 0;read global 0;read type 1;reference function 0;",
        [SPACE_DATA] = "write memory 0;read global 0;",
    };
    Buffer text = {.arena = arena};
    for (Space space = 0; space <= SPACE_DATA; space++) {
        for (uint32_t id = 0; id < item_count(module, space); id++)
            visit_item_uses(module, space, id, describe_use, &text);
        ck_assert_str_eq(text_of(&text), expected[space]);
    }
}

START_TEST(targets_are_the_labels)
{
    const uint32_t cases[][2] = {{NOP, 0},        {BR, 1},
                                 {BR_ON_CAST, 1}, {BR_TABLE, 1 + HANDLE_SWITCH},
                                 {TRY_TABLE, 3},  {RESUME, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t list[6], sum = 0;
        Instr instr = sample_of(cases[i][0], list);
        Targets targets = instr_targets(&instr);
        FOR_TARGETS (label, targets)
            sum += *label;
        ck_assert_uint_eq(sum, cases[i][1]);
    }
}

int main(void)
{
    return RUN_TESTS("instr", every_instruction_decodes_as_it_was_encoded,
                     numbers_round_trip_at_every_width, every_use_can_be_renumbered,
                     uses_say_what_they_do, declarations_have_uses, targets_are_the_labels);
}
