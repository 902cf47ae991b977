/* Adds vertices to a build, from each thread through its own worker. */
#ifndef GK_BUILDER_VERTICES_FEED_H
#define GK_BUILDER_VERTICES_FEED_H

#include "builder/elements.h"
#include "builder/front_end.h"
#include "builder/registry.h"
#include "value/key.h"

/* Appends a vertex's key. In a key space without keys, the origin stands in for one. */
static inline void gk_feed_key(gk_buf *out, const gk_key_space *space, const gk_value *parts,
                               gk_origin origin) {
    if (space->key_count) {
        gk_key_add(out, space, parts);
        return;
    }
    uint8_t *at = gk_buf_extend(out, GK_ORIGIN_SIZE);
    if (at) gk_origin_store(at, origin);
}

gk_status gk_feed_vertices(gk_worker *worker, const gk_space_entry *space, gk_key_vector keys,
                           const gk_elements *vertices, gk_error *error);

/* Adds a label to a vertex's cells, which begin at `start`, unless its key space gives it. */
void gk_feed_label(gk_buf *cells, size_t start, const gk_space_entry *space, uint16_t label);

/* Adds the vertices that some edges name. Each merges into any other with its key. */
gk_status gk_feed_implied_vertices(gk_worker *worker, const gk_space_entry *space,
                                   gk_key_vector keys, const gk_elements *edges, gk_error *error);

#endif
