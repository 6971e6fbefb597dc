#include "validate/rules.h"

#include "validate/limits.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_TYPES_SHOWN = 12 };

void reject(const Checker *c, const char *format, ...)
{
    char reason[FAILURE_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (c->op == NO_OP)
        fail_at(c->arena->context, FAIL_INVALID, c->offset, "%s", reason);
    fail_at(c->arena->context, FAIL_INVALID, c->offset, "%s: %s", op_info(c->op)->text, reason);
}

static const char *finish_text(Buffer *text)
{
    put_byte(text, 0);
    return (const char *)text->data;
}

const char *type_text(const Checker *c, Type type)
{
    Buffer text = {.arena = c->arena};
    put_type_text(&text, type);
    return finish_text(&text);
}

const char *list_text(const Checker *c, TypeList list)
{
    Buffer text = {.arena = c->arena};
    put_byte(&text, '[');
    for (uint32_t i = 0; i < MIN(list.count, MOST_TYPES_SHOWN); i++) {
        put_text(&text, i ? " " : "");
        put_type_text(&text, list.items[i]);
    }
    if (list.count > MOST_TYPES_SHOWN)
        put_format(&text, " and %u more", list.count - MOST_TYPES_SHOWN);
    put_byte(&text, ']');
    return finish_text(&text);
}

static _Noreturn void reject_texts(const Checker *c, const char *what, const char *expected,
                                   const char *found)
{
    reject(c, "type mismatch%s%s: expected %s, found %s", what ? " in " : "", what ? what : "",
           expected, found);
}

void reject_mismatch(const Checker *c, const char *what, Type expected, Type found)
{
    reject_texts(c, what, expected == NO_TYPE ? "a value" : type_text(c, expected),
                 type_text(c, found));
}

bool lists_match(const Checker *c, TypeList sub, TypeList super)
{
    bool holds = sub.count == super.count;
    for (uint32_t i = 0; holds && i < sub.count; i++)
        holds = matches(c, sub.items[i], super.items[i]);
    return holds;
}

void expect_sublist(const Checker *c, const char *what, TypeList found, TypeList expected)
{
    if (!lists_match(c, found, expected))
        reject_texts(c, what, list_text(c, expected), list_text(c, found));
}

Type pop_slowly(Checker *c, Type expected)
{
    c->popped++;
    if (c->stack.count == c->floor) {
        if (!VEC_LAST(c->frames).unreachable)
            reject_mismatch(c, NULL, expected, TYPE_VOID);
        return TYPE_BOTTOM;
    }
    if (expected != NO_TYPE)
        expect_subtype(c, NULL, VEC_LAST(c->stack), expected);
    return VEC_POP(c->stack);
}

Type pop_ref(Checker *c)
{
    Type type = pop_any(c);
    if (type == TYPE_BOTTOM)
        return ref_type(HEAP_BOTTOM, false);
    if (!type_is_ref(type))
        reject_texts(c, NULL, "a reference", type_text(c, type));
    return type;
}

void push_several(Checker *c, TypeList list)
{
    uint32_t height = c->stack.count + list.count;
    if (height > LIMIT_STACK_HEIGHT)
        fail_at(c->arena->context, FAIL_LIMIT, c->offset,
                "too many values on the stack: the limit is %d", LIMIT_STACK_HEIGHT);
    VEC_RESERVE(c->arena, c->stack, height);
    memcpy(c->stack.items + c->stack.count, list.items, list.count * sizeof(Type));
    c->stack.count = height;
}

Item *known_item(const Checker *c, Space space, uint32_t id)
{
    uint32_t count = item_count(c->module, space);
    if (id >= count) {
        bool is_clamped = id == (space == SPACE_MEMORY ? LIMIT_MEMORIES : LIMIT_ITEMS);
        reject(c, "unknown %s %u%s: the module has %u", space_name(space), id,
               is_clamped ? " or higher" : "", count);
    }
    Item *item = item_at(c->module, space, id);
    if (item->removed)
        reject(c, "unknown %s %u: it was removed", space_name(space), id);
    return item;
}

const TypeDef *known_type(const Checker *c, TypeId id, TypeForm form)
{
    static const char *const names[] = {[FORM_FUNC] = "a function",
                                        [FORM_STRUCT] = "a struct",
                                        [FORM_ARRAY] = "an array",
                                        [FORM_CONT] = "a continuation"};
    const TypeDef *def = (const TypeDef *)known_item(c, SPACE_TYPE, id);
    if (def->form != form)
        reject(c, "expected %s type, found that type %u is %s type", names[form], id,
               names[def->form]);
    return def;
}

void check_features(Checker *checker, Features features, const char *what)
{
    Features missing = features & ~checker->allowed;
    if (missing)
        reject(checker, "%s needs --enable-%s", what, feature_flag(missing & -missing));
    checker->used |= features;
}

void check_value_type(Checker *checker, Type type)
{
    if (type >= TYPE_I32 && type <= TYPE_F64)
        return;
    if (type != TYPE_V128 && !type_is_ref(type))
        reject(checker, "expected a value type, found %s", type_text(checker, type));
    if (type_id_in(type) != NO_TYPE_ID)
        known_item(checker, SPACE_TYPE, type_id_in(type));
    Features features = type_features(type);
    check_features(checker, features, features & ~checker->allowed ? type_text(checker, type) : "");
}
