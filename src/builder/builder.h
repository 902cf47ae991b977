/* How a front end gives a builder its rows: each thread through its own worker.
 *
 * Call order: feed vertices and edges; gk_build_vertices; feed more edges; gk_build_edges;
 * gk_build_publish. Keys are as in value/key.h. Cells have the registry's numbers, and are the
 * properties in byte order of their names and then the labels. Both need GK_SLACK. */
#ifndef GK_BUILDER_BUILDER_H
#define GK_BUILDER_BUILDER_H

#include "builder/internal.h"
#include "builder/origin.h"
#include "value/key.h"

/* Adds a vertex's key. In a key space that has none, the mention stands in for it. */
static inline void gk_feed_key(gk_buf *out, const gk_key_space *space, const gk_value *parts,
                               gk_origin mention) {
    if (space->key_count) {
        gk_key_add(out, space, parts);
        return;
    }
    uint8_t *at = gk_buf_extend(out, GK_ORIGIN_SIZE);
    if (at) gk_origin_store(at, mention);
}

gk_status gk_feed_vertex(gk_worker *worker, const gk_space_entry *space, gk_origin mention,
                         gk_bytes key, gk_bytes cells, gk_error *error);

/* Adds a label to a vertex's cells, which begin at `start`, unless its key space gives it. */
void gk_feed_label(gk_buf *cells, size_t start, const gk_space_entry *space, uint16_t label);

typedef struct {
    const gk_space_entry *space;
    gk_missing missing; /* GK_MISSING_CREATE only before gk_build_vertices */
    gk_matching matching;
    gk_bytes key;                /* or a tagged value, */
    const gk_index_entry *index; /* to find in this */
} gk_end;

gk_status gk_feed_edge(gk_worker *worker, const gk_type_entry *type, gk_origin mention,
                       const gk_end ends[static 2], gk_bytes cells, gk_error *error);

/* Passes on what a worker still holds of long values, and frees the memory that they took. */
gk_status gk_feed_free_buffers(gk_worker *worker, gk_error *error);

/* Ends pass 1: gives the vertices their ids, and writes them and their indexes. */
gk_status gk_build_vertices(gk_builder *builder, gk_error *error);

/* Ends pass 2: writes the edges, and completes the counts and problems in the report. */
gk_status gk_build_edges(gk_builder *builder, gk_error *error);

/* Publishes the store unless there are too many bad rows, and hands over the report. */
gk_status gk_build_publish(gk_builder *builder, gk_report **report, gk_error *error);

#endif
