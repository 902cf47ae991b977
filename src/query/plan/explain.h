/* Shows a plan as rows, for EXPLAIN. Each operator comes after those that feed it. */
#ifndef GK_QUERY_PLAN_EXPLAIN_H
#define GK_QUERY_PLAN_EXPLAIN_H

#include "query/context.h"

/* Replaces the query's plan and columns with ones that give a row for each operator of that
 * plan. */
void gk_explain(gk_query *query);

#endif
