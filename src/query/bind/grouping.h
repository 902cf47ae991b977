/* Rewrites the expressions of a WITH or RETURN that groups its rows, by aggregates or by DISTINCT.
 *
 * In `RETURN n.city, count(*) + 1 ORDER BY n.city`, the aggregate moves to the clause's
 * `aggregates`, and both it and the second `n.city` become references to the slots that grouping
 * sets. Any other use of a variable from before the clause is refused, since it has no single value
 * in a group. */
#ifndef GK_QUERY_BIND_GROUPING_H
#define GK_QUERY_BIND_GROUPING_H

#include "query/bind/scope.h"

/* Returns whether an expression, which may be NULL, contains an aggregate. */
bool gk_has_aggregate(const gk_expr *expr);

/* Rewrites a bound expression in place. Only a column may add aggregates to the clause; ORDER BY
 * must use those that the columns have. */
bool gk_rewrite_over_groups(gk_binder *binder, gk_clause *clause, gk_expr *expr, bool is_column);

#endif
