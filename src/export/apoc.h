/* Vertices and edges as JSON, in the shape that APOC uses. Each stops before a value, which the
 * caller adds: the labels, then GK_APOC_PROPERTIES, the properties and a closing brace. */
#ifndef GK_EXPORT_APOC_H
#define GK_EXPORT_APOC_H

#include "base/buf.h"
#include "graphkiln/schema.h"

#define GK_APOC_PROPERTIES ",\"properties\":"

void gk_apoc_start_vertex(gk_buf *out, gk_id vertex);

/* An edge has no labels. */
void gk_apoc_start_edge(gk_buf *out, const gk_edge *edge);

#endif
