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

static inline size_t gk_edge_buckets(const gk_builder *builder) {
    return (builder->catalog.schema.vertices >> builder->id_shift) + 1;
}

/* A sink into one of the two sorters, with what a loop over edges should keep in registers. */
typedef struct {
    gk_sink *sink;
    size_t id_size;
    unsigned id_shift;
} gk_edge_sink;

static inline gk_edge_sink gk_edge_sink_of(gk_worker *worker, gk_sorter_id sorter) {
    return (gk_edge_sink){&worker->sinks[sorter], worker->builder->id_size,
                          worker->builder->id_shift};
}

/* Starts an edge's record. Returns where the rest of its key and its value go, or NULL. */
static inline uint8_t *gk_edge_record(gk_edge_sink to, gk_id vertex, size_t type, gk_id neighbour,
                                      size_t more_key, size_t value_size, gk_error *error) {
    size_t id_size = to.id_size;
    uint8_t *at = gk_sink_add(to.sink, vertex >> to.id_shift,
                              2 * id_size + GK_NUMBER_SIZE + more_key, value_size, error);
    if (!at) return NULL;
    at = gk_store_number(at, vertex << 8 * GK_NUMBER_SIZE | type, id_size + GK_NUMBER_SIZE);
    return gk_store_number(at, neighbour, id_size);
}

static inline gk_status gk_edge_add(gk_edge_sink sink, const gk_edge_body *edge, gk_id from,
                                    gk_id to, gk_error *error) {
    uint8_t *at = gk_edge_record(sink, from, edge->type, to, edge->identity.size,
                                 (edge->unique ? GK_ORIGIN_SIZE : 0) + edge->cells.size, error);
    if (!at) return error->status;
    if (edge->unique) at = gk_origin_store(gk_copy_padded(at, edge->identity), edge->origin);
    if (edge->cells.size) gk_copy_padded(at, edge->cells);
    return GK_OK;
}

/* Appends a unique edge's identity, which tells it from others with the same ends. */
void gk_edge_add_identity(gk_buf *out, const gk_type_entry *type, gk_bytes cells);

#endif
