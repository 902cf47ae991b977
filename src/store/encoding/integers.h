/* Encodes the integers of a column. They are divided by their greatest common divisor, and then
 * packed: all together, or in short segments where those need fewer bits, as when the integers rise
 * or have outliers. Any one can be read without the others. */
#ifndef GK_STORE_ENCODING_INTEGERS_H
#define GK_STORE_ENCODING_INTEGERS_H

#include "store/encoding/packed.h"

typedef struct {
    size_t count;
    uint64_t unit;
    bool segmented;
    gk_packed packed; /* the integers, or where each segment ends */
    gk_bytes segments;
} gk_integers;

/* Appends one or more signed integers. A lack of memory shows in the buffer or in `scratch`. */
void gk_integers_add(gk_buf *out, const uint64_t *values, size_t count, gk_arena *scratch);

gk_integers gk_integers_take(gk_cursor *cursor, size_t count);

/* Gives the `count` integers from `first` on. Returns false if they are malformed. */
bool gk_integers_read(const gk_integers *integers, size_t first, size_t count, uint64_t *values);

#endif
