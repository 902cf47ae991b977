/* The limits on input that hold for every format. */
#ifndef GK_SOURCE_LIMITS_H
#define GK_SOURCE_LIMITS_H

#include "base/bytes.h"
#include "value/type.h"

#define GK_MAX_FIELD (64 * GK_MIB)
#define GK_MAX_ROW (256 * GK_MIB)

enum { GK_MAX_COLUMNS = 16384 };

/* Returns how much of GK_MAX_FIELD a typed value takes. */
static inline size_t gk_typed_field_size(const gk_value *value) {
    if (value->type == GK_STRING || value->type == GK_JSON) return value->as.string.size;
    if (value->type != GK_LIST) return 0;
    size_t size = sizeof(uint64_t) * value->as.list.count;
    for (size_t i = 0; !gk_type_is_number(value->as.list.item_type) && i < value->as.list.count;
         i++)
        size += gk_typed_field_size(&value->as.list.items[i]);
    return size;
}

#endif
