/* The type store: which types are the same, and the laws of the lattice. */
#include "modules.h"

static const char hierarchy[] =
    "(type $base (sub (struct)))"
    "(type $left (sub $base (struct (field i32))))"
    "(type $right (sub $base (struct (field i64))))"
    "(type $leaf (sub $left (struct (field i32 i32))))"
    "(type $twin (sub $base (struct (field i32))))"
    "(type (struct (field f32))) (type (array i8)) (type $f (func)) (type (cont $f))";

static const TypeId BASE = 0, LEFT = 1, RIGHT = 2, LEAF = 3, TWIN = 4, ARRAY = 6, FUNC = 7,
                    CONT = 8;
static const uint32_t DECLARED_COUNT = 9;

static Type ref_to(TypeId id)
{
    return ref_type(heap_of_id(id), false);
}

static TypeList list_of(const Type *type)
{
    return (TypeList){type, type != NULL};
}

START_TEST(groups_are_the_same_by_shape)
{
    const Module *module = module_of(
        "(rec (type (struct (field (ref null 1)))) (type (array (ref 0))))"
        "(rec (type (struct (field (ref null 3)))) (type (array (ref 2))))"
        "(rec (type (struct (field (ref null 1)))) (type (array (ref 0))))" /* refers outside */
        "(type (array (ref 0))) (type (array (ref 2))) (type (array (mut (ref 0))))"
        "(type (sub (array (ref 0)))) (type (array (ref (exact 0))))"
        "(type (func (param i32))) (type (func (result i32))) (rec) (rec (type (func (param "
        "i32))))");
    const TypeId canon[] = {0, 1, 0, 1, 4, 5, 6, 6, 8, 9, 10, 11, 12, 11};
    ck_assert_uint_eq(module->types.defs.count, COUNT_OF(canon));
    for (TypeId id = 0; id < COUNT_OF(canon); id++)
        ck_assert_uint_eq(type_def(&module->types, id)->canon, canon[id]);
}

START_TEST(subtyping_follows_the_declarations)
{
    const TypeStore *types = &module_of(hierarchy)->types;
    ck_assert(is_declared_subtype(types, LEAF, BASE) && is_declared_subtype(types, LEAF, TWIN));
    ck_assert(!is_declared_subtype(types, LEAF, RIGHT) && !is_declared_subtype(types, BASE, LEAF));
    ck_assert(is_same_type(types, ref_to(LEFT) | TYPE_EXACT, ref_to(TWIN) | TYPE_EXACT));
    ck_assert(!is_subtype(types, ref_to(LEAF) | TYPE_EXACT, ref_to(LEFT) | TYPE_EXACT));
    ck_assert(is_subtype(types, ref_type(HEAP_NONE, false), ref_to(LEFT) | TYPE_EXACT));
    ck_assert(!is_subtype(types, ref_type(HEAP_NOFUNC, false), ref_to(LEFT)));
    ck_assert(!is_subtype(types, ref_type(HEAP_NONE, true), ref_to(LEFT)));
    ck_assert(is_subtype(types, ref_to(ARRAY), ref_type(HEAP_EQ, true)));
    ck_assert(!is_subtype(types, ref_to(CONT), ref_type(HEAP_FUNC, true)));
    ck_assert_uint_eq(type_join(types, ref_to(LEAF), ref_to(RIGHT)), ref_to(BASE));
    ck_assert_uint_eq(type_join(types, TYPE_BOTTOM, TYPE_I32), TYPE_I32);
    ck_assert_uint_eq(type_meet(types, TYPE_I32, TYPE_I32), TYPE_I32);
}

