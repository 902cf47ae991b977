/* A YAML document as a tree that remembers its lines. */
#ifndef GK_MAPPING_SPEC_YAML_H
#define GK_MAPPING_SPEC_YAML_H

#include "base/buf.h"

typedef enum { GK_NODE_TEXT, GK_NODE_LIST, GK_NODE_MAP } gk_node_kind;

typedef struct gk_node {
    gk_node_kind kind;
    const char *text;
    bool plain;                         /* the text is not in quotes */
    const struct gk_node *const *items; /* of a map: keys, which are text, and values in turn */
    size_t count;                       /* of items, or of pairs */
    size_t weight;                      /* nodes in it, were its aliases written out */
    size_t line;                        /* 0 if it comes from no file */
    size_t column;
    const char *path; /* if that is not the mapping's */
} gk_node;

/* The tree lies in the arena. Merge keys are resolved, and no map has a key twice. */
gk_status gk_yaml_parse(gk_bytes text, const char *path, gk_arena *arena, const gk_node **root,
                        gk_error *error);

static inline const gk_node *gk_node_key(const gk_node *map, size_t pair) {
    return map->items[2 * pair];
}

static inline const gk_node *gk_node_value(const gk_node *map, size_t pair) {
    return map->items[2 * pair + 1];
}

bool gk_node_is_null(const gk_node *node);

/* NULL unless `map` is a map with that key. The second also gives NULL for a null. */
const gk_node *gk_node_find(const gk_node *map, const char *key);
const gk_node *gk_node_get(const gk_node *map, const char *key);

#endif
