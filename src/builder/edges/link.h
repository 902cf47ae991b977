/* Handles the edges with an end that matches no vertex, or several. */
#ifndef GK_BUILDER_EDGES_LINK_H
#define GK_BUILDER_EDGES_LINK_H

#include "builder/edges/end.h"
#include "builder/edges/record.h"

/* Adds, skips or rejects the edge in a row. A change to one with a missing end is not found.
 * `found` has the vertex of each end that matched just one. */
gk_status gk_edge_link(gk_worker *worker, const gk_edge_body *edge, const gk_end given[static 2],
                       size_t row, const gk_id found[static 2], gk_error *error);

#endif
