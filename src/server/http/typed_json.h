/* The Query API's typed JSON, in which every value is an object such as
 * {"$type": "Integer", "_value": "7"}. */
#ifndef GK_SERVER_HTTP_TYPED_JSON_H
#define GK_SERVER_HTTP_TYPED_JSON_H

#include "query/graph.h"
#include "value/json_writer.h"

/* Writes the items of a list or a map as a bare array or object. Returns false with the failure in
 * the graph's evaluator. The caller checks the buffer. */
bool gk_typed_json_write_items(gk_json_writer *json, gk_graph *graph, const gk_value *value);

/* Replaces the items of a parsed array or object by the values that they stand for. The name of a
 * time zone lasts as long as `zones`. Any failure is GK_INVALID. */
gk_status gk_typed_json_read_items(const gk_value *value, gk_zone_cache *zones, gk_error *error);

#endif
