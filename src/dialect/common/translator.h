/* Translating another tool's import into the tree of one of our mappings.
 *
 *   flags, manifest or script --a dialect--> tree --mapping/native.h--> plan
 *                                                 \--print.c--> YAML
 *
 * So what `convert` prints is what `build` runs. Each node remembers the line that it came from.
 *
 * Everything that a dialect makes lies in the mapping's arena. The first failure therefore ends the
 * translation at once, by longjmp(3) to gk_translate: no function here returns one. Whoever
 * holds anything else, such as a file, releases it before calling them. */
#ifndef GK_DIALECT_COMMON_TRANSLATOR_H
#define GK_DIALECT_COMMON_TRANSLATOR_H

#include <setjmp.h>

#include "mapping/spec/yaml_decoder.h"

typedef struct {
    gk_form form;
    gk_mapping *mapping;
    const gk_mapping_options *options;
    gk_node at; /* the origin of what is made or refused now */
    gk_node *root;
    gk_buf text; /* scratch */
    bool *bound; /* for each of the options' binds: whether a source has taken it */
    jmp_buf escape;
} gk_tree;

/* Runs a dialect, and makes the mapping's plan of what it wrote. */
gk_status gk_translate(gk_mapping *mapping, const gk_mapping_options *options,
                       void (*dialect)(gk_tree *tree, const void *input), const void *input,
                       gk_error *error);

_Noreturn void gk_tree_fail(gk_tree *tree, const char *format, ...) GK_PRINTF(2, 3);

/* Ends the translation if `status`, or a call on the form or the arena, is a failure. */
void gk_tree_check(gk_tree *tree, gk_status status);

/* For the summary, and for comments in what is printed. Each text is said once. */
void gk_tree_note(gk_tree *tree, const char *format, ...) GK_PRINTF(2, 3);
void gk_tree_warn(gk_tree *tree, const char *format, ...) GK_PRINTF(2, 3);

void gk_tree_locate(gk_tree *tree, const char *path, size_t line, size_t column);

/* Zeroed memory, and texts. They last as long as the mapping. */
void *gk_tree_alloc(gk_tree *tree, size_t size);
const char *gk_tree_copy(gk_tree *tree, gk_bytes text);
const char *gk_tree_format(gk_tree *tree, const char *format, ...) GK_PRINTF(2, 3);
const char *gk_tree_take_text(gk_tree *tree); /* the scratch, which it empties */

/* Text as it is written in an expression: a string, and the name of a column. */
const char *gk_tree_literal(gk_tree *tree, const char *text);
const char *gk_tree_variable(gk_tree *tree, const char *name);

/* Pointers. All zeros is empty. */
typedef struct {
    void **items;
    size_t count;
} gk_vector;

void gk_tree_push(gk_tree *tree, gk_vector *vector, const void *item);

/* Nodes borrow their texts and keys, which must last as long as the mapping. */
gk_node *gk_tree_text(gk_tree *tree, const char *text);
gk_node *gk_tree_list(gk_tree *tree);
gk_node *gk_tree_map(gk_tree *tree);

void gk_tree_add(gk_tree *tree, gk_node *list, const gk_node *item);
void gk_tree_add_text(gk_tree *tree, gk_node *list, const char *text);
void gk_tree_add_once(gk_tree *tree, gk_node *list, const char *text);

/* These replace a key's value, and do nothing with NULL. */
void gk_tree_put(gk_tree *tree, gk_node *map, const char *key, const gk_node *value);
void gk_tree_set(gk_tree *tree, gk_node *map, const char *key, const char *text);

/* The list or map under a key, made if there is none. */
gk_node *gk_tree_list_in(gk_tree *tree, gk_node *map, const char *key);
gk_node *gk_tree_map_in(gk_tree *tree, gk_node *map, const char *key);

/* A new map at the end of the list under a key. */
gk_node *gk_tree_entry(gk_tree *tree, gk_node *map, const char *key);

/* The entry of a key space, or of an edge type. */
gk_node *gk_tree_label(gk_tree *tree, const char *name);
gk_node *gk_tree_edge_type(gk_tree *tree, const char *name);

/* A label or a type: that in a column, unless that is NULL, and otherwise the fixed one. */
const gk_node *gk_tree_naming(gk_tree *tree, const char *column, const char *fixed);

/* Has a vertex or an edge take a property from a column. */
void gk_tree_take(gk_tree *tree, gk_node *rule, const char *property, const char *column);

/* Adds an index to a key space, unless it has that one. */
void gk_tree_index(gk_tree *tree, gk_node *space, const gk_node *properties);

/* Of lists of texts. NULL is an empty one, and a text a list of itself. */
bool gk_node_has(const gk_node *list, const char *text);
bool gk_nodes_equal(const gk_node *a, const gk_node *b);

static inline const char *gk_node_item(const gk_node *list, size_t index) {
    return gk_form_item(list, index)->text;
}

static inline bool gk_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

#endif
