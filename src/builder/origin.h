/* Where in the input a vertex or an edge was named. Mentions order as the input does. */
#ifndef GK_BUILDER_ORIGIN_H
#define GK_BUILDER_ORIGIN_H

#include "base/bytes.h"

enum { GK_LINE_BITS = 40, GK_MAX_FILES = 1 << 24, GK_ORIGIN_SIZE = 12 };

/* A file's number above a line's. */
typedef uint64_t gk_row_id;

/* Before every row, since lines count from 1. The ordinal is then the number of a base store. */
#define GK_BASE_ROW ((gk_row_id)0)

static inline gk_row_id gk_row_id_of(size_t file, uint64_t line) {
    return (uint64_t)file << GK_LINE_BITS | line;
}

static inline size_t gk_row_id_file(gk_row_id place) {
    return place >> GK_LINE_BITS;
}

static inline uint64_t gk_row_id_line(gk_row_id place) {
    return place & (((uint64_t)1 << GK_LINE_BITS) - 1);
}

typedef struct {
    gk_row_id place;
    uint32_t ordinal; /* tells apart the mentions of one row */
} gk_origin;

static inline uint8_t *gk_origin_store(uint8_t *at, gk_origin mention) {
    gk_store64_big(at, mention.place);
    gk_store32(at + 8, __builtin_bswap32(mention.ordinal));
    return at + GK_ORIGIN_SIZE;
}

static inline gk_origin gk_origin_load(const uint8_t *at) {
    return (gk_origin){gk_load64_big(at), __builtin_bswap32(gk_load32(at + 8))};
}

/* The cells of a value that starts with a mention, or is empty. */
static inline gk_bytes gk_cells_after_origin(gk_bytes value) {
    return gk_bytes_after(value, gk_min(value.size, GK_ORIGIN_SIZE));
}

#endif
