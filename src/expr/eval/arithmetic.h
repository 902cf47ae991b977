/* The arithmetic operators, on numbers, strings, lists and temporal values. An int never wraps
 * around: overflow is a failure. */
#ifndef GK_EXPR_EVAL_ARITHMETIC_H
#define GK_EXPR_EVAL_ARITHMETIC_H

#include "expr/eval/context.h"

/* Applies an operator from GK_EXPR_ADD to GK_EXPR_POWER. */
bool gk_calculate(gk_eval *eval, gk_expr_kind kind, const gk_value *a, const gk_value *b,
                  gk_value *result);

/* Returns the number of items in range(first, last, step). The step must not be 0. */
uint64_t gk_range_length(int64_t first, int64_t last, int64_t step);

#endif
