/* Adds edges to a build, and resolves their ends from keys to ids.
 *
 * A worker gathers edges into small batches. Each time one is full, it and the three before it take
 * one stage of the key lookup, so what a stage prefetches arrives while the next rows are parsed.
 * An edge that comes during pass 1, before the lookup is ready, waits in the spool. */
#ifndef GK_BUILDER_EDGES_RESOLVE_H
#define GK_BUILDER_EDGES_RESOLVE_H

#include "builder/front_end.h"
#include "builder/registry.h"

/* One end of an edge. Keys and cells are as in vertices/feed.h. */
typedef struct {
    const gk_space_entry *space;
    gk_missing missing; /* GK_MISSING_CREATE only during pass 1 */
    gk_matching matching;
    gk_bytes key;                /* or the tagged values to find in the index */
    const gk_index_entry *index; /* unless `matching` is GK_BY_KEY */
} gk_end;

gk_status gk_feed_edge(gk_worker *worker, const gk_type_entry *type, gk_origin origin,
                       const gk_end ends[static 2], gk_bytes cells, gk_error *error);

/* Passes on what a worker still holds of long values, and frees the memory that they took. */
gk_status gk_feed_free_buffers(gk_worker *worker, gk_error *error);

/* Resolves the spooled edges, and from then on each edge as it comes. The lookup must be sealed. */
gk_status gk_edges_start_resolving(gk_builder *builder, gk_error *error);

/* Resolves what is left in every worker's batches. */
gk_status gk_edges_flush(gk_builder *builder, gk_error *error);

#endif
