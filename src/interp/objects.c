/* The instructions on references, structs and arrays. Every field and element is one `Value`. */
#include "interp/machine.h"
#include "ir/algebra.h"

static const char array_out_of_bounds[] = "out of bounds array access";

static uint32_t type_bytes(Type type)
{
    switch (type) {
    case TYPE_I8: return 1;
    case TYPE_I16: return 2;
    case TYPE_I32:
    case TYPE_F32: return 4;
    case TYPE_V128: return 16;
    default: return 8;
    }
}

Value value_trimmed(Type type, Value value)
{
    return type == TYPE_V128 ? value : (Value){value.low & low_bits(8 * type_bytes(type)), 0};
}

Type object_value_type(const Store *store, const Object *object, uint32_t index)
{
    const TypeDef *def = type_def(&store->types, object->type);
    if (def->form == FORM_FUNC)
        return def->params.items[index];
    return def->fields[def->form == FORM_ARRAY ? 0 : index].type;
}

static Object *non_null(Store *store, Value ref)
{
    trap_if(store, !ref.low, "null reference");
    return object_of(store, ref);
}

bool cast_succeeds(Instance *instance, const Instr *instr, const Value *operands)
{
    Store *store = instance->store;
    Value ref = operands[0];
    Type type = op_immediate(instr->op) == IMM_BRANCH_CAST ? instr->list[1] : instr->a;
    if (op_info(instr->op)->feature != FEATURE_CUSTOM_DESCRIPTORS)
        return ref_has_type(store, ref, instance_type(instance, type));

    store->state->site = instr;
    trap_if(store, !operands[1].low, "null descriptor reference");
    if (!ref.low)
        return type_is_nullable(type);
    return ref_kind(ref) == KIND_STRUCT && object_of(store, ref)->descriptor == operands[1].low;
}

/* Checks a range of an object's values, and readies it to be written. */
static Value *open_range(Store *store, Value ref, uint64_t first, uint64_t count)
{
    Object *object = non_null(store, ref);
    trap_if(store, is_beyond(first, count, object->count), array_out_of_bounds);
    spend_fuel(store, count);
    if (store->watcher && store->watcher->change_object)
        store->watcher->change_object(store->watcher->argument, ref);
    for (uint64_t i = 0; ref_payload(ref) < store->state->marked_objects && i < count; i++)
        remember(store, &object->values[first + i], sizeof(Value));
    return object->values + first;
}

static void fill_range(Store *store, Value ref, uint64_t first, uint64_t count, Value value)
{
    Value *range = open_range(store, ref, first, count);
    value = value_trimmed(object_value_type(store, object_of(store, ref), (uint32_t)first), value);
    for (uint64_t i = 0; i < count; i++)
        range[i] = value;
}

static Value get_value(Store *store, Value ref, uint64_t index, bool is_signed)
{
    const Object *object = non_null(store, ref);
    trap_if(store, index >= object->count, array_out_of_bounds);
    Value value = object->values[index];
    if (is_signed)
        value.low = (uint32_t)sign_extend(
            value.low, 8 * type_bytes(object_value_type(store, object, (uint32_t)index)));
    return value;
}

/* Makes an object of the `count` values below `top`. */
static Value *gather(Store *store, RefKind kind, TypeId type, uint32_t count, Value *top)
{
    Value ref = allocate(store, kind, type, count);
    Object *object = object_of(store, ref);
    top -= count;
    for (uint32_t i = 0; i < count; i++)
        object->values[i] = value_trimmed(object_value_type(store, object, i), top[i]);
    *top = ref;
    return top + 1;
}

static Value *new_struct(Store *store, Op op, TypeId type, Value *top)
{
    uint32_t count = type_def(&store->types, type)->field_count;
    uint64_t descriptor = 0;
    if (op == STRUCT_NEW_DESC || op == STRUCT_NEW_DEFAULT_DESC) {
        descriptor = (--top)->low;
        trap_if(store, !descriptor, "null descriptor reference");
    }
    if (op == STRUCT_NEW || op == STRUCT_NEW_DESC)
        top = gather(store, KIND_STRUCT, type, count, top);
    else
        *top++ = allocate(store, KIND_STRUCT, type, count);
    object_of(store, top[-1])->descriptor = descriptor;
    return top;
}

