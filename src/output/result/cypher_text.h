/* Prints a query's values as Cypher would write them, for the cells of a table. */
#ifndef GK_OUTPUT_RESULT_CYPHER_TEXT_H
#define GK_OUTPUT_RESULT_CYPHER_TEXT_H

#include "query/graph.h"

/* Adds a value as text that is safe on a terminal, such as (:Town {name: "Brisk"}). A key that is
 * no property follows the labels: (:Town key "b1" {name: "Brisk"}). Returns false with the failure
 * in the graph's evaluator. The caller checks the buffer. */
bool gk_print_cypher_text(gk_graph *graph, gk_buf *out, const gk_value *value);

#endif
