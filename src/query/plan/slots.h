/* Which slots a bound expression reads. A subquery reads those that it takes from outside. */
#ifndef GK_QUERY_PLAN_SLOTS_H
#define GK_QUERY_PLAN_SLOTS_H

#include "query/context.h"

/* Whether it reads a slot from `first` to before `end`. Both functions accept NULL for `expr`. */
bool gk_reads_slots(const gk_expr *expr, size_t first, size_t end);

/* Sets the mark of each, except for the variables of loops. */
void gk_mark_slots(const gk_query *query, const gk_expr *expr, bool *marks);

#endif
