/* Makes deep copies of values in an arena. Each function returns false if the arena failed. */
#ifndef GK_VALUE_COPY_H
#define GK_VALUE_COPY_H

#include "base/arena.h"
#include "value/type.h"

/* Copies all that `value` points to into the arena, and points it at the copies. */
bool gk_value_copy_parts(gk_arena *arena, gk_value *value);

/* Does the same, but saves the call for values that point to nothing. */
static inline bool gk_value_deep_copy(gk_arena *arena, gk_value *value) {
    return gk_type_code_is_word((gk_type_code)value->type) || gk_type_is_element(value->type) ||
           gk_value_copy_parts(arena, value);
}

/* Rewinds the arena to `mark`, and copies what `value` points to back into it. */
bool gk_value_copy_and_rewind(gk_arena *arena, const gk_arena *mark, gk_value *value);

#endif
