/* The operator for ORDER BY, which is stable and works in memory. With a LIMIT, whenever it holds
 * twice as many rows as are wanted, it keeps only the best. From then on it drops at once a row
 * that is no better than the worst of those. */
#ifndef GK_QUERY_EXEC_ORDER_BY_H
#define GK_QUERY_EXEC_ORDER_BY_H

#include "query/exec/pipeline.h"

/* Wraps the pipeline so far, and applies the clause's ORDER BY, SKIP and LIMIT. Of each row it
 * holds only the sort keys and the `carried` slots. */
void gk_add_sort(gk_query *query, gk_pipeline *pipeline, const gk_clause *clause, gk_slots carried);

#endif
