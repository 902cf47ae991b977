/* Cypher's two ways to compare values.
 *
 * The operators =, < and the rest use gk_compare, whose result may be unknown, as with a null or
 * with a number against a string. ORDER BY uses gk_order, a total order over all values. Values
 * that tie in it, such as two nulls or 1 and 1.0, are the same to DISTINCT and to grouping. */
#ifndef GK_EXPR_EVAL_COMPARE_H
#define GK_EXPR_EVAL_COMPARE_H

#include "expr/eval/context.h"

gk_truth gk_compare(gk_comparison comparison, const gk_value *a, const gk_value *b);

/* Returns a number below, at or above 0, as `a` sorts before, with or after `b`. */
int gk_order(const gk_value *a, const gk_value *b);

/* Returns a hash that is the same for values that tie in gk_order. */
uint64_t gk_value_hash(const gk_value *value, uint64_t seed);

#endif
