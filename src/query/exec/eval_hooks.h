/* Does for the evaluator what needs a query: reads properties, tests labels, runs subqueries, and
 * checks the time limit. */
#ifndef GK_QUERY_EXEC_EVAL_HOOKS_H
#define GK_QUERY_EXEC_EVAL_HOOKS_H

#include "query/context.h"

const gk_eval_hooks *gk_query_eval_hooks(void);

/* Start and stop the query's clock. Only the time between the two counts against its limit. */
void gk_query_resume(gk_query *query);
void gk_query_pause(gk_query *query);

#endif
