/* A query's values as text, with all that their vertices and edges hold. */
#ifndef GK_OUTPUT_JSON_QUERY_VALUE_H
#define GK_OUTPUT_JSON_QUERY_VALUE_H

#include "query/graph.h"

/* Both are safe on a terminal. A failure is the evaluator's; the caller checks the buffer. */
bool gk_result_add_json(gk_graph *graph, gk_buf *out, const gk_value *value);

/* As Cypher would write it: (:Town {name: "Brisk"}). A key that is no property follows the
 * labels: (:Town key "b1" {name: "Brisk"}). */
bool gk_result_add_text(gk_graph *graph, gk_buf *out, const gk_value *value);

/* Adds gk_apoc_add_key's members to a vertex's object, if its key is no property. */
bool gk_result_add_key(gk_graph *graph, gk_buf *out, gk_id vertex);

/* For JSON of another shape: an array or object of every `step`th item from `first` on. */
typedef bool (*gk_result_printer)(gk_graph *graph, gk_buf *out, const gk_value *value);
bool gk_result_add_items(gk_graph *graph, gk_buf *out, const gk_value *value, size_t first,
                         size_t step, gk_result_printer add);

#endif
