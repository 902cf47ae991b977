/* The arithmetic operators, on numbers, strings, lists and temporal values. An int never wraps
 * around: overflow is a failure. */
#ifndef GK_EXPR_EVAL_ARITHMETIC_H
#define GK_EXPR_EVAL_ARITHMETIC_H

#include <math.h>

#include "expr/eval/context.h"

/* Applies an operator from GK_EXPR_ADD to GK_EXPR_POWER. */
bool gk_calculate(gk_eval *eval, gk_expr_kind kind, const gk_value *a, const gk_value *b,
                  gk_value *result);

/* Returns the number of items in range(first, last, step). The step must not be 0. */
uint64_t gk_range_length(int64_t first, int64_t last, int64_t step);

/* These two are the operators on numbers. A power of ints is one of floats. */
static inline bool gk_calculate_ints(gk_eval *eval, gk_expr_kind kind, int64_t a, int64_t b,
                                     int64_t *result) {
    int64_t n = 0;
    bool overflow = false;
    if (kind == GK_EXPR_ADD)
        overflow = __builtin_add_overflow(a, b, &n);
    else if (kind == GK_EXPR_SUBTRACT)
        overflow = __builtin_sub_overflow(a, b, &n);
    else if (kind == GK_EXPR_MULTIPLY || (kind == GK_EXPR_DIVIDE && b == -1))
        overflow = __builtin_mul_overflow(a, b, &n);
    else if (b == 0)
        return gk_eval_fail_code(eval, GK_CODE_DIVISION_BY_ZERO, "an int is divided by zero");
    else if (b != -1)
        n = kind == GK_EXPR_DIVIDE ? a / b : a % b;
    *result = n;
    return !overflow || gk_eval_fail_overflow(eval);
}

static inline double gk_calculate_floats(gk_expr_kind kind, double a, double b) {
    switch (kind) {
    case GK_EXPR_ADD: return a + b;
    case GK_EXPR_SUBTRACT: return a - b;
    case GK_EXPR_MULTIPLY: return a * b;
    case GK_EXPR_DIVIDE: return a / b;
    case GK_EXPR_MODULO: return fmod(a, b);
    default:
        return isnan(b) || (isinf(b) && fabs(a) == 1) ? NAN : pow(a, b); /* pow() would give 1 */
    }
}

#endif
