/* What the command line cannot show of the reader: feature sets, offsets, limits, edited modules.
 */
#include "validate/declarations.h"
#include "validate/limits.h"

#include "modules.h"

#define BINARY(sections) "(module binary \"\\00asm\\01\\00\\00\\00" sections "\")"
#define ONE_FUNCTION "\\01\\04\\01\\60\\00\\00\\03\\02\\01\\00"

static const struct {
    const char *text;
    Features needs;
} feature_cases[] = {
    {"(table 1 funcref) (memory 1) (global (mut i32) (i32.const 0)) (elem (i32.const 0) 0)"
     "(data (i32.const 0)) (func (call_indirect (memory.size)))",
     FEATURE_MVP},
    {"(import \"\" \"\" (global (mut i32)))", FEATURE_MUTABLE_GLOBALS},
    {"(global (export \"\") (mut i32) (i32.const 0))", FEATURE_MUTABLE_GLOBALS},
    {"(func (drop (i32.extend8_s (i32.const 0))))", FEATURE_SIGN_EXT},
    {"(func (drop (i32.trunc_sat_f32_s (f32.const 0))))", FEATURE_SATURATING_TRUNC},
    {"(type (func (result i32 i32)))", FEATURE_MULTIVALUE},
    {"(func (i32.const 0) (block (param i32) (drop)))", FEATURE_MULTIVALUE},
    {"(data \"\")", FEATURE_BULK_MEMORY},
    {"(elem func)", FEATURE_BULK_MEMORY},
    {BINARY("\\0c\\01\\00"), FEATURE_BULK_MEMORY},
    {BINARY("\\05\\03\\01\\00\\00\\0b\\07\\01\\02\\00\\41\\00\\0b\\00"), FEATURE_BULK_MEMORY},
    {"(memory 1) (func (memory.fill (unreachable)))", FEATURE_BULK_MEMORY_OPT},
    {"(table 1 funcref) (table 1 funcref)", FEATURE_REFERENCE_TYPES},
    {"(func (local externref))", FEATURE_REFERENCE_TYPES},
    {"(elem declare func 0) (func (drop (ref.func 0)))", FEATURE_REFERENCE_TYPES},
    {BINARY(ONE_FUNCTION "\\04\\04\\01\\70\\00\\00\\0a\\09\\01\\07\\00\\00\\11\\00\\80\\00\\0b"),
     FEATURE_CALL_INDIRECT_OVERLONG},
    {"(func (param v128))", FEATURE_SIMD},
    {"(func (drop (i8x16.relaxed_swizzle (unreachable))))", FEATURE_RELAXED_SIMD},
    {"(func (return_call 0))", FEATURE_TAIL_CALL},
    {"(type (struct))", FEATURE_GC},
    {"(type (sub (func)))", FEATURE_GC},
    {BINARY("\\01\\06\\01\\4e\\01\\60\\00\\00"), FEATURE_GC},
    {BINARY("\\04\\05\\01\\63\\70\\00\\00"), FEATURE_GC},
    {"(global i32 (i32.const 0)) (global i32 (global.get 0))", FEATURE_GC},
    {"(table 1 funcref (ref.null func))", FEATURE_GC | FEATURE_REFERENCE_TYPES},
    {"(tag)", FEATURE_EXCEPTIONS},
    {"(func (try_table))", FEATURE_EXNREF},
    {"(func (param exnref))", FEATURE_EXNREF | FEATURE_REFERENCE_TYPES},
    {"(func try end)", FEATURE_LEGACY_EXCEPTIONS},
    {"(table i64 1 funcref)", FEATURE_MEMORY64},
    {BINARY("\\05\\08\\01\\00\\80\\80\\80\\80\\80\\00"), FEATURE_MEMORY64},
    {"(memory 1) (memory 1)", FEATURE_MULTIMEMORY},
    {BINARY(ONE_FUNCTION "\\05\\03\\01\\00\\00\\0a\\0a\\01\\08\\00\\00\\28\\40\\00\\00\\1a\\0b"),
     FEATURE_MULTIMEMORY},
    {"(global i32 (i32.add (i32.const 0) (i32.const 0)))", FEATURE_EXTENDED_CONST},
    {"(memory 1 1 shared)", FEATURE_THREADS},
    {"(tag (result i32))", FEATURE_EXCEPTIONS | FEATURE_STACK_SWITCHING},
    {"(import \"\" \"\" (func (exact)))", FEATURE_CUSTOM_DESCRIPTORS},
    {"(func (result anyref) (br_on_cast 0 i31ref eqref (unreachable)))",
     FEATURE_GC | FEATURE_REFERENCE_TYPES | FEATURE_CUSTOM_DESCRIPTORS},
    {"(memory 1 (pagesize 1))", FEATURE_CUSTOM_PAGE_SIZES},
    {"(func (drop (drop (i64.mul_wide_u (unreachable)))))", FEATURE_WIDE_ARITHMETIC},
    {BINARY("\\02\\09\\01\\01m\\00\\7e\\03\\7f\\00\\00"), FEATURE_COMPACT_IMPORTS},
};

