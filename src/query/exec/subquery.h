/* Runs a pipeline for each of a batch of rows, and gives one value for each. */
#ifndef GK_QUERY_EXEC_SUBQUERY_H
#define GK_QUERY_EXEC_SUBQUERY_H

#include "query/exec/pipeline.h"

/* Gives for each row the weight of all rows that stem from it. With `any` it tells only whether
 * that is 0. */
bool gk_count_matches(gk_rows *rows, const gk_pipeline *pipeline, bool any, uint64_t *counts);

/* Evaluates EXISTS { }, COUNT { } or COLLECT { }. */
const gk_values *gk_run_subquery(gk_rows *rows, const gk_subquery *subquery);

#endif
