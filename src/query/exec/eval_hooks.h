/* What the evaluator leaves to the query: graph elements, subqueries and the limit on time. */
#ifndef GK_QUERY_EXEC_EVAL_HOOKS_H
#define GK_QUERY_EXEC_EVAL_HOOKS_H

#include "query/query.h"

const gk_eval_hooks *gk_query_eval_hooks(void);

/* Time counts only between these two. */
void gk_query_resume(gk_query *query);
void gk_query_pause(gk_query *query);

/* Makes a bound GK_EXPR_IN a GK_EXPR_IN_SET, if it can be told when its list is the same. */
bool gk_in_set_prepare(gk_query *query, gk_expr *in);
bool gk_in_set_evaluate(gk_query *query, const gk_expr *in, gk_value *value);
void gk_in_sets_release(gk_query *query);

#endif
