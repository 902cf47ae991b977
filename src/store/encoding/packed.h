/* Packs arrays of integers by frame of reference: each is stored as its distance from the least, in
 * as many bits as the greatest distance needs. Any element can be read without the others. */
#ifndef GK_STORE_ENCODING_PACKED_H
#define GK_STORE_ENCODING_PACKED_H

#include "base/buf.h"

typedef struct {
    const uint8_t *bits;
    uint64_t base;
    uint64_t mask;
    unsigned width; /* at most 56, or 64, so that one load holds a whole element */
} gk_packed;

/* Appends a packed array. The least value is found by comparing them as signed numbers. */
void gk_packed_add(gk_buf *out, const uint64_t *values, size_t count);

/* Takes a packed array of `count` elements. The eight bytes after the cursor's end must be
 * readable, as they are in any block. */
gk_packed gk_packed_take(gk_cursor *cursor, size_t count);

static inline uint64_t gk_packed_at(const gk_packed *packed, size_t index) {
    size_t bit = index * packed->width;
    return packed->base + (gk_load64(packed->bits + bit / 8) >> bit % 8 & packed->mask);
}

/* Returns the index of the first element that is at least `value`, in an ascending array. */
size_t gk_packed_search(const gk_packed *packed, size_t count, uint64_t value);

#endif
