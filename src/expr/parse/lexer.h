/* Splits Cypher text into tokens. */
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
    GK_TOKEN_COMMENT, /* with the marks around it */
} gk_token_kind;

typedef struct {
    gk_token_kind kind;
    gk_bytes text; /* without quotes and escapes */
    size_t offset;
    size_t end;
} gk_token;

static inline bool gk_token_is_semicolon(const gk_token *token) {
    return token->kind == GK_TOKEN_SYMBOL && *token->text.data == ';';
}

/* Reads the first token from `offset` on. Returns NULL, or a description of what is wrong with it.
 * A wrong token has an end too, from which the caller may go on. */
const char *gk_lex_token(gk_bytes source, size_t offset, gk_arena *arena, gk_token *token);

/* Appends the gk_tokens from `*offset` on, without the comments, and then GK_TOKEN_END. With
 * `one_statement` it stops behind the first semicolon. The tokens' text lies in the source or in
 * the arena. Returns NULL, or a description of what is wrong at `*offset`. The caller checks the
 * arena and the buffer for lack of memory. */
const char *gk_lex(gk_bytes source, bool one_statement, gk_arena *arena, gk_buf *tokens,
                   size_t *offset);

#endif