/* The four instructions that fill an array from a segment. A null `*array` is yet to be made. */
static void copy_segment(Instance *instance, const Instr *instr, Value *array, uint64_t first,
                         const Value *range)
{
    Store *store = instance->store;
    TypeId type = instance->types[instr->a];
    uint64_t from = range[0].low, count = range[1].low;
    uint32_t size = type_bytes(type_def(&store->types, type)->fields[0].type);
    bool is_data = op_immediate(instr->op) == IMM_TYPE_DATA;
    trap_if(store,
            is_data ? is_beyond(from, count * size, instance->datas[instr->b].size)
                    : is_beyond(from, count, instance->elems[instr->b].count),
            "out of bounds segment access");
    if (!array->low)
        *array = allocate(store, KIND_ARRAY, type, count);

    Value *values = open_range(store, *array, first, count);
    for (uint64_t i = 0; i < count; i++)
        if (is_data)
            memcpy(&values[i], instance->datas[instr->b].data + from + i * size, size);
        else
            values[i] = instance->elems[instr->b].entries[from + i];
}

static void copy_array(Store *store, const Value *operands)
{
    const Object *source = non_null(store, operands[2]);
    uint64_t from = operands[3].low, count = operands[4].low;
    trap_if(store, is_beyond(from, count, source->count), array_out_of_bounds);
    memmove(open_range(store, operands[0], operands[1].low, count), source->values + from,
            count * sizeof(Value));
}

/* Those that name a type. */
static Value *execute_typed(Instance *instance, const Instr *instr, Value *top)
{
    Store *store = instance->store;
    TypeId type = instance->types[instr->a];
    Op op = instr->op;
    Value array = {0};
    switch (op) {
    case STRUCT_GET:
    case STRUCT_GET_S:
    case STRUCT_GET_U:
        top[-1] = get_value(store, top[-1], instr->b, op == STRUCT_GET_S);
        return top;
    case STRUCT_SET: fill_range(store, top[-2], instr->b, 1, top[-1]); return top - 2;
    case REF_GET_DESC: top[-1].low = non_null(store, top[-1])->descriptor; return top;
    case ARRAY_NEW:
        array = allocate(store, KIND_ARRAY, type, top[-1].low);
        fill_range(store, array, 0, top[-1].low, top[-2]);
        top[-2] = array;
        return top - 1;
    case ARRAY_NEW_DEFAULT: top[-1] = allocate(store, KIND_ARRAY, type, top[-1].low); return top;
    case ARRAY_NEW_FIXED: return gather(store, KIND_ARRAY, type, instr->b, top);
    case ARRAY_NEW_DATA:
    case ARRAY_NEW_ELEM:
        copy_segment(instance, instr, &array, 0, top - 2);
        top[-2] = array;
        return top - 1;
    case ARRAY_GET:
    case ARRAY_GET_S:
    case ARRAY_GET_U:
        top[-2] = get_value(store, top[-2], top[-1].low, op == ARRAY_GET_S);
        return top - 1;
    case ARRAY_SET: fill_range(store, top[-3], top[-2].low, 1, top[-1]); return top - 3;
    case ARRAY_FILL: fill_range(store, top[-4], top[-3].low, top[-1].low, top[-2]); return top - 4;
    case ARRAY_COPY: copy_array(store, top - 5); return top - 5;
    case ARRAY_INIT_DATA:
    case ARRAY_INIT_ELEM:
        non_null(store, top[-4]);
        copy_segment(instance, instr, top - 4, top[-3].low, top - 2);
        return top - 4;
    case CONT_NEW:
    case CONT_BIND: return make_continuation(instance, instr, top);
    default: return new_struct(store, op, type, top);
    }
}

Value *execute_object(Instance *instance, const Instr *instr, Value *top)
{
    Store *store = instance->store;
    switch (instr->op) {
    case ANY_CONVERT_EXTERN:
    case EXTERN_CONVERT_ANY: return top;
    case REF_NULL: *top = (Value){0}; return top + 1;
    case REF_FUNC: *top = instance->functions[instr->a]->ref; return top + 1;
    case REF_IS_NULL: top[-1].low = !top[-1].low; return top;
    case REF_EQ: top[-2].low = top[-2].low == top[-1].low; return top - 1;
    case REF_AS_NON_NULL: trap_if(store, !top[-1].low, "null reference"); return top;
    case REF_TEST: top[-1].low = cast_succeeds(instance, instr, top - 1); return top;
    case REF_CAST:
    case REF_CAST_DESC_EQ:
        top -= instr->op == REF_CAST_DESC_EQ;
        trap_if(store, !cast_succeeds(instance, instr, top - 1), "cast failure");
        return top;
    case REF_I31: top[-1] = make_ref(KIND_I31, top[-1].low & INT32_MAX); return top;
    case I31_GET_S:
    case I31_GET_U:
        trap_if(store, !top[-1].low, "null reference");
        top[-1].low = (uint32_t)sign_extend(top[-1].low, instr->op == I31_GET_S ? 31 : 32);
        return top;
    case ARRAY_LEN: top[-1].low = non_null(store, top[-1])->count; return top;
    default: return execute_typed(instance, instr, top);
    }
}
