/* Notes on what is no error in Cypher but can never match this store, and so is most likely a slip.
 * They change no answer. Each function returns false only after a failure of the query. */
#ifndef GK_QUERY_BIND_NOTES_H
#define GK_QUERY_BIND_NOTES_H

#include "query/query.h"

/* For a name that the store lacks. */
bool gk_note_missing(gk_query *query, gk_dictionary_id id, const char *name);

/* Looks in a bound GK_EXPR_COMPARE for a property beside a constant of a type that it never has. */
bool gk_note_comparison(gk_query *query, const gk_expr *comparison);

/* The same for any expression that is compared with a value of that type, or GK_NULL if unknown. */
bool gk_note_types(gk_query *query, const gk_expr *property, gk_type given);

/* The same for STARTS WITH and its like. */
bool gk_note_text_test(gk_query *query, const gk_expr *test);

/* Looks in a bound MATCH for an arrow whose edges all go the other way. */
bool gk_note_arrows(gk_query *query, const gk_clause *match);

#endif
