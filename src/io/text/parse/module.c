/* The forms that a module can take in text, and the way back from its binary to that text. */
#include "io/text/parse/parser.h"

#include "support/utf8.h"

/* Of a long line, a diagnostic shows this many bytes to each side. */
enum { SHOWN_OF_LINE = 100 };

static void parse_type_fields(Parser *p)
{
    while (!at_list_end(&p->c)) {
        arena_reset(p->scratch);
        if (at_form(&p->c, "type") || at_form(&p->c, "rec"))
            parse_type_field(p);
        else
            skip_item(&p->c);
    }
}

static bool uses_wax(const Token *first, const Token *last)
{
    while (first < last && !first->follows_wax)
        first++;
    return first->follows_wax;
}

/* Reads fields to the end of the list. */
static Parsed parse_module_body(Arena *arena, Cursor *c, Bytes name)
{
    Arena *work = arena_new(arena->context);
    Parser p = {.c = {work, c->text, c->at},
                .arena = work,
                .scratch = arena_new(arena->context),
                .ops = index_ops(work),
                .name = name,
                .type_section = output_new(work)};
    for (Space space = 0; space < (Space)SPACE_COUNT; space++)
        p.scopes[space] = empty_scope(work, space_name(space));

    declare_fields(&p);
    parse_type_fields(&p);
    p.c.at = c->at;
    parse_fields(&p);
    if (p.met_unknown_type) {
        p.all_types_known = true;
        p.c.at = c->at;
        parse_fields(&p);
    }
    /* Wax declares these by itself, so the sources that are written for it do not. */
    if (uses_wax(c->at, p.c.at))
        declare_referenced(&p);
    c->at = p.c.at;

    Parsed parsed = assemble_module(arena, &p);
    arena_free(p.scratch);
    arena_free(work);
    return parsed;
}

/* Steps past `(module definition? $id?`, if it is there. */
static bool take_module_header(Cursor *c, Bytes *name)
{
    if (!take_form(c, "module"))
        return false;
    take_word(c, "definition");
    *name = take_binding(c).name;
    return true;
}

typedef struct Quotation {
    Arena *arena;
    const ParseOptions *options;
    Bytes text;
    Parsed parsed;
} Quotation;

static void parse_quotation(void *argument)
{
    Quotation *quotation = argument;
    Cursor c = lex(quotation->arena, quotation->text, quotation->options);
    Bytes name = {0};
    bool has_header = take_module_header(&c, &name);
    quotation->parsed = parse_module_body(quotation->arena, &c, name);
    if (has_header)
        expect_close(&c);
    if (!at_kind(&c, TOKEN_END))
        unexpected(&c, "the end");
}

/* Whatever is wrong with a quoted or binary module is blamed on its first string. */
static Parsed parse_embedded(Arena *arena, Cursor *c, const ParseOptions *options, bool is_quoted)
{
    uint32_t offset = c->at->offset;
    Bytes contents = take_strings(c);
    contents.data = NEW_COPY(arena, uint8_t, contents.data, contents.size);
    Quotation quotation = {arena, options, contents, .parsed.binary = contents};
    if (is_quoted && !attempt(arena->context, parse_quotation, &quotation)) {
        Failure failure = arena->context->failure;
        failure.offset = offset;
        fail_again(arena->context, &failure);
    }
    quotation.parsed.positions.count = 0;
    VEC_PUSH(arena, quotation.parsed.positions, (TextPosition){0, offset});
    return quotation.parsed;
}

Parsed parse_module_form(Arena *arena, Cursor *c, const ParseOptions *options)
{
    Bytes name = {0};
    if (!take_module_header(c, &name))
        return parse_module_body(arena, c, name);
    bool is_quoted = take_word(c, "quote");
    Parsed parsed = is_quoted || take_word(c, "binary")
                        ? parse_embedded(arena, c, options, is_quoted)
                        : parse_module_body(arena, c, name);
    expect_close(c);
    return parsed;
}

/* The other commands are only checked to be forms, and not fields that would be lost. */
static Cursor first_module_of_script(Cursor c)
{
    Cursor first = {0};
    for (; !at_kind(&c, TOKEN_END); skip_item(&c)) {
        if (form_keyword(&c).size == 0 || at_module_field(&c))
            unexpected(&c, first.at ? "a script command" : "a module");
        if (!first.at && at_form(&c, "component"))
            syntax_error(&c, c.at, "a component can only be read in the binary format");
        if (!first.at && at_form(&c, "module"))
            first = c;
    }
    if (!first.at)
        unexpected(&c, "a module");
    return first;
}

Parsed parse_text(Arena *arena, Bytes text, const ParseOptions *options)
{
    Arena *tokens = arena_new(arena->context);
    Cursor c = lex(tokens, text, options);
    bool is_all_left_out = at_kind(&c, TOKEN_END) && c.at->follows_wax;
    if (!at_module_field(&c) && !is_all_left_out)
        c = first_module_of_script(c);
    Parsed parsed = parse_module_form(arena, &c, options);
    arena_free(tokens);
    return parsed;
}

size_t text_offset_of(const Parsed *parsed, size_t binary_offset)
{
    const TextPosition *positions = parsed->positions.items;
    uint32_t low = 0;
    for (uint32_t high = parsed->positions.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (positions[middle].binary_offset <= binary_offset)
            low = middle;
        else
            high = middle;
    }
    return parsed->positions.count ? positions[low].text_offset : 0;
}

static bool is_line_end(uint8_t byte)
{
    return byte == '\n' || byte == '\r';
}

TextPlace text_place(Bytes text, size_t offset)
{
    TextPlace place = {1, 1};
    for (size_t at = byte_order_mark_size(text); at < MIN(offset, text.size); at++) {
        bool follows_return = text.data[at] == '\n' && at > 0 && text.data[at - 1] == '\r';
        if (is_line_end(text.data[at]))
            place = (TextPlace){place.line + !follows_return, 1};
        else
            place.column += !is_utf8_continuation(text.data[at]);
    }
    return place;
}

/* Shows a piece of a line, with spaces for tabs so that the caret lines up. */
static void put_excerpt(Buffer *out, Bytes text, size_t from, size_t to)
{
    uint8_t *copy = NEW_COPY(out->arena, uint8_t, text.data + from, to - from);
    for (size_t i = 0; i < to - from; i++)
        copy[i] = copy[i] == '\t' ? ' ' : copy[i];
    put_printable(out, (Bytes){copy, to - from});
}

const char *text_diagnostic(Arena *arena, const char *file, Bytes text, size_t offset,
                            const char *message)
{
    size_t first = byte_order_mark_size(text);
    offset = MAX(first, MIN(offset, text.size));
    size_t from = offset;
    while (from > first && !is_line_end(text.data[from - 1]) && offset - from < SHOWN_OF_LINE)
        from--;
    size_t to = offset;
    while (to < text.size && !is_line_end(text.data[to]) && to - offset < SHOWN_OF_LINE)
        to++;

    TextPlace place = text_place(text, offset);
    Buffer out = {.arena = arena};
    put_format(&out, "%s:%zu:%zu: %s\n", file, place.line, place.column, message);
    size_t line_start = out.size;
    put_excerpt(&out, text, from, offset);
    int indent = 0;
    for (size_t i = line_start; i < out.size; i++)
        indent += !is_utf8_continuation(out.data[i]);
    put_excerpt(&out, text, offset, to);
    put_format(&out, "\n%*s^", indent, "");
    return buffer_text(&out);
}
