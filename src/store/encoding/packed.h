/* Packs arrays of integers by frame of reference: each is stored as its distance from the least, in
 * as many bits as the greatest distance needs. Any element can be read without the others. Whole
 * arrays are packed and unpacked with AVX2 where there is that, with the same result. */
#ifndef GK_STORE_ENCODING_PACKED_H
#define GK_STORE_ENCODING_PACKED_H

#include "base/buf.h"

/* A width is at most this, or 64, so that one load holds a whole element. */
enum { GK_WIDEST_SHIFTED = 56 };

typedef struct {
    const uint8_t *bits;
    uint64_t base;
    uint64_t mask;
    unsigned width;
} gk_packed;

typedef struct {
    int64_t least;
    int64_t most;
} gk_packed_range;

/* Compares the values as signed numbers. The range of none is from 0 to 0. */
gk_packed_range gk_packed_range_of(const uint64_t *values, size_t count);

/* Returns whether some values are all below a limit, which is below 2^63. */
static inline bool gk_packed_all_below(const uint64_t *values, size_t count, uint64_t limit) {
    gk_packed_range range = gk_packed_range_of(values, count);
    return range.least >= 0 && (uint64_t)range.most < limit;
}

/* Returns the width for distances of up to `span`. */
static inline unsigned gk_packed_width(uint64_t span) {
    return gk_bit_width(span) > GK_WIDEST_SHIFTED ? 64 : gk_bit_width(span);
}

/* Appends a packed array. */
void gk_packed_add(gk_buf *out, const uint64_t *values, size_t count);

/* Appends a packed array with this base and width. It has only the low bits of wider distances. */
void gk_packed_add_low_bits(gk_buf *out, const uint64_t *values, size_t count, uint64_t base,
                            unsigned width);

/* Takes the rest of a packed array whose base and width have been taken. */
static inline gk_packed gk_packed_take_bits(gk_cursor *cursor, size_t count, uint64_t base,
                                            unsigned width) {
    cursor->failed |= width > GK_WIDEST_SHIFTED && width != 64;
    const uint8_t *bits = gk_take(cursor, (count * width + 7) / 8).data;
    if (cursor->failed) width = 0;
    return (gk_packed){bits, base, width == 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1, width};
}

/* Takes a packed array of `count` elements. The eight bytes after the cursor's end must be
 * readable, as they are in any block. */
static inline gk_packed gk_packed_take(gk_cursor *cursor, size_t count) {
    uint64_t base = (uint64_t)gk_unzigzag(gk_take_varint(cursor));
    return gk_packed_take_bits(cursor, count, base, gk_take_byte(cursor));
}

static inline uint64_t gk_packed_at(const gk_packed *packed, size_t index) {
    size_t bit = index * packed->width;
    return packed->base + (gk_load64(packed->bits + bit / 8) >> bit % 8 & packed->mask);
}

/* Gives the `count` elements from `first` on. */
void gk_packed_unpack(const gk_packed *packed, size_t first, size_t count, uint64_t *values);

/* Returns the index of the first element in [first, end) that is at least `value`, or `end`. Those
 * elements must ascend. */
size_t gk_packed_search(const gk_packed *packed, size_t first, size_t end, uint64_t value);

#endif
