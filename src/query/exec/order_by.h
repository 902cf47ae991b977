/* ORDER BY, with the clause's SKIP and LIMIT. With a LIMIT it holds only the best rows so far. */
#ifndef GK_QUERY_EXEC_ORDER_BY_H
#define GK_QUERY_EXEC_ORDER_BY_H

#include "query/exec/pipeline.h"

/* Wraps the pipeline so far. Its rows keep just the `carried` slots. */
void gk_add_sort(gk_prepared *query, gk_pipeline *pipeline, const gk_clause *clause,
                 gk_slots carried);

#endif
