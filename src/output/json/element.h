/* Vertices and edges as JSON, in the shape that APOC uses. Each stops before a value, which the
 * caller adds: the labels, then GK_APOC_PROPERTIES, the properties and a closing brace. */
#ifndef GK_OUTPUT_JSON_ELEMENT_H
#define GK_OUTPUT_JSON_ELEMENT_H

#include "base/buf.h"
#include "graphkiln/schema.h"
#include "graphkiln/value.h"

#define GK_APOC_PROPERTIES ",\"properties\":"

void gk_apoc_start_vertex(gk_buf *out, gk_id vertex);

/* Adds the members for a key that is no property, which APOC's shape lacks. `key` is its one part,
 * or a list of its parts. The key space tells apart vertices that have the same key. */
void gk_apoc_add_key(gk_buf *out, const gk_key_space *space, const gk_value *key);

/* An edge has no labels. */
void gk_apoc_start_edge(gk_buf *out, const gk_edge *edge);

#endif
