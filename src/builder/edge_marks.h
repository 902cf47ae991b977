/* Picks the edges of the first base that must go through the sort after all.
 *
 * A merge tells edges apart by their ends and type alone, and may cut between parallel ones. That
 * is not enough for a row that updates parallel edges, or that finds one by its identity. Such a
 * row marks its ends in a Bloom filter. The base's edges with marked ends are then fed as those of
 * a later base are, and left out of the merge. A false positive costs only time. */
#ifndef GK_BUILDER_EDGE_MARKS_H
#define GK_BUILDER_EDGE_MARKS_H

#include "builder/registry.h"
#include "store/catalog/statistics.h"

typedef struct {
    atomic_uint_least64_t *words; /* for gk_free; NULL if there is no base */
    size_t mask;
} gk_edge_marks;

/* The size follows from the base's edges alone, since it has a bearing on the store's bytes.
 * Returns false when out of memory. */
static inline bool gk_edge_marks_init(gk_edge_marks *marks, uint64_t edges, gk_budget *budget) {
    size_t words = (size_t)1 << gk_min(gk_bit_width(edges / 64), 17);
    *marks = (gk_edge_marks){gk_alloc(budget, words, sizeof *marks->words), words - 1};
    return marks->words;
}

/* Returns the word that has the marks of two ends, and gives their bits. */
static inline atomic_uint_least64_t *gk_edge_marks_word(const gk_edge_marks *marks, gk_id from,
                                                        gk_id to, uint64_t *bits) {
    uint64_t hash = ((from * 0x9E3779B97F4A7C15U >> 20) + to) * 0xD6E8FEB86659FD93U;
    *bits = (uint64_t)1 << (hash >> 58) | (uint64_t)1 << (hash >> 52 & 63) |
            (uint64_t)1 << (hash >> 46 & 63);
    return &marks->words[hash >> 29 & marks->mask];
}

static inline void gk_edge_mark(const gk_edge_marks *marks, const gk_type_entry *type, gk_id from,
                                gk_id to) {
    uint64_t bits;
    if (!marks->words) return;
    atomic_uint_least64_t *word = gk_edge_marks_word(marks, from, to, &bits);
    if (~atomic_load(word) & bits) atomic_fetch_or(word, bits);
    if (!type->has_marks) ((gk_type_entry *)type)->has_marks = true;
}

/* All the edges of a type that becomes unique are marked. */
static inline bool gk_edge_is_marked(const gk_edge_marks *marks, const gk_type_entry *type,
                                     gk_edge_triple edge) {
    uint64_t bits;
    if (type->becomes_unique || !type->has_marks) return type->becomes_unique;
    uint64_t word = atomic_load(gk_edge_marks_word(marks, edge.from, edge.to, &bits));
    return !(~word & bits);
}

static inline bool gk_any_edge_is_marked(const gk_registry *registry) {
    const gk_name_table *types = &registry->tables[GK_EDGE_TYPES];
    for (size_t i = 0; i < GK_LENGTH(void *, &types->entries); i++) {
        const gk_type_entry *type = gk_name_table_entry(types, i);
        if (type->becomes_unique || type->has_marks) return true;
    }
    return false;
}

#endif
