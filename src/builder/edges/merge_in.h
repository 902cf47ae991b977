/* Merges the incoming edges of the first base with those that have been added and removed. The base
 * is cut into ranges of blocks. These edges have no ids and no columns, so a unit streams them. */
#ifndef GK_BUILDER_EDGES_MERGE_IN_H
#define GK_BUILDER_EDGES_MERGE_IN_H

#include "graphkiln/builder.h"

/* The base must have edges. */
gk_status gk_edges_merge_in(gk_builder *builder, gk_error *error);

#endif
