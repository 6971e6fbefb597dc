#include "io/text/tokens.h"

#include "support/utf8.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_SHOWN_OF_TOKEN = 60 };

void syntax_error(const Cursor *c, const Token *at, const char *format, ...)
{
    Failure failure = {.kind = FAIL_MALFORMED, .offset = at->offset};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(failure.message, sizeof failure.message, format, arguments);
    va_end(arguments);
    fail_again(c->arena->context, &failure);
}

const char *describe_token(const Cursor *c, const Token *token)
{
    if (token->kind == TOKEN_END)
        return "the end";
    Buffer out = {.arena = c->arena};
    put_byte(&out, '`');
    if (token->kind == TOKEN_OPEN) {
        put_byte(&out, '(');
        token++;
    }
    if (token->kind == TOKEN_ANNOTATION) {
        put_format(&out, "@%s", annotation_name(token->extent));
    } else if (token->kind != TOKEN_OPEN) {
        size_t shown = MIN(token->extent, MOST_SHOWN_OF_TOKEN);
        put_printable(&out, (Bytes){c->text.data + token->offset, shown});
        put_text(&out, shown < token->extent ? "..." : "");
    }
    put_byte(&out, '`');
    return buffer_text(&out);
}

void unexpected(const Cursor *c, const char *expected)
{
    syntax_error(c, c->at, "expected %s, found %s", expected, describe_token(c, c->at));
}

bool take_word(Cursor *c, const char *word)
{
    bool found = bytes_are(word_of(c, c->at), word);
    c->at += found;
    return found;
}

bool take_form(Cursor *c, const char *keyword)
{
    bool found = at_form(c, keyword);
    if (found)
        enter_form(c);
    return found;
}

void expect_form(Cursor *c, const char *keyword)
{
    if (!take_form(c, keyword))
        unexpected(c, arena_format(c->arena, "`(%s`", keyword));
}

void expect_close(Cursor *c)
{
    if (!at_kind(c, TOKEN_CLOSE))
        unexpected(c, "`)`");
    c->at++;
}

/* Never null, so that an empty string differs from a missing one. */
static Bytes decoded_bytes(const Buffer *decoded)
{
    return decoded->size ? buffer_bytes(decoded) : bytes_of("");
}

static Bytes string_at(const Cursor *c, size_t offset)
{
    Buffer decoded = {.arena = c->arena};
    decode_string(&decoded, c->text, offset);
    return decoded_bytes(&decoded);
}

Bytes take_id(Cursor *c)
{
    if (!at_kind(c, TOKEN_ID))
        return (Bytes){0};
    const Token *token = c->at++;
    Bytes id = {c->text.data + token->offset + 1, token->extent - 1U};
    return id.data[0] == '"' ? string_at(c, token->offset + 1) : id;
}

Bytes expect_string(Cursor *c)
{
    if (!at_kind(c, TOKEN_STRING))
        unexpected(c, "a string");
    return string_at(c, c->at++->offset);
}

Bytes expect_name(Cursor *c)
{
    Bytes name = expect_string(c);
    if (!is_utf8(name))
        syntax_error(c, c->at - 1, "malformed UTF-8 encoding");
    return name;
}

Bytes take_strings(Cursor *c)
{
    Buffer decoded = {.arena = c->arena};
    while (at_kind(c, TOKEN_STRING))
        decode_string(&decoded, c->text, c->at++->offset);
    return decoded_bytes(&decoded);
}
