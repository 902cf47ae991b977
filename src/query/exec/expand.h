/* The operator that follows one edge of a pattern from a vertex that is known. */
#ifndef GK_QUERY_EXEC_EXPAND_H
#define GK_QUERY_EXEC_EXPAND_H

#include "query/exec/hop.h"

/* Another edge of the pattern that leads from a known vertex to the hop's end, and so closes a
 * cycle. At a hub, the hop intersects the two lists of neighbours by searching the longer. */
typedef struct {
    size_t from;
    gk_edge_filter filter;
} gk_guide;

/* `guide` may be NULL. */
void gk_add_expand(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop,
                   const gk_guide *guide);

#endif
