/* Cuts Groovy into tokens. A lexical error becomes a token too, so that it is reported only if the
 * parser gets to it. */
#ifndef GK_DIALECT_GRAPH_LOADER_GROOVY_LEXER_H
#define GK_DIALECT_GRAPH_LOADER_GROOVY_LEXER_H

#include "dialect/common/yaml_builder.h"

enum { GK_GROOVY_MAX_DEPTH = 100 };

typedef enum {
    GK_GROOVY_TOKEN_END,
    GK_GROOVY_TOKEN_WORD,
    GK_GROOVY_TOKEN_STRING, /* a string or a number */
    GK_GROOVY_TOKEN_SYMBOL,
    GK_GROOVY_TOKEN_ERROR, /* Its text is the message. */
} gk_groovy_token_kind;

typedef struct {
    gk_groovy_token_kind kind;
    const char *text;
    size_t line;
    bool starts_line;
} gk_groovy_token;

/* Returns the tokens, of which the last is GK_GROOVY_TOKEN_END. An interpolated string comes as a
 * sum between the symbols " and ), so that "a${b}c" gives " a + (b) + c ). `path` must last as long
 * as the mapping. */
const gk_groovy_token *const *gk_groovy_lex(gk_translator *tr, const char *path, const char *text);

#endif
