/* Cypher's clauses and patterns, on the parser of expressions and in its manner. */
#ifndef GK_QUERY_PARSE_H
#define GK_QUERY_PARSE_H

#include "expr/parser.h"
#include "query/tree.h"

typedef struct {
    gk_parser parser;
    gk_item **conditions; /* the end of those of the MATCH under way */
    struct {              /* for what there is no memory for */
        gk_pattern_part pattern_part;
        gk_pattern pattern;
        gk_item item;
        gk_clause clause;
        gk_statement statement;
        gk_subquery subquery;
    } stand_in;
} gk_query_parser;

/* `in_braces`: it need not end with RETURN. */
gk_statement *gk_parse_statement(gk_parser *parser, bool in_braces);

/* The rest is for the parser's own files. */

const gk_grammar *gk_query_grammar(void);

/* A zeroed part of the tree, named as among the stand-ins: GK_PARSER_NEW(parser, clause). */
#define GK_PARSER_NEW(parser, part)                                                                \
    gk_parser_new(parser, sizeof(gk_##part), &((gk_query_parser *)(parser))->stand_in.part)
void *gk_parser_new(gk_parser *parser, size_t size, void *stand_in);

/* Appends to a list by its end, and gives the new item. */
gk_item *gk_parser_add_item(gk_parser *parser, gk_item ***end, gk_expr *expr, const char *name);

/* Fails with GK_UNSUPPORTED: "`what` is not supported; `remedy`". */
void gk_parser_refuse(gk_parser *parser, const char *what, const char *remedy);

/* Patterns and their WHERE. With `single`, there is one and nothing else. */
gk_clause *gk_parse_match(gk_parser *parser, bool single);

/* The same for a shortest path that stands as a value. Its pattern has a variable. */
gk_clause *gk_parse_shortest(gk_parser *parser);

/* Whether a pattern with an edge starts there. */
bool gk_parser_sees_pattern(const gk_parser *parser, size_t ahead);

/* What follows a colon: A:B, A|B, !A, (A&B)|%. */
gk_expr *gk_parse_labels(gk_parser *parser, bool of_vertex);

#endif
