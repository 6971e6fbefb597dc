/* Text to tokens, in one pass with a stack of the open parentheses. */
#include "io/text/tokens.h"

#include "io/text/numbers.h"
#include "support/utf8.h"

static const char *const annotation_names[NO_ANNOTATION] = {
    [AT_NAME] = "name",       [AT_CUSTOM] = "custom", [AT_CHAR] = "char", [AT_STRING] = "string",
    [AT_FEATURE] = "feature", [AT_IF] = "if",         [AT_THEN] = "then", [AT_ELSE] = "else",
};

/* What an open parenthesis belongs to. Only a plain form leaves its parentheses in the tokens. */
typedef enum Nesting {
    IN_FORM,
    IN_CONDITION, /* an `@if`, before its branches, */
    AFTER_THEN,
    AFTER_ELSE,
    IN_BRANCH, /* the selected one */
} Nesting;

typedef struct Parenthesis {
    Nesting nesting;
    bool holds; /* the condition, once it is known */
    uint32_t offset, first_token;
} Parenthesis;

typedef struct Lexer {
    Arena *arena;
    const ParseOptions *options;
    Bytes text;
    size_t at;
    VEC(Token) tokens;
    VEC(Parenthesis) open;
    Buffer decoded; /* the last string */
    bool follows_wax;
} Lexer;

const char *annotation_name(Annotation annotation)
{
    return annotation < AT_NAME ? hint_section_name((HintKind)annotation)
                                : annotation_names[annotation];
}

static _Noreturn void lex_error(const Lexer *lexer, size_t offset, const char *message)
{
    fail_at(lexer->arena->context, FAIL_MALFORMED, offset, "%s", message);
}

/* Zero past the end. */
static uint8_t byte_at(Bytes text, size_t offset)
{
    return offset < text.size ? text.data[offset] : 0;
}

static bool next_are(const Lexer *lexer, uint8_t first, uint8_t second)
{
    return byte_at(lexer->text, lexer->at) == first
           && byte_at(lexer->text, lexer->at + 1) == second;
}

static bool is_id_char(uint8_t c)
{
    switch (c) {
    case '"':
    case '(':
    case ')':
    case ',':
    case ';':
    case '[':
    case ']':
    case '{':
    case '}': return false;
    default: return c > ' ' && c <= '~';
    }
}

/* The offset after the character at `offset`. */
static size_t skip_character(Context *context, Bytes text, size_t offset)
{
    if (text.data[offset] < 0x80)
        return offset + 1;
    uint32_t code_point;
    size_t size = utf8_decode((Bytes){text.data + offset, text.size - offset}, &code_point);
    if (size == 0)
        fail_at(context, FAIL_MALFORMED, offset, "malformed UTF-8 encoding");
    return offset + size;
}

/* Decodes `\u{...}`. Returns where it ends, or zero if it is not one. */
static size_t decode_unicode_escape(Buffer *out, Bytes text, size_t offset)
{
    if (byte_at(text, offset + 2) != '{')
        return 0;
    size_t first = offset + 3;
    const uint8_t *brace = memchr(text.data + first, '}', text.size - first);
    if (!brace)
        return 0;
    Bytes digits = {text.data + first, (size_t)(brace - text.data) - first};
    uint64_t code_point;
    if (read_digits(digits, 16, &code_point) != NUMBER_FINE || !is_scalar_value(code_point))
        return 0;
    put_utf8(out, (uint32_t)code_point);
    return first + digits.size + 1;
}

static size_t decode_escape(Buffer *out, Bytes text, size_t offset)
{
    static const char letters[] = "tnr\"'\\";
    static const char meanings[] = "\t\n\r\"'\\";
    uint8_t first = byte_at(text, offset + 1);
    uint32_t high = digit_value(first);
    uint32_t low = digit_value(byte_at(text, offset + 2));
    if (high < 16 && low < 16) {
        put_byte(out, (uint8_t)(high << 4 | low));
        return offset + 3;
    }
    const char *letter = first ? strchr(letters, first) : NULL;
    if (letter) {
        put_byte(out, (uint8_t)meanings[letter - letters]);
        return offset + 2;
    }
    size_t end = first == 'u' ? decode_unicode_escape(out, text, offset) : 0;
    if (end == 0)
        fail_at(out->arena->context, FAIL_MALFORMED, offset, "malformed escape sequence");
    return end;
}

size_t decode_string(Buffer *out, Bytes text, size_t offset)
{
    Context *context = out->arena->context;
    size_t at = offset + 1;
    for (uint8_t c; (c = byte_at(text, at)) != '"';) {
        if (at == text.size || c == '\n' || c == '\r')
            fail_at(context, FAIL_MALFORMED, offset, "unclosed string");
        if (c < ' ' || c == 0x7f)
            fail_at(context, FAIL_MALFORMED, at, "a control character in a string needs an escape");
        if (c == '\\') {
            at = decode_escape(out, text, at);
            continue;
        }
        for (size_t end = skip_character(context, text, at); at < end; at++)
            put_byte(out, text.data[at]);
    }
    return at + 1;
}

