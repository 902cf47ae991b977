/* Plans a WITH or a RETURN: its grouping, and which items are computed before ORDER BY and LIMIT
 * and which after. */
#ifndef GK_QUERY_PLAN_PROJECTION_H
#define GK_QUERY_PLAN_PROJECTION_H

#include "query/exec/pipeline.h"

/* Appends the clause's operators, except for its WHERE. `first_slot` is the statement's. */
void gk_plan_projection(gk_prepared *query, const gk_clause *clause, size_t first_slot,
                        gk_pipeline *pipeline);

#endif
