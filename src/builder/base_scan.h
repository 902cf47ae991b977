/* Feeds to a build's sorters what of its bases cannot be merged: all of each base after the first,
 * and those of the first one's edges that edge_marks.h picks.
 *
 * They are read in the order in which they lie, on all workers, and become cells but not values or
 * text. Their origin is GK_BASE_ROW, which sorts before any row. Each vertex of a later base is
 * then looked up once, which gives it its new id. Each worker holds one chunk. */
#ifndef GK_BUILDER_BASE_SCAN_H
#define GK_BUILDER_BASE_SCAN_H

#include "graphkiln/builder.h"

/* Call it at the end of pass 1. It also opens the builder's first base. */
gk_status gk_bases_feed_vertices(gk_builder *builder, gk_error *error);

/* Call it once all rows' edges are resolved. */
gk_status gk_bases_feed_edges(gk_builder *builder, gk_error *error);

#endif
