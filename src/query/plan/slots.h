/* Finds the slots that a bound expression reads. A subquery reads those that it takes from outside.
 * Both functions accept NULL for `expr`. */
#ifndef GK_QUERY_PLAN_SLOTS_H
#define GK_QUERY_PLAN_SLOTS_H

#include "query/prepared.h"

/* Returns whether the expression reads a slot from `first` to before `end`. */
bool gk_reads_slots(const gk_expr *expr, size_t first, size_t end);

/* Sets `marks[slot]` for each slot that it reads, except for the variables of loops. */
void gk_mark_slots(const gk_prepared *query, const gk_expr *expr, bool *marks);

#endif