START_TEST(join_and_meet_are_the_tightest_bounds)
{
    const TypeStore *types = &module_of(hierarchy)->types;
    VEC(Type) all = {0};
    for (int nullable = 0; nullable < 2; nullable++) {
        for (Heap heap = 0; heap < HEAP_BOTTOM; heap++)
            VEC_PUSH(arena, all, ref_type(heap, nullable));
        for (TypeId id = 0; id < DECLARED_COUNT; id++) {
            VEC_PUSH(arena, all, ref_type(heap_of_id(id), nullable));
            VEC_PUSH(arena, all, VEC_LAST(all) | TYPE_EXACT);
        }
    }
    VEC_FOR (Type, a, all) {
        VEC_FOR (Type, b, all) {
            if (heap_top(types, type_heap(*a)) != heap_top(types, type_heap(*b))) {
                ck_assert(!is_subtype(types, *a, *b));
                continue;
            }
            Type join = type_join(types, *a, *b), meet = type_meet(types, *a, *b);
            bool holds = true;
            VEC_FOR (Type, c, all) {
                holds &= is_subtype(types, join, *c)
                         == (is_subtype(types, *a, *c) && is_subtype(types, *b, *c));
                holds &= is_subtype(types, *c, meet)
                         == (is_subtype(types, *c, *a) && is_subtype(types, *c, *b));
            }
            ck_assert_msg(holds, "for %#x and %#x", *a, *b);
        }
    }
}

START_TEST(signatures_are_found_added_and_brought_back)
{
    TypeStore *types = &module_of(hierarchy)->types;
    Type left = ref_to(LEFT), twin = ref_to(TWIN);
    ck_assert_uint_eq(types_find_signature(types, list_of(NULL), list_of(NULL)), FUNC);
    ck_assert_uint_eq(types_find_signature(types, list_of(&left), list_of(NULL)), NO_TYPE_ID);
    TypeId added = types_add_signature(types, list_of(&left), list_of(NULL));
    ck_assert_uint_eq(types_add_signature(types, list_of(&twin), list_of(NULL)), added);

    types->defs.items[added].item.removed = true;
    ck_assert_uint_eq(types_find_signature(types, list_of(&left), list_of(NULL)), NO_TYPE_ID);
    ck_assert_uint_eq(types_add_signature(types, list_of(&twin), list_of(NULL)), added);
    ck_assert_uint_eq(type_def(types, added)->params.items[0], twin);
}

START_TEST(a_signature_never_comes_before_what_it_names)
{
    TypeStore *types =
        &module_of("(type (struct)) (type (func (param (ref 0)))) (type (struct))")->types;
    Type late = ref_to(2);
    types->defs.items[0].item.removed = types->defs.items[1].item.removed = true;
    ck_assert_uint_eq(types_add_signature(types, list_of(&late), list_of(NULL)), 3);
    ck_assert_uint_eq(types_find_signature(types, list_of(&late), list_of(NULL)), 3);
    ck_assert_uint_eq(type_def(types, 3)->canon, 1);
}

START_TEST(several_values_compare_one_by_one)
{
    const TypeStore *types =
        &module_of("(type (func (param eqref i32) (result anyref i32))) (type (func (result i64)))")
             ->types;
    Type results = result_type(types, 0), params = multi_type(TYPE_PARAMS, 0);
    ck_assert(is_subtype(types, params, results) && !is_subtype(types, results, params));
    ck_assert_uint_eq(type_values(types, &results).count, 2);
    ck_assert_uint_eq(result_type(types, 1), TYPE_I64);
    ck_assert_uint_eq(type_features(results), FEATURE_MULTIVALUE);
    Buffer text = {.arena = arena};
    put_type_text(&text, results);
    ck_assert_str_eq(text_of(&text), "(results of 0)");
}

START_TEST(importing_compares_types_across_modules)
{
    TypeStore shared = {.arena = arena};
    const TypeId *first = types_import(&shared, &module_of(hierarchy)->types, arena);
    const TypeId *second =
        types_import(&shared,
                     &module_of("(type (func)) (type (cont 0)) (type (sub (struct)))"
                                "(type (sub 2 (struct (field i64)))) (type (array (ref 3)))")
                          ->types,
                     arena);
    ck_assert(first[LEFT] == first[TWIN] && second[1] == first[CONT] && second[3] == first[RIGHT]);
    ck_assert_uint_eq(type_def(&shared, second[4])->fields[0].type, ref_to(first[RIGHT]));
    ck_assert_uint_eq(shared.defs.count, DECLARED_COUNT);
}

int main(void)
{
    return RUN_TESTS("types", groups_are_the_same_by_shape, subtyping_follows_the_declarations,
                     join_and_meet_are_the_tightest_bounds,
                     signatures_are_found_added_and_brought_back,
                     a_signature_never_comes_before_what_it_names,
                     several_values_compare_one_by_one, importing_compares_types_across_modules);
}
