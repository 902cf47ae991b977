/* Compiles a Cypher expression into a tree, which any number of threads can then evaluate.
 *
 *   text --parse/lexer.h--> tokens --parse/expression.h--> tree (ast.h)
 *   tree --gk_expr_resolve--> tree whose variables have slots --eval/eval.h--> values
 *
 * Mappings use the two functions here. A query has a parser and a binder of its own, which are
 * built from the same parts. */
#ifndef GK_EXPR_EXPR_H
#define GK_EXPR_EXPR_H

#include "expr/parse/compiler.h"

/* Parses a text that is one expression. A syntax error is GK_INVALID. The tree lies in the
 * compiler's arena. */
gk_status gk_expr_parse(gk_compiler *compiler, gk_bytes text, gk_expr **expr, gk_error *error);

/* The variables that an expression may use. */
typedef struct {
    /* Sets the slot of a variable that the expression does not declare itself, or fails. */
    gk_status (*find)(void *context, gk_expr *variable, gk_error *error);
    void *context;
    size_t *slot_count; /* the variables of loops take slots from here on, and add to it */
    bool reproducible;  /* refuse functions of the clock and of chance */
} gk_scope;

/* Gives every variable its slot, and calls gk_expr_prepare on the other nodes. */
gk_status gk_expr_resolve(gk_compiler *compiler, gk_expr *expr, const gk_scope *scope,
                          gk_error *error);

#endif
