/* Turns a value of any type into bytes, and back, for a temporary file. The bytes hold addresses,
 * so only the process that wrote them can read them, and they are not checked. */
#ifndef GK_VALUE_SERIAL_H
#define GK_VALUE_SERIAL_H

#include "base/buf.h"
#include "value/type.h"

/* The first byte is the value's type. */
void gk_value_serialize(gk_buf *out, const gk_value *value);

/* Strings point into the bytes, and items into the arena. Returns false if that fails. */
bool gk_value_deserialize(gk_cursor *in, gk_arena *arena, gk_value *value);

#endif
