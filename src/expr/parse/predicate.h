/* The tests that follow their operand: IS NULL, IS TYPED, :: and IS NORMALIZED. */
#ifndef GK_EXPR_PARSE_PREDICATE_H
#define GK_EXPR_PARSE_PREDICATE_H

#include "expr/parse/parser.h"

/* Parses such a test, from its IS or :: on. */
gk_expr *gk_parse_predicate(gk_parser *parser, gk_expr *operand);

/* Takes NFC, NFD, NFKC or NFKD, and returns it as a literal. Returns NULL if none is next. */
gk_expr *gk_parse_normal_form(gk_parser *parser);

#endif
