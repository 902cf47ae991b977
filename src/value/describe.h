/* Shows values in messages. */
#ifndef GK_VALUE_DESCRIBE_H
#define GK_VALUE_DESCRIBE_H

#include "base/buf.h"
#include "value/type.h"

/* Adds a value as in `"abc"`, and clips it if it is long. */
void gk_print_clipped(gk_buf *out, const gk_value *value);

/* Adds the same behind the value's type, as in `the string "abc"`. */
void gk_print_described(gk_buf *out, const gk_value *value);

#endif
