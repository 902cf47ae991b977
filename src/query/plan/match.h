/* Plans one MATCH: it turns the steps of join_order.h into operators, and tests each condition as
 * soon as its variables are known. */
#ifndef GK_QUERY_PLAN_MATCH_H
#define GK_QUERY_PLAN_MATCH_H

#include "query/exec/pipeline.h"

/* Appends to the pipeline, which about so many rows reach. */
void gk_plan_match(gk_prepared *query, const gk_clause *clause, gk_row_demand demand, double rows,
                   gk_pipeline *pipeline);

#endif
