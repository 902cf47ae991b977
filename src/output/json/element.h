/* Writes vertices and edges as JSON. These are their shapes:
 *
 *   native     {"id", "key_space", "key", "labels", "properties"}
 *              {"id", "type", "from" or "to", "properties"}
 *   APOC       {"type": "node", "id", "labels", "properties"}
 *              {"type": "relationship", "id", "label", "start", "end", "properties"}
 *   Query API  {"elementId", "labels", "properties"}
 *              {"elementId", "startNodeElementId", "endNodeElementId", "type", "properties"}
 *
 * In Neo4j's two shapes, a vertex whose key is not among its properties also gets "key_space" and
 * "key". The functions add members to an object that the caller begins and ends. An export makes
 * APOC's shape from templates instead, in output/export/jsonl.c. */
#ifndef GK_OUTPUT_JSON_ELEMENT_H
#define GK_OUTPUT_JSON_ELEMENT_H

#include "graphkiln/reader.h"
#include "value/json_writer.h"

typedef enum {
    GK_SHAPE_NATIVE,    /* graphkiln's own, for get and diff */
    GK_SHAPE_APOC,      /* for a query's JSON lines and CSV */
    GK_SHAPE_QUERY_API, /* for the HTTP server */
} gk_json_shape;

/* Returns a key as one value: its only part, or else a list of its parts. */
static inline gk_value gk_key_value(const gk_key_space *space, const gk_value *parts) {
    size_t count = space->key_count;
    return count == 1 ? *parts : (gk_value){GK_LIST, .as.list = {parts, count, GK_NULL}};
}

/* Adds all the members of a vertex in the native shape. */
void gk_json_add_vertex(gk_json_writer *json, const gk_vertex *vertex);

/* Adds only the members that say which vertex it is in the native shape: id, key_space and key. */
void gk_json_add_vertex_identity(gk_json_writer *json, const gk_vertex *vertex);

/* Adds the members that come before a vertex's key and labels. */
void gk_json_add_vertex_head(gk_json_writer *json, gk_json_shape shape, gk_id vertex);

/* Adds "key_space" and "key". `key` is in the form that gk_key_value gives. */
void gk_json_add_vertex_key(gk_json_writer *json, const gk_key_space *space, const gk_value *key);

/* Adds the members that come before an edge's properties. In the native shape the caller adds the
 * ends, since those need a reader. */
void gk_json_add_edge_head(gk_json_writer *json, gk_json_shape shape, const gk_edge *edge);

void gk_json_add_properties(gk_json_writer *json, const gk_property *properties, size_t count);

#endif
