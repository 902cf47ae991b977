/* Where in the input a vertex or an edge was named. Mentions order as the input does. */
#ifndef GK_BUILDER_ORIGIN_H
#define GK_BUILDER_ORIGIN_H

#include "base/bytes.h"

enum { GK_LINE_BITS = 40, GK_MAX_FILES = 1 << 24, GK_MENTION_SIZE = 12 };

/* A file's number above a line's. */
typedef uint64_t gk_place;

/* Before every row, since lines count from 1. The ordinal is then the number of a base store. */
#define GK_BASE_PLACE ((gk_place)0)

static inline gk_place gk_place_of(size_t file, uint64_t line) {
    return (uint64_t)file << GK_LINE_BITS | line;
}

static inline size_t gk_place_file(gk_place place) {
    return place >> GK_LINE_BITS;
}

static inline uint64_t gk_place_line(gk_place place) {
    return place & (((uint64_t)1 << GK_LINE_BITS) - 1);
}

typedef struct {
    gk_place place;
    uint32_t ordinal; /* tells apart the mentions of one row */
} gk_mention;

static inline uint8_t *gk_mention_store(uint8_t *at, gk_mention mention) {
    gk_store64_big(at, mention.place);
    gk_store32(at + 8, __builtin_bswap32(mention.ordinal));
    return at + GK_MENTION_SIZE;
}

static inline gk_mention gk_mention_load(const uint8_t *at) {
    return (gk_mention){gk_load64_big(at), __builtin_bswap32(gk_load32(at + 8))};
}

/* The cells of a value that starts with a mention, or is empty. */
static inline gk_bytes gk_cells_after_mention(gk_bytes value) {
    return gk_bytes_after(value, gk_min(value.size, GK_MENTION_SIZE));
}

#endif
