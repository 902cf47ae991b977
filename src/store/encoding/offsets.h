/* Says where each of some values lies, when they are back to back. The sizes are packed, and after
 * every few of them a mark has their sum so far, so that one value is found without adding up all
 * the sizes before it. A size counts bytes, or the items of a list. */
#ifndef GK_STORE_ENCODING_OFFSETS_H
#define GK_STORE_ENCODING_OFFSETS_H

#include "store/encoding/packed.h"

typedef struct {
    size_t count;
    size_t total; /* the sum of the sizes, which is below 2^31 */
    gk_packed sizes;
    gk_packed marks;
    size_t next; /* the value after the last that was read, and where it starts */
    size_t next_offset;
} gk_offsets;

/* Appends one or more sizes with their marks, and overwrites the array. */
void gk_offsets_add(gk_buf *out, uint64_t *sizes, size_t count);

gk_offsets gk_offsets_take(gk_cursor *cursor, size_t count);

/* Takes sizes that have no marks, and makes the marks in an arena. If that fails, so does the
 * cursor. */
gk_offsets gk_offsets_take_sizes(gk_cursor *cursor, size_t count, gk_arena *arena);

/* Where some consecutive values lie. */
typedef struct {
    size_t start;
    size_t size;
} gk_interval;

/* Sets the `size` of each of `count` views to that of a value, from `first` on. Returns false if
 * the offsets are malformed. */
bool gk_offsets_read(gk_offsets *offsets, size_t first, size_t count, gk_bytes *views,
                     gk_interval *extent);

#endif
