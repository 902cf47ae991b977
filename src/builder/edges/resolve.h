/* Adds edges to a build, and resolves their ends from keys to ids, a batch at a time. A batch that
 * comes during pass 1, before the key lookup is ready, waits in the spool. */
#ifndef GK_BUILDER_EDGES_RESOLVE_H
#define GK_BUILDER_EDGES_RESOLVE_H

#include "builder/edges/end.h"

/* A replacement has the ends that gk_replacement_kind gives. */
gk_status gk_feed_edges(gk_worker *worker, const gk_type_entry *type, const gk_end ends[static 2],
                        const gk_elements *edges, gk_error *error);

/* Passes on what a worker still holds of long values, and frees the memory that they took. */
gk_status gk_feed_free_buffers(gk_worker *worker, gk_error *error);

/* Resolves the spooled edges, and from then on each batch as it comes. The lookup must be sealed.
 */
gk_status gk_edges_start_resolving(gk_builder *builder, gk_error *error);

#endif
