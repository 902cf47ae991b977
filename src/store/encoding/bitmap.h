/* Writes and searches bitmaps, in which each bit that is set stands for its position. The first bit
 * is the lowest of the first byte. */
#ifndef GK_STORE_ENCODING_BITMAP_H
#define GK_STORE_ENCODING_BITMAP_H

#include "base/buf.h"

enum {
    GK_BITMAP_MAX = UINT16_MAX, /* the most bits in a bitmap */
    GK_BITMAP_STEP = 56,        /* One load from any position holds at least this many bits. */
    GK_BITMAP_SPARE = 64,       /* entries after a list of positions that may be overwritten */
};

typedef struct {
    const uint8_t *bits;
    size_t size; /* in bits */
} gk_bitmap;

/* Appends a bitmap with a bit for each of the flags, which are 0 or 1. Zeros must follow them up to
 * a multiple of eight. */
void gk_bitmap_add(gk_buf *out, const uint8_t *flags, size_t size);

/* Takes a bitmap of `size` bits. The eight bytes after the cursor's end must be readable. */
static inline gk_bitmap gk_bitmap_take(gk_cursor *cursor, uint64_t size) {
    cursor->failed |= size > GK_BITMAP_MAX;
    const uint8_t *bits = gk_take(cursor, (size + 7) / 8).data;
    return (gk_bitmap){bits, cursor->failed ? 0 : size};
}

/* Returns the GK_BITMAP_STEP bits from a position inside the bitmap. Those past its end are
 * arbitrary. */
static inline uint64_t gk_bitmap_word(gk_bitmap bitmap, size_t at) {
    return gk_load64(bitmap.bits + at / 8) >> at % 8 & gk_byte_mask(GK_BITMAP_STEP / 8);
}

/* Returns the position of the first set bit from `at` on, or at least the size if there is none. */
static inline size_t gk_bitmap_next(gk_bitmap bitmap, size_t at) {
    for (; at < bitmap.size; at += GK_BITMAP_STEP) {
        uint64_t word = gk_bitmap_word(bitmap, at);
        if (word) return at + (size_t)__builtin_ctzll(word);
    }
    return at;
}

/* Counts the set bits in [at, end), which must lie inside the bitmap. */
size_t gk_bitmap_rank(gk_bitmap bitmap, size_t at, size_t end);

/* Passes over `skipped` bits that equal `set`, from `at` on. Returns the position of the next such
 * bit, or at least the size if there is none. */
size_t gk_bitmap_select(gk_bitmap bitmap, bool set, size_t at, size_t skipped);

/* Lists the positions of the first `count` set bits from `at` on, and returns their number, which
 * is less if there are no more. `positions` needs room for GK_BITMAP_SPARE more. */
size_t gk_bitmap_list(gk_bitmap bitmap, size_t at, size_t count, uint16_t *positions);

#endif
