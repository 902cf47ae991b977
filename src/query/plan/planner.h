/* From a bound tree to operators. A failure stays in the query. */
#ifndef GK_QUERY_PLAN_PLANNER_H
#define GK_QUERY_PLAN_PLANNER_H

#include "query/exec/expand.h"

/* Plans the query and its subqueries. */
void gk_plan(gk_query *query, const gk_statement *statement);

/* Adds the operators of a MATCH. With GK_COUNTED_ROWS, the clause's weight_slot is null or says for
 * how many rows one stands. */
void gk_plan_match(gk_query *query, const gk_clause *clause, gk_row_demand demand,
                   gk_pipeline *pipeline);

/* Adds those of a WITH or a RETURN, but not its WHERE. `first_slot` is the statement's, and
 * `weight_slot` that of the rows that reach it, or GK_NO_SLOT. */
void gk_plan_projection(gk_query *query, const gk_clause *clause, size_t first_slot,
                        size_t weight_slot, gk_pipeline *pipeline);

/* Makes the plan give a row for each of its own operators instead. */
void gk_explain(gk_query *query);

#endif
