/* Parses YAML into a tree whose nodes know where they were written. The dialects build the same
 * kind of tree in memory. */
#ifndef GK_MAPPING_SPEC_YAML_H
#define GK_MAPPING_SPEC_YAML_H

#include "base/buf.h"

typedef enum { GK_YAML_TEXT, GK_YAML_LIST, GK_YAML_MAP } gk_yaml_kind;

typedef struct {
    const char *path; /* NULL for the mapping's own file */
    size_t line;      /* from 1; 0 if the node comes from no file */
    size_t column;    /* from 1; 0 if unknown */
} gk_yaml_location;

/* One node of the tree. Scalars are kept as text, whatever type YAML would give them. */
typedef struct gk_yaml {
    gk_yaml_kind kind;
    const char *text;
    bool plain;                         /* The text is not in quotes. */
    const struct gk_yaml *const *items; /* In a map, text keys and their values alternate. */
    size_t count;                       /* items in a list, or pairs in a map */
    size_t expanded_size;               /* nodes in this subtree, with aliases written out */
    gk_yaml_location at;
} gk_yaml;

/* Parses one document into the arena. Merge keys (<<) are resolved, and no map has a key twice. */
gk_status gk_yaml_parse(gk_bytes text, const char *path, gk_arena *arena, const gk_yaml **root,
                        gk_error *error);

/* Records the place of an error, and puts "PATH:LINE:COLUMN: " before its message, as far as those
 * are known. `path` is the mapping's own file. */
void gk_yaml_locate_error(gk_error *error, const char *path, gk_yaml_location at);

/* Returns the number, from 1, of the line that has an offset. */
size_t gk_line_at(gk_bytes text, size_t offset);

bool gk_yaml_is_null(const gk_yaml *node);

/* Returns the value of a key, or NULL unless `map` is a map with that key. `map` may be NULL. */
const gk_yaml *gk_yaml_find(const gk_yaml *map, const char *key);

/* Does the same, but also returns NULL if the value is YAML's null. */
const gk_yaml *gk_yaml_get(const gk_yaml *map, const char *key);

static inline const gk_yaml *gk_yaml_key(const gk_yaml *map, size_t pair) {
    return map->items[2 * pair];
}

static inline const gk_yaml *gk_yaml_value(const gk_yaml *map, size_t pair) {
    return map->items[2 * pair + 1];
}

/* Returns the length of `items`, which in a map includes the keys. */
static inline size_t gk_yaml_child_count(const gk_yaml *node) {
    return node->kind == GK_YAML_MAP ? 2 * node->count : node->count;
}

/* The functions below read any node as a list: NULL is the empty list, and a text or a map is a
 * list of itself. */
size_t gk_yaml_count(const gk_yaml *list);
const gk_yaml *gk_yaml_item(const gk_yaml *list, size_t index);

static inline const char *gk_yaml_text_at(const gk_yaml *list, size_t index) {
    return gk_yaml_item(list, index)->text;
}

/* Returns whether one of the items is that text. */
bool gk_yaml_has(const gk_yaml *list, const char *text);

/* Returns whether two lists have the same texts in the same order. */
bool gk_yaml_equal(const gk_yaml *a, const gk_yaml *b);

/* Adds a text as a scalar that reads back the same, in quotes unless it is a simple word or path.
 */
void gk_yaml_print_text(gk_buf *out, const char *text);

/* Adds the text of a comment, which is clipped, and escaped so that it stays on its line. */
void gk_yaml_print_comment(gk_buf *out, const char *text);

/* Compares two texts, either of which may be NULL. */
static inline bool gk_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

#endif
