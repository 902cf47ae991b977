/* Writes the records of edges whose ends are ids, for GK_OUTGOING and GK_INCOMING. */
#ifndef GK_BUILDER_EDGES_RECORD_H
#define GK_BUILDER_EDGES_RECORD_H

#include "builder/internal.h"

/* An edge, apart from its ends. */
typedef struct {
    gk_origin origin;
    uint16_t type;
    bool unique;
    gk_bytes identity; /* of a unique edge */
    gk_bytes cells;
} gk_edge_body;

/* Adds one edge to a sorter, filed under `vertex`. */
gk_status gk_edge_add(gk_worker *worker, gk_sorter_id sorter, const gk_edge_body *edge,
                      gk_id vertex, gk_id neighbour, gk_error *error);

/* Adds outgoing edges that fit a word and are not unique. `cells` may be NULL. */
gk_status gk_edges_add_words(gk_worker *worker, const uint64_t *words, const gk_bytes *cells,
                             size_t count, gk_error *error);

/* Appends a unique edge's identity, which tells it from others with the same ends. */
void gk_edge_add_identity(gk_buf *out, const gk_type_entry *type, gk_bytes cells);

#endif
