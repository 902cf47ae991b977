/* Turns a bound tree into pipelines of operators. Clauses are planned in the order in which they
 * are written. */
#ifndef GK_QUERY_PLAN_PLANNER_H
#define GK_QUERY_PLAN_PLANNER_H

#include "query/prepared.h"

/* Sets the `plan` of the query and of each subquery. The caller checks `query->failure`. */
void gk_plan(gk_prepared *query, const gk_statement *statement);

#endif