START_TEST(a_module_needs_exactly_the_features_that_it_uses)
{
    for (size_t i = 0; i < COUNT_OF(feature_cases); i++) {
        const char *text = feature_cases[i].text;
        const Module *module = module_of(text);
        Features used = module->used_features;
        ck_assert_msg(used == feature_cases[i].needs, "%s uses %#x", text, used);
        ck_assert_msg(try_read(module->input, used), "%s", text);
        for (Features left = used; left; left &= left - 1)
            ck_assert_msg(!try_read(module->input, FEATURES_ALL & ~(left & -left)), "%s", text);
    }
    ck_assert_str_eq(context.failure.message, "a group of imports needs --enable-compact-imports");
}

START_TEST(every_feature_has_names)
{
    Features flag, section;
    for (Features feature = 1; feature & FEATURES_ALL; feature *= 2) {
        ck_assert(features_named(bytes_of(feature_flag(feature)), &flag) && flag & feature);
        ck_assert(features_named(bytes_of(feature_section_name(feature)), &section)
                  && section == flag);
    }
    ck_assert(features_named(bytes_of("strings"), &flag) && flag == 0);
    ck_assert(!features_named(bytes_of("bulk"), &flag));
}

static void expect_failure(Bytes input, FailureKind kind, const char *message)
{
    ck_assert_ptr_null(try_read(input, FEATURES_ALL));
    ck_assert_int_eq(context.failure.kind, kind);
    ck_assert_msg(strstr(context.failure.message, message), "%s", context.failure.message);
}

START_TEST(a_failure_has_the_offset_of_its_cause)
{
    Bytes input = binary_of("(func (drop (i64.eqz (i32.const 0))))");
    expect_failure(input, FAIL_INVALID, "expected i64, found i32");
    ck_assert_uint_eq(input.data[context.failure.offset], op_info(I64_EQZ)->code);
    expect_failure(binary_of(BINARY("\\05\\06\\02\\00\\00\\01\\02\\01")), FAIL_INVALID,
                   "memory 1:");
    ck_assert_uint_eq(context.failure.offset, 13);
}

START_TEST(a_module_that_is_cut_inside_a_section_is_malformed)
{
    Bytes input = binary_of("(type (func)) (func (drop (i64.const -1000000)))");
    uint32_t whole = 0;
    for (size_t size = 0; size < input.size; size++) {
        if (try_read((Bytes){NEW_COPY(arena, uint8_t, input.data, size), size}, FEATURES_ALL))
            whole++;
        else
            ck_assert_int_eq(context.failure.kind, FAIL_MALFORMED);
    }
    ck_assert_uint_eq(whole, 2); /* after the header, and after the types */
}

static const char *repeated(const char *before, const char *piece, uint32_t count,
                            const char *after)
{
    Buffer text = {.arena = arena};
    put_text(&text, before);
    while (count-- > 0)
        put_text(&text, piece);
    put_text(&text, after);
    return text_of(&text);
}

START_TEST(nesting_and_branch_tables_have_no_limit)
{
    enum { DEPTH = 300000 };
    const char *text = repeated("(func ", "block ", DEPTH, "i32.const 0 br_table ");
    text = repeated(text, "299999 ", 2 * ENGINE_BR_TABLE_TARGETS, "");
    const Module *module = module_of(repeated(text, "end ", DEPTH, ")"));
    ck_assert_uint_eq(decode_code(arena, module, 0).instrs.count, 2 * DEPTH + 3);
}

static const char *subtype_chain(uint32_t depth)
{
    Buffer text = {.arena = arena};
    put_text(&text, "(type (sub (struct)))");
    for (uint32_t super = 0; super < depth; super++)
        put_format(&text, "(type (sub %u (struct)))", super);
    return text_of(&text);
}

