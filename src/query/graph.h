/* The labels and properties of vertices and edges, as a query sees them.
 *
 * Only the column that is asked for is decoded. Values are copied to the evaluator's arena, and a
 * property of type json becomes the value that it spells. */
#ifndef GK_QUERY_GRAPH_H
#define GK_QUERY_GRAPH_H

#include "expr/eval/context.h"
#include "store/encoding/column_cache.h"
#include "store/store.h"

typedef struct {
    gk_eval *eval;
    gk_reader *reader;
    const gk_catalog *catalog;
    const gk_schema *schema;
    gk_column_cache vertices;
    gk_column_cache edges;
} gk_graph;

/* It must not move afterwards. The cache lies outside the evaluator's budget, but in its parent. */
void gk_graph_init(gk_graph *graph, gk_eval *eval, gk_reader *reader, size_t cache_size);
void gk_graph_release(gk_graph *graph);

/* Copies a value from a reader or a caller to the evaluator's arena, and parses it if it is JSON.
 */
bool gk_graph_copy_value(gk_eval *eval, gk_value *value);

/* An element id is the id as text. That of an edge starts with this, so that it is no vertex's. */
#define GK_EDGE_MARK "e"
void gk_add_element_id(gk_buf *out, gk_type type, gk_id id);

/* A property's name, looked up. Hosted by a GK_EXPR_PROPERTY. */
typedef struct {
    const char *name;
    uint32_t of_vertices; /* its numbers, or GK_NO_NAME */
    uint32_t of_edges;
    bool in_key; /* of some key space */
} gk_property_name;

gk_property_name gk_graph_name(const gk_graph *graph, const char *name);

/* The part of a space's key that is this property, or else its key_count. */
size_t gk_key_part_named(const gk_key_space *space, const char *name);

bool gk_graph_property(gk_graph *graph, const gk_value *element, const gk_property_name *field,
                       gk_value *value);

/* What key() gives: the one part of a vertex's key, a list of several, or null if it has none. */
bool gk_graph_key(gk_graph *graph, gk_id vertex, gk_value *key);

/* These give a map and a list of strings. */
bool gk_graph_properties(gk_graph *graph, const gk_value *element, gk_value *map);
bool gk_graph_labels(gk_graph *graph, gk_id vertex, gk_value *list);

/* Returns the end of the edge that is not `vertex`, or `vertex` itself for a loop. */
static inline gk_id gk_edge_other(const gk_edge *edge, gk_id vertex) {
    return edge->from == vertex ? edge->to : edge->from;
}

/* A test of labels has each GK_EXPR_LABEL's number as its slot. */

/* Whether it holds for all vertices of a key space, for none, or for some (GK_UNKNOWN). */
gk_truth gk_labels_of_space(const gk_graph *graph, const gk_expr *test, const gk_key_space *space);
bool gk_labels_of_type(const gk_expr *test, const gk_edge_type *type);
bool gk_labels_of_vertex(gk_graph *graph, const gk_expr *test, gk_id vertex, bool *holds);

#endif
