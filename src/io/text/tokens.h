/* The tokens of the text format, and a cursor over them for the parsers of modules and scripts.
 *
 * The lexer checks that parentheses match, drops comments and unknown annotations, and replaces
 * each `@if` by the branch that it selects. Every failure is FAIL_MALFORMED at a text offset. */
#ifndef WOPT_IO_TEXT_TOKENS_H
#define WOPT_IO_TEXT_TOKENS_H

#include "io/text/parse.h"
#include "ir/hints.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_WORD, /* a keyword or a number */
    TOKEN_ID,
    TOKEN_STRING,
    TOKEN_ANNOTATION, /* the name of a known one, right after its parenthesis */
} TokenKind;

/* Those before AT_NAME are hints, with the values of their `HintKind`. Those from AT_CHAR on are
 * Wax's. */
typedef enum Annotation {
    AT_NAME = NO_HINT,
    AT_CUSTOM,
    AT_CHAR,
    AT_STRING,
    AT_FEATURE,
    AT_IF,
    AT_THEN,
    AT_ELSE,
    NO_ANNOTATION,
} Annotation;

enum { TOKEN_EXTENT_BITS = 28 };

/* `extent` is the size in bytes, except that a TOKEN_OPEN has the number of tokens in its form,
 * and a TOKEN_ANNOTATION has its `Annotation`. */
typedef struct Token {
    uint32_t offset;
    uint32_t extent : TOKEN_EXTENT_BITS;
    uint32_t kind : 3;
    uint32_t follows_wax : 1; /* one of Wax's annotations opened since the token before */
} Token;

/* Copy it to look ahead. */
typedef struct Cursor {
    Arena *arena; /* for decoded strings */
    Bytes text;
    const Token *at;
} Cursor;

Cursor lex(Arena *arena, Bytes text, const ParseOptions *options);
const char *annotation_name(Annotation annotation);

/* Appends the bytes that the string literal at `offset` stands for, and returns where it ends. */
size_t decode_string(Buffer *out, Bytes text, size_t offset);

/* Evaluates the condition of an `@if`, and steps past it. */
bool evaluate_condition(Cursor *c, const ParseOptions *options);

_Noreturn void syntax_error(const Cursor *c, const Token *at, const char *format, ...)
    PRINTF_LIKE(3, 4);
_Noreturn void unexpected(const Cursor *c, const char *expected);

/* A token as a message shows it: quoted, escaped and cut short. */
const char *describe_token(const Cursor *c, const Token *token);

/* `at_` only looks. `take_` steps past what it finds. `expect_` does that or fails. */
static inline bool at_kind(const Cursor *c, TokenKind kind)
{
    return c->at->kind == kind;
}

static inline bool at_list_end(const Cursor *c)
{
    return at_kind(c, TOKEN_CLOSE) || at_kind(c, TOKEN_END);
}

/* The spelling of a word. It is empty for any other token. */
static inline Bytes word_of(const Cursor *c, const Token *token)
{
    return (Bytes){c->text.data + token->offset, token->kind == TOKEN_WORD ? token->extent : 0};
}

/* The keyword of the form that starts here, or else nothing. */
static inline Bytes form_keyword(const Cursor *c)
{
    return at_kind(c, TOKEN_OPEN) ? word_of(c, c->at + 1) : (Bytes){c->text.data, 0};
}

static inline Annotation form_annotation(const Cursor *c)
{
    bool found = at_kind(c, TOKEN_OPEN) && c->at[1].kind == TOKEN_ANNOTATION;
    return found ? c->at[1].extent : NO_ANNOTATION;
}

static inline HintKind form_hint(const Cursor *c)
{
    return form_annotation(c) < AT_NAME ? (HintKind)form_annotation(c) : NO_HINT;
}

static inline bool at_form(const Cursor *c, const char *keyword)
{
    return bytes_are(form_keyword(c), keyword);
}

/* Steps past the parenthesis and the keyword or annotation after it. */
static inline void enter_form(Cursor *c)
{
    c->at += 2;
}

/* Steps past a token, or the whole form that it opens. */
static inline void skip_item(Cursor *c)
{
    c->at += at_kind(c, TOKEN_OPEN) ? c->at->extent : 1;
}

bool take_word(Cursor *c, const char *word);
bool take_form(Cursor *c, const char *keyword);
void expect_form(Cursor *c, const char *keyword);
void expect_close(Cursor *c);

/* An identifier without its `$` and quotes. `data` is null if there is none. */
Bytes take_id(Cursor *c);

Bytes expect_string(Cursor *c);
Bytes expect_name(Cursor *c);  /* a string that is valid UTF-8 */
Bytes take_strings(Cursor *c); /* any number of them, joined */

#endif
