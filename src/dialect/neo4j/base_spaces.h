/* Finds the key spaces of the base stores that a header's ids refer to. Neo4j finds a node by a
 * label and a property, and its id spaces last for one import, whereas a store finds it by a key
 * space. */
#ifndef GK_DIALECT_NEO4J_BASE_SPACES_H
#define GK_DIALECT_NEO4J_BASE_SPACES_H

#include "dialect/neo4j/header.h"

/* A key space of one of the bases. */
typedef struct {
    gk_store *store;
    const gk_key_space *space;
} gk_base_space;

/* Returns a gk_base_space for every key space of every base. */
gk_ptrs gk_neo4j_base_spaces(gk_translator *tr);

/* Counts the vertices or edges that have a property, whatever its type. */
uint64_t gk_count_uses(const gk_property_use *uses, size_t count, const char *property);

/* These count the vertices that have a label or a property. */
uint64_t gk_base_count_label(const gk_base_space *base, const char *label);
uint64_t gk_base_count_property(const gk_base_space *base, const char *property);

/* Returns the key space that has the nodes of an id column or an end, or NULL if no base has one.
 * `labels` are those of the flag. It fails if there are several. */
const char *gk_neo4j_find_base_space(gk_neo4j_import *import, const gk_neo4j_header *header,
                                     gk_cell_kind kind, const gk_yaml *labels);

/* Fails if the ids of a header of nodes are other properties than the key of that key space. */
void gk_neo4j_check_base_key(gk_translator *tr, const gk_neo4j_header *header, const char *name);

#endif
