/* Parses label expressions, such as A:B, A|B, !A, (A&B)|% or $any(names). */
#ifndef GK_QUERY_PARSE_LABELS_H
#define GK_QUERY_PARSE_LABELS_H

#include "query/parse/parser.h"

/* Parses what stands behind a colon. */
gk_expr *gk_parse_labels(gk_parser *parser, bool of_vertex);

/* Returns whether some label comes from an expression. */
bool gk_labels_are_dynamic(const gk_expr *labels);

/* Returns the test that a vertex or an edge has the labels. */
gk_expr *gk_parser_test_labels(gk_parser *parser, size_t offset, gk_expr *subject, gk_expr *labels);

#endif
