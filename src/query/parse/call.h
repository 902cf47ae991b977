/* Parses the call of a procedure, and the SHOW commands, which become such calls. */
#ifndef GK_QUERY_PARSE_CALL_H
#define GK_QUERY_PARSE_CALL_H

#include "query/parse/parser.h"

/* Parses what follows CALL. A call that is the whole statement needs no YIELD, and gets a RETURN of
 * its columns as the clause's `next`. */
void gk_parse_procedure_call(gk_parser *parser, gk_clause *clause, bool may_be_alone);

/* Parses what follows SHOW into a list of clauses that ends with a RETURN. */
void gk_parse_show(gk_parser *parser, gk_clause *clause);

#endif
