/* Parses the bodies of WITH and RETURN. */
#ifndef GK_QUERY_PARSE_PROJECTION_H
#define GK_QUERY_PARSE_PROJECTION_H

#include "query/parse/parser.h"

/* Parses what follows the keyword. `kind` is GK_WITH or GK_RETURN. */
void gk_parse_projection(gk_parser *parser, gk_clause *clause, gk_clause_kind kind);

/* Parses ORDER BY, SKIP and LIMIT. Returns false if there is none of them. */
bool gk_parse_paging(gk_parser *parser, gk_clause *clause);

#endif
