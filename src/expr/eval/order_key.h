/* Turns values into bytes that sort as gk_order does, for a radix sort. */
#ifndef GK_EXPR_EVAL_ORDER_KEY_H
#define GK_EXPR_EVAL_ORDER_KEY_H

#include "base/buf.h"
#include "value/type.h"

/* Appends a value's key. Values that tie have the same key, and no key starts another, so keys can
 * be joined, and can be inverted to descend. */
void gk_add_order_key(gk_buf *out, const gk_value *value);

#endif
