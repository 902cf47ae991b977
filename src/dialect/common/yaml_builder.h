/* Builds the YAML tree of a mapping in memory. New nodes get the translator's current file and
 * line, so that an error in the plan points into the import. Nodes borrow their texts and keys,
 * which must last as long as the mapping. */
#ifndef GK_DIALECT_COMMON_YAML_BUILDER_H
#define GK_DIALECT_COMMON_YAML_BUILDER_H

#include "dialect/common/translator.h"

/* A growable array of pointers in the mapping's arena. All zeros is an empty one. */
typedef struct {
    void **items;
    size_t count;
} gk_ptrs;

void gk_ptrs_add(gk_translator *tr, gk_ptrs *ptrs, const void *item);

gk_yaml *gk_yaml_new_text(gk_translator *tr, const char *text);
gk_yaml *gk_yaml_new_list(gk_translator *tr);
gk_yaml *gk_yaml_new_map(gk_translator *tr);

/* These append to a list. The last does nothing if the list has that text already. */
void gk_yaml_add(gk_translator *tr, gk_yaml *list, const gk_yaml *item);
void gk_yaml_add_text(gk_translator *tr, gk_yaml *list, const char *text);
void gk_yaml_add_once(gk_translator *tr, gk_yaml *list, const char *text);

/* Returns whether two lists without repeats have the same texts, in any order. */
bool gk_yaml_same_set(const gk_yaml *a, const gk_yaml *b);

/* These add a key to a map or replace its value. They do nothing if the value is NULL. */
void gk_yaml_set(gk_translator *tr, gk_yaml *map, const char *key, const gk_yaml *value);
void gk_yaml_set_text(gk_translator *tr, gk_yaml *map, const char *key, const char *text);

/* These return the list or the map under a key, and add an empty one if there is none. */
gk_yaml *gk_yaml_ensure_list(gk_translator *tr, gk_yaml *map, const char *key);
gk_yaml *gk_yaml_ensure_map(gk_translator *tr, gk_yaml *map, const char *key);

/* Appends an empty map to the list under a key, and returns it. */
gk_yaml *gk_yaml_add_map(gk_translator *tr, gk_yaml *map, const char *key);

/* These return an entry under the mapping's `labels` or `edge_types`, and add it if need be. */
gk_yaml *gk_emit_label(gk_translator *tr, const char *name);
gk_yaml *gk_emit_edge_type(gk_translator *tr, const char *name);

/* Returns the value for a rule's `label` or `type`: {column, default: fixed}, or just the fixed
 * name if `column` is NULL. */
const gk_yaml *gk_emit_name_spec(gk_translator *tr, const char *column, const char *fixed);

/* Adds a property, and the column that gives it, to the `properties` of a vertex or an edge. */
void gk_emit_property(gk_translator *tr, gk_yaml *rule, const char *property, const char *column);

/* Adds an index to an entry under `labels`, unless the entry has that index already. */
void gk_emit_index(gk_translator *tr, gk_yaml *space, const gk_yaml *properties);

#endif
