/* Writes the records of edges whose ends are ids, for GK_OUTGOING and GK_INCOMING. */
#ifndef GK_BUILDER_EDGES_RECORD_H
#define GK_BUILDER_EDGES_RECORD_H

#include "builder/internal.h"

/* An edge, apart from its ends. */
typedef struct {
    gk_origin origin;
    const gk_type_entry *type;
    gk_action action;
    gk_bytes identity; /* if its type has one */
    gk_bytes cells;
} gk_edge_body;

/* Adds one outgoing edge, or a change to such edges. A replacement has no use for `to`. */
gk_status gk_edge_add(gk_worker *worker, const gk_edge_body *edge, gk_id from, gk_id to,
                      gk_error *error);

/* Adds up to GK_CHUNK_EDGES edges to the incoming ones, or takes them from those of the first base.
 * It does nothing if no store is written. */
gk_status gk_edges_add_incoming(gk_worker *worker, const gk_edge_triple *edges, size_t count,
                                bool removes, gk_error *error);

/* Adds outgoing edges that fit a word and need no origin or identity. `cells` may be NULL. */
gk_status gk_edges_add_words(gk_worker *worker, const uint64_t *words, const gk_bytes *cells,
                             size_t count, gk_error *error);

/* Appends an edge's identity, which tells it from others with the same ends. */
void gk_edge_add_identity(gk_buf *out, const gk_type_entry *type, gk_bytes cells);

static inline gk_edge_triple gk_edge_of_record(const gk_edge_layout *layout,
                                               const gk_record *record) {
    uint64_t word = gk_load64_big(record->data);
    return (gk_edge_triple){word >> layout->vertex_shift, gk_edge_word_type(layout, word),
                            gk_edge_key_neighbour(layout, record->data)};
}

/* Returns the cells of a record in GK_OUTGOING, once the registry is ranked. */
static inline gk_bytes gk_edge_cells(const gk_builder *builder, const gk_record *record) {
    bool has_origin = builder->has_changes || (builder->registry.any_unique &&
                                               gk_record_edge_type(builder, record)->type.unique);
    return gk_bytes_after(gk_record_value(record), has_origin ? GK_ORIGIN_SIZE : 0);
}

#endif
