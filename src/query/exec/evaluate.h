/* Evaluates an expression for a batch of rows, a node at a time.
 *
 * The scalar evaluator defines what each node means. Here a node either has a kernel, or is applied
 * by that evaluator to each row of its arguments' vectors. If anything fails, the expression is
 * evaluated again row by row, so only what the scalar evaluator refuses is a failure. */
#ifndef GK_QUERY_EXEC_EVALUATE_H
#define GK_QUERY_EXEC_EVALUATE_H

#include "query/exec/rows.h"

const gk_values *gk_evaluate_rows(gk_rows *rows, const gk_expr *expr);

/* Returns a batch of the rows for which a condition is true. It may be `rows` itself. */
gk_rows *gk_select_rows(gk_rows *rows, const gk_expr *test);

#endif
