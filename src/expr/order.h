/* The one order of all values, by which Cypher sorts. Values that tie in it, such as two nulls or 1
 * and 1.0, are the same to DISTINCT and to grouping. */
#ifndef GK_EXPR_ORDER_H
#define GK_EXPR_ORDER_H

#include "value/type.h"

/* Below, at or above 0. */
int gk_order(const gk_value *a, const gk_value *b);

/* Values that tie have the same hash. */
uint64_t gk_value_hash(const gk_value *value, uint64_t seed);

#endif
