/* Pass 2: from edges that name their ends by key to the two adjacency tables. */
#ifndef GK_BUILD_EDGES_H
#define GK_BUILD_EDGES_H

#include "build/state.h"

/* Passes on what is left in every worker's batch. */
gk_status gk_edges_flush(gk_builder *builder, gk_error *error);

/* Once the lookup is sealed: resolves the spooled edges, and later ones as they come. */
gk_status gk_edges_start_resolving(gk_builder *builder, gk_error *error);

/* Once all edges are resolved. */
gk_status gk_edges_write(gk_builder *builder, gk_error *error);

static inline size_t gk_edge_buckets(const gk_builder *builder) {
    return (builder->catalog.schema.vertices >> builder->id_shift) + 1;
}

/* Starts an edge's record in GK_OUTGOING or GK_INCOMING, and returns where the rest of its key and
 * its value go; NULL on failure. */
static inline uint8_t *gk_edge_record(gk_worker *worker, gk_sorter_id sorter, gk_id vertex,
                                      size_t type, gk_id neighbour, size_t more_key,
                                      size_t value_size, gk_error *error) {
    size_t id_size = worker->builder->id_size;
    uint8_t *at = gk_sink_add(&worker->sinks[sorter], vertex >> worker->builder->id_shift,
                              2 * id_size + GK_NUMBER + more_key, value_size, error);
    if (!at) return NULL;
    at = gk_store_number(at, vertex << 8 * GK_NUMBER | type, id_size + GK_NUMBER);
    return gk_store_number(at, neighbour, id_size);
}

#endif
