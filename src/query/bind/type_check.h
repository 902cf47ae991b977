/* Infers types from the text of a query, and refuses an operand that can never have the right one.
 * What cannot be inferred is checked when the query runs. */
#ifndef GK_QUERY_BIND_TYPE_CHECK_H
#define GK_QUERY_BIND_TYPE_CHECK_H

#include "query/prepared.h"

/* Returns what is known of a bound expression's type. */
gk_static_type gk_static_type_of(const gk_prepared *query, const gk_expr *expr);

/* Fails if an argument of this one node is known to have a type that the node does not take. */
bool gk_check_argument_types(gk_prepared *query, const gk_expr *expr);

/* Fails if the expression is known to have another type than `wanted`, which is a bool, an int or a
 * list. `who` is the subject of the message. */
bool gk_check_type(gk_prepared *query, const gk_expr *expr, gk_type wanted, const char *who);

#endif
