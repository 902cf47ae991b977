/* Holds what compiled expressions own, and does the work on a node that is needed only once. */
#ifndef GK_EXPR_PARSE_COMPILER_H
#define GK_EXPR_PARSE_COMPILER_H

#include "expr/ast.h"
#include "expr/regex.h"

/* A compiler owns the trees and regular expressions that were made with it. Zero it and set the
 * arena to start. */
typedef struct {
    gk_arena *arena;
    gk_buf regexes; /* gk_regex * */
    size_t offset;  /* after a failure: where in the text it is */
} gk_compiler;

/* Frees the regular expressions. The arena stays the caller's. */
void gk_compiler_release(gk_compiler *compiler);

/* Compiles a regular expression that lasts until the compiler is released. With `whole`, it must
 * match all of a text. */
gk_status gk_compiler_regex(gk_compiler *compiler, gk_bytes pattern, bool whole,
                            const gk_regex **regex, gk_error *error);

/* Prepares one node, but not its arguments: compiles its pattern if that is a literal, and with
 * `reproducible` refuses a call that depends on the clock or on chance. */
gk_status gk_expr_prepare(gk_compiler *compiler, gk_expr *expr, bool reproducible, gk_error *error);

#endif
