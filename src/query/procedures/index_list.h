/* Presents a store's keys, indexes and constraints as Neo4j's, which belong to labels.
 *
 * What a key space has is listed under the label of the same name, or under each of its labels if
 * there is no such label. A key is an index, and also a constraint if the label occurs in no other
 * key space. A hidden key is left out, since it is no property. */
#ifndef GK_QUERY_PROCEDURES_INDEX_LIST_H
#define GK_QUERY_PROCEDURES_INDEX_LIST_H

#include "base/buf.h"
#include "graphkiln/schema.h"

/* An index, a constraint, or both, on some properties of a label. */
typedef struct {
    const char *label;
    const char *properties[GK_MAX_KEY_PARTS];
    size_t property_count;
    bool is_indexed;
    bool is_unique;
    const gk_index *index; /* NULL if it is indexed only as a key */
    uint64_t size;         /* the number of entries */
} gk_label_index;

/* Appends a gk_label_index for each that the label has. The caller checks the buffer. */
void gk_list_indexes(const gk_schema *schema, const gk_label *label, gk_buf *list);

/* Appends the names of the properties, with commas between them. */
void gk_add_index_properties(gk_buf *out, const gk_label_index *index);

/* Appends a name such as Person(first,last). */
void gk_add_index_name(gk_buf *out, const gk_label_index *index);

#endif
