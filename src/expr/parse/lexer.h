/* Cypher text to tokens. */
#ifndef GK_EXPR_PARSE_LEXER_H
#define GK_EXPR_PARSE_LEXER_H

#include "base/buf.h"

typedef enum {
    GK_TOKEN_END,
    GK_TOKEN_WORD, /* a name, or a keyword in any letter case */
    GK_TOKEN_NAME, /* in backticks, and so never a keyword */
    GK_TOKEN_STRING,
    GK_TOKEN_INTEGER, /* without its sign */
    GK_TOKEN_FLOAT,
    GK_TOKEN_SYMBOL,
} gk_token_kind;

typedef struct {
    gk_token_kind kind;
    gk_bytes text; /* without quotes and escapes */
    size_t offset;
    size_t end;
} gk_token;

/* Adds the tokens from `offset` on, and GK_TOKEN_END, to a buffer; with `one_statement`, up to the
 * first semicolon. Their text lies in the source or in the arena. Returns what is wrong at
 * `offset`, or NULL; the caller checks for memory. */
const char *gk_lex(gk_bytes source, bool one_statement, gk_arena *arena, gk_buf *tokens,
                   size_t *offset);

#endif
