/* The conditions of `@if`, over variables that the command line defines.
 *
 *     cond ::= $variable | "string" | (major minor patch)
 *            | (and cond*) | (or cond*) | (not cond) | (= cond cond) | (<> ...) | (< ...) | ...
 *
 * Every operand is evaluated, so a misspelt variable is an error whatever the others are. */
#include "io/text/numbers.h"

enum { VERSION_PARTS = 3 };

typedef enum Sort { SORT_BOOLEAN, SORT_VERSION, SORT_STRING } Sort;

/* A boolean is its first number. */
typedef struct Operand {
    Sort sort;
    uint64_t numbers[VERSION_PARTS];
    Bytes string;
    const Token *token;
} Operand;

typedef struct Application {
    const Token *open;
    uint32_t first_operand;
} Application;

static const char *const sort_names[] = {"a boolean", "a version", "a string"};

static Operand boolean(bool value)
{
    return (Operand){.sort = SORT_BOOLEAN, .numbers = {value}};
}

static bool read_version(Bytes text, uint64_t *numbers)
{
    for (int part = 0; part < VERSION_PARTS - 1; part++) {
        const uint8_t *dot = memchr(text.data, '.', text.size);
        if (!dot)
            return false;
        size_t size = (size_t)(dot - text.data);
        if (read_digits((Bytes){text.data, size}, 10, &numbers[part]) != NUMBER_FINE)
            return false;
        text = (Bytes){dot + 1, text.size - size - 1};
    }
    return read_digits(text, 10, &numbers[VERSION_PARTS - 1]) == NUMBER_FINE;
}

static Operand defined_value(Bytes text)
{
    if (bytes_are(text, "true") || bytes_are(text, "false"))
        return boolean(bytes_are(text, "true"));
    Operand version = {.sort = SORT_VERSION};
    if (read_version(text, version.numbers))
        return version;
    return (Operand){.sort = SORT_STRING, .string = text};
}

/* The last definition wins. */
static Operand expect_variable(Cursor *c, const ParseOptions *options)
{
    const Token *token = c->at;
    Bytes name = take_id(c);
    for (uint32_t i = options->definition_count; i-- > 0;) {
        const char *definition = options->definitions[i];
        size_t size = strcspn(definition, "=");
        if (bytes_equal(name, (Bytes){(const uint8_t *)definition, size}))
            return defined_value(bytes_of(definition[size] ? definition + size + 1 : "true"));
    }
    syntax_error(c, token, "the variable %s is not set; define it with -D",
                 describe_token(c, token));
}

static Operand expect_literal(Cursor *c)
{
    if (at_kind(c, TOKEN_STRING))
        return (Operand){.sort = SORT_STRING, .string = expect_string(c)};
    if (!at_kind(c, TOKEN_OPEN))
        unexpected(c, "a condition");
    c->at++;
    Operand version = {.sort = SORT_VERSION};
    for (int part = 0; part < VERSION_PARTS; part++)
        version.numbers[part] = expect_unsigned(c, 64);
    expect_close(c);
    return version;
}

static void check_sort(const Cursor *c, const Operand *operand, Sort sort)
{
    if (operand->sort != sort)
        syntax_error(c, operand->token, "expected %s, but %s is %s", sort_names[sort],
                     describe_token(c, operand->token), sort_names[operand->sort]);
}

/* -1, 0 or 1. */
static int compare(const Operand *a, const Operand *b)
{
    for (int part = 0; part < VERSION_PARTS; part++)
        if (a->numbers[part] != b->numbers[part])
            return a->numbers[part] < b->numbers[part] ? -1 : 1;
    size_t common = MIN(a->string.size, b->string.size);
    int order = common ? memcmp(a->string.data, b->string.data, common) : 0;
    if (order != 0)
        return order < 0 ? -1 : 1;
    return (a->string.size > common) - (b->string.size > common);
}

static bool apply_comparison(const Cursor *c, const Token *head, const Operand *operands,
                             uint32_t count)
{
    static const struct {
        const char *name;
        bool holds[3]; /* when less, equal and greater */
    } comparisons[] = {
        {"=", {0, 1, 0}},  {"<>", {1, 0, 1}}, {"<", {1, 0, 0}},
        {"<=", {1, 1, 0}}, {">", {0, 0, 1}},  {">=", {0, 1, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        if (!bytes_are(word_of(c, head), comparisons[i].name))
            continue;
        if (count != 2)
            syntax_error(c, head, "%s takes two operands", describe_token(c, head));
        check_sort(c, &operands[1], operands[0].sort);
        return comparisons[i].holds[compare(&operands[0], &operands[1]) + 1];
    }
    syntax_error(c, head, "unknown operator %s in a condition", describe_token(c, head));
}

static bool apply(const Cursor *c, const Token *head, const Operand *operands, uint32_t count)
{
    Bytes name = word_of(c, head);
    if (!bytes_are(name, "and") && !bytes_are(name, "or") && !bytes_are(name, "not"))
        return apply_comparison(c, head, operands, count);
    if (bytes_are(name, "not") && count != 1)
        syntax_error(c, head, "`not` takes one operand");

    uint32_t true_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        check_sort(c, &operands[i], SORT_BOOLEAN);
        true_count += operands[i].numbers[0] != 0;
    }
    if (bytes_are(name, "and"))
        return true_count == count;
    return bytes_are(name, "or") == (true_count > 0);
}

static bool at_application(const Cursor *c)
{
    Bytes keyword = form_keyword(c);
    return keyword.size > 0 && digit_value(keyword.data[0]) >= 10;
}

bool evaluate_condition(Cursor *c, const ParseOptions *options)
{
    VEC(Operand) operands = {0};
    VEC(Application) pending = {0};
    VEC_RESERVE(c->arena, operands, 1);
    do {
        if (at_application(c)) {
            VEC_PUSH(c->arena, pending, (Application){c->at, operands.count});
            enter_form(c);
            continue;
        }
        const Token *token = c->at;
        Operand operand;
        if (pending.count > 0 && at_kind(c, TOKEN_CLOSE)) {
            Application done = VEC_POP(pending);
            token = done.open;
            operand = boolean(apply(c, token + 1, operands.items + done.first_operand,
                                    operands.count - done.first_operand));
            operands.count = done.first_operand;
            c->at++;
        } else {
            operand = at_kind(c, TOKEN_ID) ? expect_variable(c, options) : expect_literal(c);
        }
        operand.token = token;
        VEC_PUSH(c->arena, operands, operand);
    } while (pending.count > 0);

    check_sort(c, &operands.items[0], SORT_BOOLEAN);
    return operands.items[0].numbers[0];
}
