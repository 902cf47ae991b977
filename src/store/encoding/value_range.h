/* The least and the greatest value of a column in one chunk, by which a scan can pass over the
 * chunk. Numbers, bools, dates, times and strings have a range. */
#ifndef GK_STORE_ENCODING_VALUE_RANGE_H
#define GK_STORE_ENCODING_VALUE_RANGE_H

#include "store/encoding/column_group.h"
#include "store/format.h"

/* The members that a type does not use are zero, so two ranges are equal if their bytes are. */
typedef struct {
    /* These are words, as a vector holds them. Floats are in the order of keys, where -0.0 is below
     * 0.0 and NaN is above all else. For a type with a time of day, they are the `seconds` of the
     * least and of the greatest instant. */
    uint64_t least;
    uint64_t greatest;
    /* These are the first bytes of the least and of the greatest string, padded with zeros. So
     * every string, cut or padded likewise, lies between them in byte order. */
    uint8_t least_text[GK_RANGE_TEXT_SIZE];
    uint8_t greatest_text[GK_RANGE_TEXT_SIZE];
} gk_value_range;

static inline bool gk_type_code_has_range(gk_type_code code) {
    return gk_type_code_is_word(code) || code == GK_STRING || gk_type_has_time((gk_type)code);
}

/* Turns a float's bits into a signed integer that sorts as the float does in a key, and back. */
static inline uint64_t gk_float_order(uint64_t bits) {
    return bits ^ (0 - (bits >> 63)) >> 1;
}

/* The next three functions are for a type that has a range. The array must not be empty. */
gk_value_range gk_value_range_of(const gk_array *values);
void gk_value_range_add(gk_buf *out, gk_type_code code, const gk_value_range *range);
gk_value_range gk_value_range_take(gk_cursor *cursor, gk_type_code code);

#endif
