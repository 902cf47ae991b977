/* The parser of queries, which extends that of expressions. It handles failure in the same way:
 * after one, every new part of the tree is a dummy. */
#ifndef GK_QUERY_PARSE_PARSER_H
#define GK_QUERY_PARSE_PARSER_H

#include "expr/parse/expression.h"
#include "query/ast.h"

/* Every gk_parser in this folder is the first member of one of these. */
typedef struct {
    gk_parser parser;
    gk_item **conditions; /* the end of the list of conditions of the current MATCH */
    size_t unnamed;       /* the variables that have been given a name */
    struct {              /* handed out when memory runs out */
        gk_pattern_part pattern_part;
        gk_pattern pattern;
        gk_item item;
        gk_clause clause;
        gk_statement statement;
        gk_subquery subquery;
    } dummy;
} gk_query_parser;

/* Returns a zeroed part of the tree. `part` names a member of `dummy`, as in GK_PARSER_NEW(parser,
 * clause). */
#define GK_PARSER_NEW(parser, part)                                                                \
    gk_parser_new(parser, sizeof(gk_##part), &((gk_query_parser *)(parser))->dummy.part)
void *gk_parser_new(gk_parser *parser, size_t size, void *dummy);

/* Appends an item to the list that ends at `*end`, moves `*end` on, and returns the item. */
gk_item *gk_parser_add_item(gk_parser *parser, gk_item ***end, gk_expr *expr, const char *name);

/* Parses names with dots between them, and returns them joined. */
const char *gk_parse_dotted_name(gk_parser *parser);

/* Returns a variable with a name that no other has. */
gk_expr *gk_parser_unnamed(gk_parser *parser, size_t offset);

/* Returns all(variable IN list WHERE test). */
gk_expr *gk_parser_for_all(gk_parser *parser, const gk_expr *variable, gk_expr *list,
                           gk_expr *test);

/* Fails at the next token with this status and the message "WHAT FACT; REMEDY". */
void gk_parser_fail_as(gk_parser *parser, gk_status status, const char *what, const char *fact,
                       const char *remedy);

/* Fails with GK_UNSUPPORTED and the message "WHAT is not supported; REMEDY". */
void gk_parser_unsupported(gk_parser *parser, const char *what, const char *remedy);

#endif
