/* Where in the input a vertex or an edge came from. Origins sort in input order. */
#ifndef GK_BUILDER_ORIGIN_H
#define GK_BUILDER_ORIGIN_H

#include "base/bytes.h"

enum { GK_LINE_BITS = 40, GK_MAX_FILES = 1 << 24, GK_ORIGIN_SIZE = 12 };

/* Identifies a row of the input: its file's number, above its line's. */
typedef uint64_t gk_row_id;

/* Stands for a base store. It sorts before every row, since lines count from 1. An origin's ordinal
 * is then the number of the base, from 1. */
#define GK_BASE_ROW ((gk_row_id)0)

static inline gk_row_id gk_row_id_of(size_t file, uint64_t line) {
    return (uint64_t)file << GK_LINE_BITS | line;
}

static inline size_t gk_row_id_file(gk_row_id row_id) {
    return row_id >> GK_LINE_BITS;
}

static inline uint64_t gk_row_id_line(gk_row_id row_id) {
    return row_id & (((uint64_t)1 << GK_LINE_BITS) - 1);
}

typedef struct {
    gk_row_id row_id;
    uint32_t ordinal; /* tells apart the vertices and edges that one row makes */
} gk_origin;

static inline bool gk_origin_precedes(gk_origin a, gk_origin b) {
    return a.row_id != b.row_id ? a.row_id < b.row_id : a.ordinal < b.ordinal;
}

static inline uint8_t *gk_origin_store(uint8_t *at, gk_origin origin) {
    gk_store64_big(at, origin.row_id);
    gk_store32(at + 8, __builtin_bswap32(origin.ordinal));
    return at + GK_ORIGIN_SIZE;
}

static inline gk_origin gk_origin_load(const uint8_t *at) {
    return (gk_origin){gk_load64_big(at), __builtin_bswap32(gk_load32(at + 8))};
}

/* Returns the cells of a record's value, which either starts with an origin or is empty. */
static inline gk_bytes gk_cells_after_origin(gk_bytes value) {
    return gk_bytes_after(value, gk_min(value.size, GK_ORIGIN_SIZE));
}

#endif
