/* The lattice of types, for ir/types.h. Each hierarchy is a tree with a bottom below its leaves,
 * and an exact type is a leaf of its own below the declared one. */
#include "ir/types.h"

static const struct {
    uint8_t parent, top, bottom;
} abstract_heaps[] = {
    [HEAP_ANY] = {HEAP_ANY, HEAP_ANY, HEAP_NONE},
    [HEAP_EQ] = {HEAP_ANY, HEAP_ANY, HEAP_NONE},
    [HEAP_I31] = {HEAP_EQ, HEAP_ANY, HEAP_NONE},
    [HEAP_STRUCT] = {HEAP_EQ, HEAP_ANY, HEAP_NONE},
    [HEAP_ARRAY] = {HEAP_EQ, HEAP_ANY, HEAP_NONE},
    [HEAP_NONE] = {HEAP_ANY, HEAP_ANY, HEAP_NONE},
    [HEAP_FUNC] = {HEAP_FUNC, HEAP_FUNC, HEAP_NOFUNC},
    [HEAP_NOFUNC] = {HEAP_FUNC, HEAP_FUNC, HEAP_NOFUNC},
    [HEAP_EXTERN] = {HEAP_EXTERN, HEAP_EXTERN, HEAP_NOEXTERN},
    [HEAP_NOEXTERN] = {HEAP_EXTERN, HEAP_EXTERN, HEAP_NOEXTERN},
    [HEAP_EXN] = {HEAP_EXN, HEAP_EXN, HEAP_NOEXN},
    [HEAP_NOEXN] = {HEAP_EXN, HEAP_EXN, HEAP_NOEXN},
    [HEAP_CONT] = {HEAP_CONT, HEAP_CONT, HEAP_NOCONT},
    [HEAP_NOCONT] = {HEAP_CONT, HEAP_CONT, HEAP_NOCONT},
    [HEAP_BOTTOM] = {HEAP_BOTTOM, HEAP_BOTTOM, HEAP_BOTTOM},
};

/* The least abstract heap type that is `heap` or above it. */
static Heap abstract_heap(const TypeStore *types, Heap heap)
{
    static const Heap of_form[] = {[FORM_FUNC] = HEAP_FUNC,
                                   [FORM_STRUCT] = HEAP_STRUCT,
                                   [FORM_ARRAY] = HEAP_ARRAY,
                                   [FORM_CONT] = HEAP_CONT};
    return heap < HEAP_DECLARED ? heap : of_form[type_def(types, heap - HEAP_DECLARED)->form];
}

Heap heap_top(const TypeStore *types, Heap heap)
{
    return abstract_heaps[abstract_heap(types, heap)].top;
}

Heap heap_bottom(const TypeStore *types, Heap heap)
{
    return abstract_heaps[abstract_heap(types, heap)].bottom;
}

/* The supertype at `depth`, or the type itself if it is not that deep. */
static TypeId ancestor(const TypeStore *types, TypeId id, uint32_t depth)
{
    while (type_def(types, id)->depth > depth)
        id = type_def(types, id)->super;
    return id;
}

static bool is_same_declared(const TypeStore *types, TypeId a, TypeId b)
{
    return type_def(types, a)->canon == type_def(types, b)->canon;
}

bool is_declared_subtype(const TypeStore *types, TypeId sub, TypeId super)
{
    return is_same_declared(types, ancestor(types, sub, type_def(types, super)->depth), super);
}

/* Subtyping of references, leaving null aside. */
static bool is_subheap(const TypeStore *types, Type sub, Type super)
{
    TypeId sub_id = type_id_in(sub), super_id = type_id_in(super);
    if (sub_id != NO_TYPE_ID && super_id != NO_TYPE_ID) {
        if (type_is_exact(super))
            return type_is_exact(sub) && is_same_declared(types, sub_id, super_id);
        return is_declared_subtype(types, sub_id, super_id);
    }
    Heap heap = abstract_heap(types, type_heap(sub)), wanted = type_heap(super);
    return heap == wanted || abstract_heaps[heap].parent == wanted
           || abstract_heaps[heap].top == wanted || heap == heap_bottom(types, wanted)
           || heap == HEAP_BOTTOM;
}

static bool is_single_subtype(const TypeStore *types, Type sub, Type super)
{
    if (sub == super || sub == TYPE_BOTTOM)
        return true;
    return type_is_ref(sub) && type_is_ref(super)
           && (type_is_nullable(super) || !type_is_nullable(sub)) && is_subheap(types, sub, super);
}

bool is_subtype(const TypeStore *types, Type sub, Type super)
{
    if (!type_is_multi(sub) || !type_is_multi(super) || sub == TYPE_MULTI || super == TYPE_MULTI)
        return is_single_subtype(types, sub, super);
    TypeList subs = type_values(types, &sub), supers = type_values(types, &super);
    bool holds = subs.count == supers.count;
    for (uint32_t i = 0; holds && i < subs.count; i++)
        holds = is_single_subtype(types, subs.items[i], supers.items[i]);
    return holds;
}

bool is_same_type(const TypeStore *types, Type a, Type b)
{
    return a == b || (is_subtype(types, a, b) && is_subtype(types, b, a));
}

/* The least common supertype of two heap types, neither of which is a bottom. */
static Heap common_heap(const TypeStore *types, Heap a, Heap b)
{
    if (a >= HEAP_DECLARED && b >= HEAP_DECLARED) {
        TypeId x = a - HEAP_DECLARED, y = b - HEAP_DECLARED;
        x = ancestor(types, x, type_def(types, y)->depth);
        y = ancestor(types, y, type_def(types, x)->depth);
        for (; x != NO_TYPE_ID; x = type_def(types, x)->super, y = type_def(types, y)->super)
            if (is_same_declared(types, x, y))
                return heap_of_id(x);
    }
    a = abstract_heap(types, a);
    return a == abstract_heap(types, b) ? a : abstract_heaps[a].parent;
}

Type type_join(const TypeStore *types, Type a, Type b)
{
    if (!type_is_ref(a) || !type_is_ref(b))
        return is_subtype(types, b, a) ? a : b;
    bool nullable = type_is_nullable(a) || type_is_nullable(b);
    if (is_subheap(types, b, a))
        return type_with_null(a, nullable);
    if (is_subheap(types, a, b))
        return type_with_null(b, nullable);
    return ref_type(common_heap(types, type_heap(a), type_heap(b)), nullable);
}

Type type_meet(const TypeStore *types, Type a, Type b)
{
    if (!type_is_ref(a) || !type_is_ref(b))
        return is_subtype(types, a, b) ? a : b;
    bool nullable = type_is_nullable(a) && type_is_nullable(b);
    if (is_subheap(types, a, b))
        return type_with_null(a, nullable);
    if (is_subheap(types, b, a))
        return type_with_null(b, nullable);
    return ref_type(heap_bottom(types, type_heap(a)), nullable);
}
