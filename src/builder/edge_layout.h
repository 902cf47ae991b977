/* The key by which an edge is sorted. It starts with a word that has, from the top, the vertex that
 * the edge is filed under, its type and the neighbour, each in as few bits as the graph needs. If
 * the three do not fit, the neighbour follows in bytes of its own. An edge that has nothing else is
 * sorted as that word alone. */
#ifndef GK_BUILDER_EDGE_LAYOUT_H
#define GK_BUILDER_EDGE_LAYOUT_H

#include "graphkiln/schema.h"
#include "sort/record.h"

typedef struct {
    unsigned vertex_shift;
    unsigned type_shift;
    uint64_t type_mask;
    uint64_t neighbour_mask; /* 0 if the neighbour follows the word */
    size_t key_size;
    unsigned bucket_shift; /* from a word to its bucket */
    size_t buckets;
} gk_edge_layout;

/* Chooses the layout for so many vertices, and at most so many edge types, buckets and bits in a
 * word. */
gk_edge_layout gk_edge_layout_choose(uint64_t vertices, size_t types, size_t buckets,
                                     size_t word_bits);

static inline bool gk_edge_fits_word(const gk_edge_layout *layout) {
    return layout->key_size == sizeof(uint64_t);
}

static inline uint64_t gk_edge_word(const gk_edge_layout *layout, gk_id vertex, size_t type,
                                    gk_id neighbour) {
    return vertex << layout->vertex_shift | type << layout->type_shift |
           (neighbour & layout->neighbour_mask);
}

static inline size_t gk_edge_word_type(const gk_edge_layout *layout, uint64_t word) {
    return word >> layout->type_shift & layout->type_mask;
}

/* Writes a key, and returns its end. The memory needs GK_SLACK. */
static inline uint8_t *gk_edge_key_store(const gk_edge_layout *layout, uint8_t *at, uint64_t word,
                                         gk_id neighbour) {
    at = gk_store_number(at, word, sizeof word);
    return gk_edge_fits_word(layout)
               ? at
               : gk_store_number(at, neighbour, layout->key_size - sizeof word);
}

static inline gk_id gk_edge_key_neighbour(const gk_edge_layout *layout, const uint8_t *key) {
    return gk_edge_fits_word(layout) ? gk_load64_big(key) & layout->neighbour_mask
                                     : gk_load_number(key + 8, layout->key_size - 8);
}

#endif
