/* Cypher's clauses and patterns, on the parser of expressions and in its manner. */
#ifndef GK_QUERY_PARSE_PARSER_H
#define GK_QUERY_PARSE_PARSER_H

#include "expr/parse/expression.h"
#include "graphkiln/query.h"
#include "query/ast.h"

/* Every gk_parser here is the first member of one of these. */
typedef struct {
    gk_parser parser;
    gk_item **conditions; /* where the next of the MATCH under way goes */
    struct {              /* handed out when memory runs out */
        gk_pattern_part pattern_part;
        gk_pattern pattern;
        gk_item item;
        gk_clause clause;
        gk_statement statement;
        gk_subquery subquery;
    } dummy;
} gk_query_parser;

/* The query's one statement, or the next of its script; NULL if that has no more. A failure stays
 * in the query. */
gk_statement *gk_parse_query(gk_query *query);

/* The rest is for the parser's own files. */

/* `in_braces`: it need not end with RETURN. */
gk_statement *gk_parse_statement(gk_parser *parser, bool in_braces);

const gk_grammar *gk_query_grammar(void);

/* A zeroed part of the tree, named as among the stand-ins: GK_PARSER_NEW(parser, clause). */
#define GK_PARSER_NEW(parser, part)                                                                \
    gk_parser_new(parser, sizeof(gk_##part), &((gk_query_parser *)(parser))->dummy.part)
void *gk_parser_new(gk_parser *parser, size_t size, void *dummy);

/* Appends to a list by its end, and gives the new item. */
gk_item *gk_parser_add_item(gk_parser *parser, gk_item ***end, gk_expr *expr, const char *name);

/* Fails with GK_UNSUPPORTED: "`what` is not supported; `remedy`". */
void gk_parser_unsupported(gk_parser *parser, const char *what, const char *remedy);

/* Patterns and their WHERE. With `single`, there is one and nothing else. */
gk_clause *gk_parse_match(gk_parser *parser, bool single);

/* The same for a shortest path that stands as a value. Its pattern has a variable. */
gk_clause *gk_parse_shortest(gk_parser *parser);

/* Whether a pattern with an edge starts there. */
bool gk_parser_at_pattern(const gk_parser *parser, size_t ahead);

/* What follows a colon: A:B, A|B, !A, (A&B)|%. */
gk_expr *gk_parse_labels(gk_parser *parser, bool of_vertex);

#endif