static void expect_limit(const char *before, const char *piece, uint32_t most, const char *after)
{
    module_of(repeated(before, piece, most, after));
    expect_failure(binary_of(repeated(before, piece, most + 1, after)), FAIL_LIMIT, "too many");
}

START_TEST(a_limit_admits_its_own_value)
{
    expect_limit("(func (param i32) (local", " i32", LIMIT_LOCALS - 1, "))");
    expect_limit("(type (func (param", " i32", LIMIT_PARAMS, ")))");
    expect_limit("(type (struct (field", " i8", LIMIT_STRUCT_FIELDS, ")))");
    expect_limit("", "(memory 0)", LIMIT_MEMORIES, "");
    expect_limit(repeated("(func (result", " i32", 4096, ")"), " call 0", LIMIT_STACK_HEIGHT / 4096,
                 " return)");
    module_of(subtype_chain(LIMIT_SUBTYPE_DEPTH));
    expect_failure(binary_of(subtype_chain(LIMIT_SUBTYPE_DEPTH + 1)), FAIL_LIMIT, "supertypes");
}

START_TEST(a_list_that_is_too_long_is_refused_before_it_is_read)
{
    for (SectionId id = SECTION_TYPE; id <= SECTION_TAG; id++) {
        if (id == SECTION_START || id == SECTION_CODE || id == SECTION_DATA_COUNT)
            continue;
        uint32_t count = LIMIT_ITEMS + 1;
        Buffer input = {.arena = arena};
        put_bytes(&input, binary_of("(module)"));
        put_byte(&input, id);
        put_uleb(&input, uleb_size(count) + count);
        put_uleb(&input, count);
        put_bytes(&input, (Bytes){NEW_ARRAY(arena, uint8_t, count), count});
        expect_failure(buffer_bytes(&input), FAIL_LIMIT, "too many");
        ck_assert_uint_eq(context.failure.offset, input.size - count);
        arena_reset(arena);
    }
}

START_TEST(flat_code_has_its_origins_and_its_own_lists)
{
    Module *module = module_of("(func (local $x i32) (block $out (br_table 0 1 (local.get $x))) "
                               "(br_table 0 (unreachable)))");
    module->tracks_origins = true;
    FlatCode code = decode_code(arena, module, 0);
    ck_assert_ptr_nonnull(code.origins);
    for (uint32_t i = 0; i < code.instrs.count; i++)
        ck_assert_uint_eq(module->input.data[origin_offset(code.origins[i])],
                          op_info(code.instrs.items[i].op)->code);
    ck_assert(code.instrs.items[2].list[0] == 0 && code.instrs.items[2].list[1] == 1);
    ck_assert_ptr_ne(code.instrs.items[2].list, code.instrs.items[5].list);
    ck_assert(bytes_are(code.local_names.items[0].name, "x"));
    ck_assert(bytes_are(code.label_names.items[0].name, "out"));
}

static void validate_again(void *module)
{
    validate_declarations(module, FEATURES_ALL, arena);
}

START_TEST(an_edited_module_is_validated_as_it_will_be_written)
{
    Module *module = module_of("(global i32 (i32.const 0)) (global i32 (global.get 0))");
    VEC_PUSH(arena, module->order[SPACE_GLOBAL], 1);
    ck_assert_int_eq(failure_of(validate_again, module), FAIL_INVALID);
    module->order[SPACE_GLOBAL].count = 0;
    ck_assert_int_eq(failure_of(validate_again, module), FAIL_NONE);
    module->globals.items[0].item.removed = true;
    ck_assert_int_eq(failure_of(validate_again, module), FAIL_INVALID);
    ck_assert_str_eq(context.failure.message,
                     "global 1: global.get: unknown global 0: it was removed");
    module->globals.items[1].item.removed = true;
    ck_assert_int_eq(failure_of(validate_again, module), FAIL_NONE);
}

int main(void)
{
    return RUN_TESTS("read", a_module_needs_exactly_the_features_that_it_uses,
                     every_feature_has_names, a_failure_has_the_offset_of_its_cause,
                     a_module_that_is_cut_inside_a_section_is_malformed,
                     nesting_and_branch_tables_have_no_limit, a_limit_admits_its_own_value,
                     a_list_that_is_too_long_is_refused_before_it_is_read,
                     flat_code_has_its_origins_and_its_own_lists,
                     an_edited_module_is_validated_as_it_will_be_written);
}
