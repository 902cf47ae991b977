/* Implements the lookups of graphkiln/schema.h, by binary search of the schema's sorted arrays. */
#include "graphkiln/schema.h"

#include "base/string_set.h"

const gk_key_space *gk_schema_key_space(const gk_schema *schema, const char *name) {
    uint32_t found = gk_sorted_names_find(schema->key_spaces, schema->key_space_count,
                                          sizeof *schema->key_spaces, name);
    return found == GK_NO_NAME ? NULL : &schema->key_spaces[found];
}

const gk_label *gk_schema_label(const gk_schema *schema, const char *name) {
    uint32_t found =
        gk_sorted_names_find(schema->labels, schema->label_count, sizeof *schema->labels, name);
    return found == GK_NO_NAME ? NULL : &schema->labels[found];
}

const gk_edge_type *gk_schema_edge_type(const gk_schema *schema, const char *name) {
    uint32_t found = gk_sorted_names_find(schema->edge_types, schema->edge_type_count,
                                          sizeof *schema->edge_types, name);
    return found == GK_NO_NAME ? NULL : &schema->edge_types[found];
}

const gk_key_space *gk_schema_key_space_of(const gk_schema *schema, gk_id vertex) {
    if (vertex >= schema->vertices) return NULL;
    const gk_key_space *low = schema->key_spaces;
    for (size_t size = schema->key_space_count; size > 1; size -= size / 2)
        low += low[size / 2].first <= vertex ? size / 2 : 0;
    return low;
}
