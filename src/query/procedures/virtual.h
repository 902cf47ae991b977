/* Virtual vertices and edges, which draw the schema as a graph: a vertex stands for a label, and an
 * edge for an edge type between two labels. They are not in the store, so no pattern matches them.
 *
 * Their ids follow those of the store's own, and say all that is needed to make their labels and
 * properties from the schema. */
#ifndef GK_QUERY_PROCEDURES_VIRTUAL_H
#define GK_QUERY_PROCEDURES_VIRTUAL_H

#include "expr/eval/context.h"
#include "graphkiln/schema.h"

/* The two procedures that draw the schema give their elements different properties. */
typedef enum { GK_LIKE_NEO4J, GK_LIKE_APOC, GK_VIRTUAL_STYLES } gk_virtual_style;

gk_id gk_virtual_vertex(const gk_schema *schema, gk_virtual_style style, const gk_label *label);

/* Returns the id of the edge that has this number in its drawing. */
gk_id gk_virtual_edge(const gk_schema *schema, gk_virtual_style style, size_t number);

/* Returns the label that a virtual vertex stands for, which is also its only label. */
const gk_label *gk_virtual_label(const gk_schema *schema, gk_id vertex);

bool gk_virtual_properties(gk_eval *eval, const gk_schema *schema, const gk_value *element,
                           gk_value *map);

#endif
