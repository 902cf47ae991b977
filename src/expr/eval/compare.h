/* The one order of all values, by which Cypher sorts. Values that tie in it, such as two nulls or 1
 * and 1.0, are the same to DISTINCT and to grouping. */
#ifndef GK_EXPR_EVAL_COMPARE_H
#define GK_EXPR_EVAL_COMPARE_H

#include "value/type.h"

/* Below, at or above 0. */
int gk_order(const gk_value *a, const gk_value *b);

/* Values that tie have the same hash. */
uint64_t gk_value_hash(const gk_value *value, uint64_t seed);

/* Orders two maps by size and then by their sorted keys, which gives -1 or 1. If those are alike,
 * it gives the first result of `of_values` that is not 0, in the order of the keys. */
typedef int gk_ordering(const gk_value *a, const gk_value *b);
int gk_order_maps(const gk_value *a, const gk_value *b, gk_ordering *of_values);

#endif
