/* The grammar of expressions, by recursive descent and precedence climbing. The parser's gk_grammar
 * may add forms to it. */
#ifndef GK_EXPR_PARSE_EXPRESSION_H
#define GK_EXPR_PARSE_EXPRESSION_H

#include "expr/parse/parser.h"

gk_expr *gk_parse_expression(gk_parser *parser);

/* Parses the expression behind the token `lead`, or returns NULL if that token is not next. */
gk_expr *gk_parse_after(gk_parser *parser, const char *lead);

/* Parses what an operator works on, with any property, index or slice behind it. `negative` says
 * that the caller has taken the minus sign of the integer that comes next. */
gk_expr *gk_parse_operand(gk_parser *parser, bool negative);

/* Parses arguments up to the closing parenthesis, checks their number, and returns a node that
 * calls `function` on them. */
gk_expr *gk_parse_arguments(gk_parser *parser, gk_expr_kind kind,
                            const struct gk_function *function, size_t offset);

#endif
