/* Adds notes to a query about what is valid Cypher but can never match this store, and so is most
 * likely a mistake. Notes change no answer, and a query gets at most ten. Each function returns
 * false only if the query has failed. */
#ifndef GK_QUERY_BIND_NOTES_H
#define GK_QUERY_BIND_NOTES_H

#include "query/context.h"

/* Notes that the store has no label, edge type or property of this name. */
bool gk_note_missing(gk_query *query, gk_dictionary_id id, const char *name);

/* Notes a property that is compared with a value of the type `given`, if the property never has a
 * type that compares with that. It does nothing for other expressions, or if `given` is GK_NULL. */
bool gk_note_types(gk_query *query, const gk_expr *property, gk_type given);

/* Applies gk_note_types to each operand of a bound GK_EXPR_COMPARE that is beside a constant. */
bool gk_note_comparison(gk_query *query, const gk_expr *comparison);

/* Notes a property that is never a string, on the left of STARTS WITH, ENDS WITH, CONTAINS or
 * =~. */
bool gk_note_text_test(gk_query *query, const gk_expr *test);

/* Notes each arrow of a bound MATCH whose edges all go the other way in the store. */
bool gk_note_arrows(gk_query *query, const gk_clause *match);

#endif
