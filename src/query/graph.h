/* Reads the labels and properties of vertices and edges, as a query sees them.
 *
 * Only the column that is asked for is decoded. Values are copied to the evaluator's arena, and a
 * property of type json is parsed into the value that it holds. */
#ifndef GK_QUERY_GRAPH_H
#define GK_QUERY_GRAPH_H

#include "expr/eval/context.h"
#include "store/encoding/column_cache.h"
#include "store/store.h"

typedef struct gk_graph {
    gk_eval *eval;
    gk_reader *reader;
    const gk_catalog *catalog;
    const gk_schema *schema;
    gk_column_cache vertices;
    gk_column_cache edges;
} gk_graph;

/* Sets up a graph, which must not move afterwards. Its cache of columns is charged to the parent of
 * the evaluator's budget, and not to that budget itself. */
void gk_graph_init(gk_graph *graph, gk_eval *eval, gk_reader *reader, size_t cache_size);
void gk_graph_release(gk_graph *graph);

/* Replaces JSON, alone or in a list, by the value that it spells. */
bool gk_graph_expand_json(gk_eval *eval, gk_value *value);

/* Copies a reader's or a caller's value to the evaluator's arena, and parses any JSON in it. */
bool gk_graph_copy_value(gk_eval *eval, gk_value *value);

/* An element id is the id as text. That of an edge starts with this mark, so that it differs from
 * every vertex's. */
#define GK_EDGE_MARK "e"
void gk_add_element_id(gk_buf *out, gk_type type, gk_id id);

/* A property's name, with its numbers in the store. It is the annotation of a GK_EXPR_PROPERTY,
 * and of a GK_EXPR_INDEX by a constant string. */
typedef struct {
    const char *name;
    uint32_t of_vertices; /* its number in each dictionary, or GK_NO_NAME */
    uint32_t of_edges;
    bool in_key; /* it is part of the key of some key space */
    /* The binder sets the rest. Each pair is for vertices and then for edges. */
    bool has_payloads;            /* Its values are not expected to be held in words. */
    uint32_t caches[2];           /* the numbers of its tiles */
    const char *strict_errors[2]; /* why a strict query fails if it reads the property, or NULL */
} gk_property_name;

/* Returns whether the store has the name of a property, even if nothing has a value for it. */
static inline bool gk_property_is_known(const gk_property_name *field, gk_type owner) {
    return owner == GK_EDGE ? field->of_edges != GK_NO_NAME
                            : field->in_key || field->of_vertices != GK_NO_NAME;
}

gk_property_name gk_graph_name(const gk_graph *graph, const char *name);

/* Returns a copy of a string to look up as a name, or NULL after a failure. A string with a NUL in
 * it gives "", since no name in a store has one, or is empty. */
const char *gk_name_of_text(gk_eval *eval, gk_bytes text);

/* Returns which part of a key space's key this property is, or else the space's key_count. */
size_t gk_key_part_named(const gk_key_space *space, const char *name);

/* Decodes a key into its parts, which point into it or into the evaluator's arena. */
bool gk_graph_split_key(gk_graph *graph, const gk_key_space *space, gk_bytes key, gk_value *parts);

bool gk_graph_property(gk_graph *graph, const gk_value *element, const gk_property_name *field,
                       gk_value *value);

/* Returns whether a vertex or an edge is one of procedures/virtual.h, and not the store's. */
static inline bool gk_is_virtual(const gk_schema *schema, const gk_value *element) {
    return gk_element_id(element) >= (element->type == GK_EDGE ? schema->edges : schema->vertices);
}

/* Returns a vertex's key space. That of a virtual vertex has no key and no vertices. */
const gk_key_space *gk_graph_space_of(const gk_graph *graph, gk_id vertex);

/* Gives what key() does: the one part of a vertex's key, a list of several, or null if it has no
 * key. */
bool gk_graph_key(gk_graph *graph, gk_id vertex, gk_value *key);

/* Give a map of an element's properties, and a list of a vertex's labels. */
bool gk_graph_properties(gk_graph *graph, const gk_value *element, gk_value *map);
bool gk_graph_labels(gk_graph *graph, gk_id vertex, gk_value *list);

/* Returns the end of the edge that is not `vertex`, or `vertex` itself for a loop. */
static inline gk_id gk_edge_other(const gk_edge *edge, gk_id vertex) {
    return edge->from == vertex ? edge->to : edge->from;
}

/* In the functions below, `test` is a bound label expression: the `slot` of each GK_EXPR_LABEL is
 * the label's number. */

/* Returns whether the test holds for all vertices of a key space, for none, or for some
 * (GK_UNKNOWN). The schema's counts settle most tests in this way, without reading a vertex. */
gk_truth gk_labels_of_space(const gk_graph *graph, const gk_expr *test, const gk_key_space *space);
bool gk_labels_of_type(const gk_expr *test, const gk_edge_type *type);
bool gk_labels_of_vertex(gk_graph *graph, const gk_expr *test, gk_id vertex, bool *holds);

#endif
