/* Feeds the vertices and edges of a build's base stores to its sorters.
 *
 * They are read in the order in which they lie, on all workers, and stay cells throughout: they do
 * not become values or text. Their origin is GK_BASE_ROW, which sorts before any row. Each vertex
 * is then looked up once, which gives a table from its old id to its new one, and edges need only
 * that table. It lies in a mapped temporary file. Beside it, each worker holds one chunk. */
#ifndef GK_BUILDER_BASE_SCAN_H
#define GK_BUILDER_BASE_SCAN_H

#include "graphkiln/builder.h"

/* Call it during pass 1. */
gk_status gk_bases_feed_vertices(gk_builder *builder, gk_error *error);

/* Call it once pass 2 has begun. */
gk_status gk_bases_feed_edges(gk_builder *builder, gk_error *error);

#endif