static void skip_string(Lexer *lexer)
{
    lexer->decoded.size = 0;
    lexer->at = decode_string(&lexer->decoded, lexer->text, lexer->at);
}

static void skip_line_comment(Lexer *lexer)
{
    Bytes text = lexer->text;
    while (lexer->at < text.size && text.data[lexer->at] != '\n' && text.data[lexer->at] != '\r')
        lexer->at = skip_character(lexer->arena->context, text, lexer->at);
}

static void skip_block_comment(Lexer *lexer)
{
    size_t start = lexer->at;
    size_t depth = 0;
    do {
        if (lexer->at == lexer->text.size)
            lex_error(lexer, start, "unclosed comment");
        if (next_are(lexer, '(', ';')) {
            depth++;
            lexer->at += 2;
        } else if (next_are(lexer, ';', ')')) {
            depth--;
            lexer->at += 2;
        } else {
            lexer->at = skip_character(lexer->arena->context, lexer->text, lexer->at);
        }
    } while (depth > 0);
}

/* Returns the byte that follows the white space and comments. */
static uint8_t skip_space(Lexer *lexer)
{
    for (;;) {
        uint8_t c = byte_at(lexer->text, lexer->at);
        if (c == ' ' || c == '\n' || c == '\t' || c == '\r')
            lexer->at++;
        else if (next_are(lexer, ';', ';'))
            skip_line_comment(lexer);
        else if (next_are(lexer, '(', ';'))
            skip_block_comment(lexer);
        else
            return c;
    }
}

static _Noreturn void illegal_character(const Lexer *lexer)
{
    Context *context = lexer->arena->context;
    skip_character(context, lexer->text, lexer->at);
    uint32_t code_point;
    utf8_decode((Bytes){lexer->text.data + lexer->at, lexer->text.size - lexer->at}, &code_point);
    fail_at(context, FAIL_MALFORMED, lexer->at, "illegal character U+%04X", code_point);
}

/* Its contents need only be tokens of any sort, with matching parentheses. */
static void skip_annotation(Lexer *lexer, size_t start)
{
    for (size_t depth = 1; depth > 0;) {
        uint8_t c = skip_space(lexer);
        if (lexer->at == lexer->text.size)
            lex_error(lexer, start, "unclosed annotation");
        if (c < ' ' || c > '~')
            illegal_character(lexer);
        if (c == '"')
            skip_string(lexer);
        else
            lexer->at++;
        depth += c == '(';
        depth -= c == ')';
    }
}

/* What follows a `$` or an `@`: plain characters, or a string. */
static Bytes scan_name(Lexer *lexer, const char *if_empty)
{
    size_t sign = lexer->at++;
    Bytes name = {lexer->text.data + lexer->at, 0};
    if (byte_at(lexer->text, lexer->at) == '"') {
        skip_string(lexer);
        name = buffer_bytes(&lexer->decoded);
        if (!is_utf8(name))
            lex_error(lexer, sign, "malformed UTF-8 encoding");
    } else {
        for (; is_id_char(byte_at(lexer->text, lexer->at)); lexer->at++)
            name.size++;
    }
    if (name.size == 0)
        lex_error(lexer, sign, if_empty);
    return name;
}

static uint32_t checked_extent(const Lexer *lexer, size_t offset, size_t extent)
{
    if (extent >> TOKEN_EXTENT_BITS)
        fail_at(lexer->arena->context, FAIL_LIMIT, offset, "the token or form is too long");
    return (uint32_t)extent;
}

static void add_token(Lexer *lexer, TokenKind kind, size_t offset, size_t extent)
{
    Token token = {(uint32_t)offset, checked_extent(lexer, offset, extent), kind,
                   lexer->follows_wax};
    lexer->follows_wax = false;
    VEC_PUSH(lexer->arena, lexer->tokens, token);
}

static Nesting current_nesting(const Lexer *lexer)
{
    return lexer->open.count ? VEC_LAST(lexer->open).nesting : IN_FORM;
}

static void check_not_between_branches(const Lexer *lexer, size_t offset)
{
    if (current_nesting(lexer) == AFTER_THEN || current_nesting(lexer) == AFTER_ELSE)
        lex_error(lexer, offset, "only one (@else ...) can follow (@then ...)");
}

static void push_parenthesis(Lexer *lexer, Nesting nesting, size_t offset)
{
    Parenthesis open = {nesting, false, (uint32_t)offset, lexer->tokens.count};
    VEC_PUSH(lexer->arena, lexer->open, open);
}

