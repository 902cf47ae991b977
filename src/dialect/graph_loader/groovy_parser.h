/* As much of Groovy's syntax as a declarative script uses. Nothing here runs anything.
 *
 * A block is parsed only when it is asked for, so one that holds other code does no harm unless it
 * is needed. */
#ifndef GK_DIALECT_GRAPH_LOADER_GROOVY_PARSER_H
#define GK_DIALECT_GRAPH_LOADER_GROOVY_PARSER_H

#include "dialect/common/translator.h"

enum { GK_GROOVY_MAX_DEPTH = 100 };

typedef enum {
    GK_GROOVY_TOKEN_END,
    GK_GROOVY_TOKEN_WORD,
    GK_GROOVY_TOKEN_STRING, /* numbers too; one with values in it comes as a sum between " and ) */
    GK_GROOVY_TOKEN_SYMBOL,
    GK_GROOVY_TOKEN_ERROR, /* the text says what */
} gk_groovy_token_kind;

typedef struct {
    gk_groovy_token_kind kind;
    const char *text;
    size_t line;
    bool starts_line;
} gk_groovy_token;

/* The last token is GK_GROOVY_TOKEN_END. The path must last as long as the tree. */
const gk_groovy_token *const *gk_groovy_lex(gk_translator *tr, const char *path, const char *text);

typedef enum {
    GK_GROOVY_TEXT,
    GK_GROOVY_NAME,
    GK_GROOVY_CALL,     /* of `text`, on the target if there is one; also a member, or `new` */
    GK_GROOVY_OPERATOR, /* `text` over its parts; also "?", "if", "throw" and "list" */
    GK_GROOVY_ASSIGN,   /* to `text` */
    GK_GROOVY_PAIR,     /* the argument `text: value` */
    GK_GROOVY_BLOCK,
} gk_groovy_kind;

typedef struct gk_groovy {
    gk_groovy_kind kind;
    const char *text;
    const struct gk_groovy *target;
    gk_ptrs parts;
    const char *path;
    size_t line;
    const gk_groovy_token *const *tokens; /* of a block */
} gk_groovy;

/* A whole file, as a block. */
const gk_groovy *gk_groovy_parse_file(gk_translator *tr, const char *path, const char *text);

gk_ptrs gk_groovy_parse_block(gk_translator *tr, const gk_groovy *block);

static inline const gk_groovy *gk_groovy_child(const gk_groovy *code, size_t index) {
    return index < code->parts.count ? code->parts.items[index] : NULL;
}

static inline bool gk_groovy_is(const gk_groovy *code, gk_groovy_kind kind, const char *text) {
    return code && code->kind == kind && gk_same_text(code->text, text);
}

static inline void gk_groovy_locate(gk_translator *tr, const gk_groovy *code) {
    gk_translator_locate(tr, code->path, code->line, 0);
}

#endif
