/* Writes a query's values as JSON. In a query a vertex or an edge is only an id, so its labels and
 * properties are read from the store here. */
#ifndef GK_OUTPUT_JSON_QUERY_VALUE_H
#define GK_OUTPUT_JSON_QUERY_VALUE_H

#include "output/json/element.h"
#include "query/graph.h"

/* Writes a value in one of Neo4j's two shapes. The Query API also has its own forms for a path,
 * which is a list, and for a point, which is a string. Returns false with the failure in the
 * graph's evaluator. The caller checks the buffer. */
bool gk_json_write_query_value(gk_json_writer *json, gk_json_shape shape, gk_graph *graph,
                               const gk_value *value);

#endif
