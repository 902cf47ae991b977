/* A batch of vertices or edges on its way into a builder. Every array is indexed by row.
 *
 * Keys are as in value/key.h. Cells are as in value/cell.h, with the registry's numbers: the
 * removals of change.h, the properties in byte order of their names, and then the labels. Both need
 * GK_SLACK. */
#ifndef GK_BUILDER_ELEMENTS_H
#define GK_BUILDER_ELEMENTS_H

#include "batch/batch.h"
#include "builder/change.h"
#include "builder/origin.h"

/* Keys of eight bytes may be given as `words`, which are those bytes as big-endian numbers. */
typedef struct {
    const uint64_t *words; /* or NULL */
    const gk_bytes *bytes;
} gk_key_vector;

static inline uint64_t gk_key_vector_word(gk_key_vector keys, size_t row) {
    return keys.words ? keys.words[row] : gk_load64_big(keys.bytes[row].data);
}

typedef struct {
    uint8_t bytes[8 + GK_SLACK];
} gk_word_buffer;

/* Returns a row's key as bytes, which may lie in `buffer`. */
static inline gk_bytes gk_key_vector_bytes(gk_key_vector keys, size_t row, gk_word_buffer *buffer) {
    if (!keys.words) return keys.bytes[row];
    gk_store64_big(buffer->bytes, keys.words[row]);
    return (gk_bytes){buffer->bytes, 8};
}

typedef struct {
    gk_selection selection;
    const gk_row_id *row_ids;
    const uint32_t *ordinals; /* or NULL for zeros */
    uint32_t ordinal;         /* is added to each of those */
    const gk_bytes *cells;    /* NULL if no row has any */
    gk_action action;
} gk_elements;

static inline gk_origin gk_element_origin(const gk_elements *elements, size_t row) {
    return (gk_origin){elements->row_ids[row],
                       elements->ordinal + (elements->ordinals ? elements->ordinals[row] : 0)};
}

static inline gk_bytes gk_element_cells(const gk_elements *elements, size_t row) {
    return elements->cells ? elements->cells[row] : (gk_bytes){0};
}

#endif
