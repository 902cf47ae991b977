/* Plans one MATCH. The order of its steps is greedy: the next is the one that leaves the fewest
 * rows, and each condition is tested as soon as its variables are known. */
#ifndef GK_QUERY_PLAN_MATCH_H
#define GK_QUERY_PLAN_MATCH_H

#include "query/exec/pipeline.h"

/* Appends the operators of a MATCH. With GK_COUNTED_ROWS, the clause's weight_slot is null or says
 * how many rows each one stands for. */
void gk_plan_match(gk_query *query, const gk_clause *clause, gk_row_demand demand,
                   gk_pipeline *pipeline);

#endif
