/* Parses a statement: its clauses, and the branches of a UNION. Clauses that would write, or that
 * are not supported, are refused with a remedy. */
#ifndef GK_QUERY_PARSE_CLAUSE_H
#define GK_QUERY_PARSE_CLAUSE_H

#include "query/parse/parser.h"

/* `in_braces` is for the body of EXISTS { } or COUNT { }, which need not end with RETURN. */
gk_statement *gk_parse_statement(gk_parser *parser, bool in_braces);

#endif
