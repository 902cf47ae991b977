/* Sets up and releases a run's workers. */
#ifndef GK_QUERY_EXEC_LIFETIME_H
#define GK_QUERY_EXEC_LIFETIME_H

#include "query/exec/executor.h"

/* Starts a query that is zeroed but for its options. Its main worker can then hold values. */
void gk_run_init(gk_query *query, gk_reader *reader, gk_budget *pool);

/* Readies a query that has its plan to run it. */
bool gk_run_start(gk_query *query);

/* Gives the query its helpers, unless it has them. */
bool gk_run_add_helpers(gk_query *query, size_t count);

void gk_run_release(gk_query *query);

#endif
