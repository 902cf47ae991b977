/* Links the edges with an end that is not just one vertex: none has its key, or several have its
 * value. */
#ifndef GK_BUILDER_EDGES_LINK_H
#define GK_BUILDER_EDGES_LINK_H

#include "builder/internal.h"

/* Adds, skips or rejects an edge whose two probes, from `at` on, did not each give one vertex. */
gk_status gk_edge_link(gk_worker *worker, const gk_edge_body *edge, const gk_probes *batch,
                       size_t at, gk_error *error);

#endif
