/* Evaluates GK_EXPR_IN_SET. It searches the list as IN does, until the same long list has been
 * searched a few times, and then puts the items in a hash table. */
#ifndef GK_QUERY_EXEC_IN_SET_H
#define GK_QUERY_EXEC_IN_SET_H

#include "query/context.h"

/* Makes an empty set for each such node. Call it after binding. */
bool gk_in_sets_init(gk_query *query);
void gk_in_sets_release(gk_query *query);

bool gk_in_set_evaluate(gk_query *query, const gk_expr *in, gk_value *value);

#endif