/* Evaluates the tokens since the `@if`, and takes them back. */
static bool consume_condition(Lexer *lexer, uint32_t first_token, size_t end)
{
    add_token(lexer, TOKEN_END, end, 0);
    Cursor c = {lexer->arena, lexer->text, lexer->tokens.items + first_token};
    bool holds = evaluate_condition(&c, lexer->options);
    if (!at_kind(&c, TOKEN_END))
        unexpected(&c, "(@then ...)");
    lexer->tokens.count = first_token;
    return holds;
}

static void open_branch(Lexer *lexer, size_t start, bool is_then)
{
    if (current_nesting(lexer) != (is_then ? IN_CONDITION : AFTER_THEN))
        lex_error(lexer, start, is_then ? "misplaced @then" : "misplaced @else");
    Parenthesis *conditional = &VEC_LAST(lexer->open);
    conditional->nesting = is_then ? AFTER_THEN : AFTER_ELSE;
    if (is_then)
        conditional->holds = consume_condition(lexer, conditional->first_token, start);
    if (conditional->holds == is_then)
        push_parenthesis(lexer, IN_BRANCH, start);
    else
        skip_annotation(lexer, start);
}

static void open_form(Lexer *lexer, size_t start)
{
    check_not_between_branches(lexer, start);
    push_parenthesis(lexer, IN_FORM, start);
    add_token(lexer, TOKEN_OPEN, start, 0);
}

static void open_annotation(Lexer *lexer, size_t start)
{
    Bytes name = scan_name(lexer, "empty annotation id");
    Annotation annotation = 0;
    while (annotation < NO_ANNOTATION && !bytes_are(name, annotation_name(annotation)))
        annotation++;

    if (annotation == NO_ANNOTATION) {
        skip_annotation(lexer, start);
        return;
    }
    if (annotation == AT_IF) {
        check_not_between_branches(lexer, start);
        push_parenthesis(lexer, IN_CONDITION, start);
    } else if (annotation == AT_THEN || annotation == AT_ELSE) {
        open_branch(lexer, start, annotation == AT_THEN);
    } else {
        open_form(lexer, start);
        add_token(lexer, TOKEN_ANNOTATION, start + 1, annotation);
    }
    lexer->follows_wax = annotation >= AT_CHAR;
}

static void close_parenthesis(Lexer *lexer, size_t start)
{
    if (lexer->open.count == 0)
        lex_error(lexer, start, "this parenthesis closes nothing");
    Parenthesis open = VEC_POP(lexer->open);
    if (open.nesting == IN_CONDITION)
        lex_error(lexer, open.offset, "@if needs a (@then ...)");
    if (open.nesting != IN_FORM)
        return;
    add_token(lexer, TOKEN_CLOSE, start, 1);
    lexer->tokens.items[open.first_token].extent =
        checked_extent(lexer, open.offset, lexer->tokens.count - open.first_token);
}

static void scan_atom(Lexer *lexer, uint8_t first)
{
    size_t start = lexer->at;
    TokenKind kind = TOKEN_WORD;
    if (first == '"') {
        kind = TOKEN_STRING;
        skip_string(lexer);
    } else if (first == '$') {
        kind = TOKEN_ID;
        scan_name(lexer, "empty identifier");
    } else if (is_id_char(first)) {
        while (is_id_char(byte_at(lexer->text, lexer->at)))
            lexer->at++;
    } else {
        illegal_character(lexer);
    }

    uint8_t next = byte_at(lexer->text, lexer->at);
    if (next == '"' || is_id_char(next))
        lex_error(lexer, lexer->at, "missing space between two tokens");
    check_not_between_branches(lexer, start);
    add_token(lexer, kind, start, lexer->at - start);
}

Cursor lex(Arena *arena, Bytes text, const ParseOptions *options)
{
    if (text.size > UINT32_MAX)
        fail(arena->context, FAIL_LIMIT, "the text is larger than 4 GiB");
    Lexer lexer = {.arena = arena, .options = options, .text = text, .decoded = {.arena = arena}};
    lexer.at = byte_order_mark_size(text);

    for (uint8_t c; c = skip_space(&lexer), lexer.at < text.size;) {
        if (next_are(&lexer, '(', '@'))
            open_annotation(&lexer, lexer.at++);
        else if (c == '(')
            open_form(&lexer, lexer.at++);
        else if (c == ')')
            close_parenthesis(&lexer, lexer.at++);
        else
            scan_atom(&lexer, c);
    }
    if (lexer.open.count > 0)
        lex_error(&lexer, VEC_LAST(lexer.open).offset, "this parenthesis is never closed");
    add_token(&lexer, TOKEN_END, text.size, 0);
    return (Cursor){arena, text, lexer.tokens.items};
}
