/* Cypher's two ways to compare values.
 *
 * The operators =, < and the rest use gk_compare, whose result may be unknown, as with a null or
 * with a number against a string. ORDER BY uses gk_order, a total order over all values. Values
 * that tie in it, such as two nulls or 1 and 1.0, are the same to DISTINCT and to grouping. */
#ifndef GK_EXPR_EVAL_COMPARE_H
#define GK_EXPR_EVAL_COMPARE_H

#include <math.h>

#include "expr/eval/context.h"

gk_truth gk_compare(gk_comparison comparison, const gk_value *a, const gk_value *b);

/* Returns a number below, at or above 0, as `a` sorts before, with or after `b`. */
int gk_order(const gk_value *a, const gk_value *b);

/* Returns where the values of a type sort among those of other types, from 1 on. */
int gk_order_rank(gk_type type);

enum { GK_ORDER_PARTS = 5 };

/* Turns a point or a duration into numbers to sort by. */
void gk_order_parts(const gk_value *value, gk_value parts[static GK_ORDER_PARTS]);

/* Returns whether two values are the same. This is stricter than a tie: 1 is not 1.0. */
bool gk_are_identical(const gk_value *a, const gk_value *b);

/* Returns bits that are the same for floats that tie, and for a whole float are those of its int.
 */
static inline uint64_t gk_float_identity(double real) {
    bool whole = real >= -0x1p63 && real < 0x1p63 && (double)(int64_t)real == real;
    return whole ? (uint64_t)(int64_t)real : isnan(real) ? UINT64_MAX : gk_float_bits(real);
}

/* Returns a hash that is the same for values that tie in gk_order. */
uint64_t gk_value_hash(const gk_value *value, uint64_t seed);

#endif
