/* Parses as much of Groovy's syntax as a declarative script uses, by recursive descent.
 *
 * A block is parsed only when its statements are asked for, so a block that holds other code does
 * no harm unless it is needed. */
#ifndef GK_DIALECT_GRAPH_LOADER_GROOVY_PARSER_H
#define GK_DIALECT_GRAPH_LOADER_GROOVY_PARSER_H

#include "dialect/graph_loader/groovy_lexer.h"

typedef enum {
    GK_GROOVY_TEXT,
    GK_GROOVY_NAME,
    GK_GROOVY_CALL,     /* `target.text(children)`; also a member, or "new Class" */
    GK_GROOVY_OPERATOR, /* `text` applied to the children; also "?", "if", "throw" and "list" */
    GK_GROOVY_ASSIGN,   /* `text = child` */
    GK_GROOVY_PAIR,     /* the argument `text: child` */
    GK_GROOVY_BLOCK,
} gk_groovy_kind;

/* A node of the syntax tree. */
typedef struct gk_groovy {
    gk_groovy_kind kind;
    const char *text;
    const struct gk_groovy *target; /* what a call is made on, or NULL */
    gk_ptrs children;
    const char *path;
    size_t line;
    const gk_groovy_token *const *tokens; /* where a block's contents start */
} gk_groovy;

/* Returns a whole file as a block. */
const gk_groovy *gk_groovy_parse_file(gk_translator *tr, const char *path, const char *text);

/* Returns the statements of a block, each a gk_groovy. */
gk_ptrs gk_groovy_parse_block(gk_translator *tr, const gk_groovy *block);

/* Returns NULL if the node has no such child. */
static inline const gk_groovy *gk_groovy_child(const gk_groovy *node, size_t index) {
    return index < node->children.count ? node->children.items[index] : NULL;
}

static inline bool gk_groovy_is(const gk_groovy *node, gk_groovy_kind kind, const char *text) {
    return node && node->kind == kind && gk_same_text(node->text, text);
}

static inline void gk_groovy_locate(gk_translator *tr, const gk_groovy *node) {
    gk_translator_locate(tr, node->path, node->line);
}

#endif
