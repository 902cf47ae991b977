/* Adds notes to a query about what is valid Cypher but can never match this store, and so is most
 * likely a mistake. Notes change no answer, and a query gets at most ten. In a strict query,
 * those about names and types are failures. Each function returns
 * false only if the query has failed. */
#ifndef GK_QUERY_BIND_NOTES_H
#define GK_QUERY_BIND_NOTES_H

#include "query/prepared.h"

/* Notes a named GK_EXPR_LABEL that the store lacks, or that nothing in it has. `owner` is the type
 * of what is tested, or GK_NULL if that is not known. */
bool gk_note_label(gk_prepared *query, const gk_expr *label, gk_type owner);

/* Notes a property that no GK_VERTEX or GK_EDGE has, or none that passes the test `labels`, which
 * may be NULL. The annotation of `access` names the property. */
bool gk_note_property(gk_prepared *query, const gk_expr *access, gk_type owner,
                      const gk_expr *labels);

/* The binder cannot always tell that a property is read of a vertex or an edge, as after collect().
 * For a strict query, this sets the messages with which it fails if that turns out to be so. */
bool gk_note_strict_errors(gk_prepared *query, gk_property_name *field);

/* Notes a property that is compared with a value of the type `given`, if the property never has a
 * type that compares with that. It does nothing for other expressions, or if `given` is GK_NULL. */
bool gk_note_types(gk_prepared *query, const gk_expr *property, gk_type given);

/* Applies gk_note_types to each operand of a bound GK_EXPR_COMPARE that is beside a constant. */
bool gk_note_comparison(gk_prepared *query, const gk_expr *comparison);

/* Notes a property that is never a string, on the left of STARTS WITH, ENDS WITH, CONTAINS or
 * =~. */
bool gk_note_text_test(gk_prepared *query, const gk_expr *test);

/* Notes each arrow of a bound MATCH whose edges all go the other way in the store. */
bool gk_note_arrows(gk_prepared *query, const gk_clause *match);

#endif
