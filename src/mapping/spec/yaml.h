/* A YAML document as a tree that remembers its lines. */
#ifndef GK_MAPPING_SPEC_YAML_H
#define GK_MAPPING_SPEC_YAML_H

#include "base/buf.h"

typedef enum { GK_YAML_TEXT, GK_YAML_LIST, GK_YAML_MAP } gk_yaml_kind;

typedef struct gk_yaml {
    gk_yaml_kind kind;
    const char *text;
    bool plain;                         /* the text is not in quotes */
    const struct gk_yaml *const *items; /* of a map: keys, which are text, and values in turn */
    size_t count;                       /* of items, or of pairs */
    size_t weight;                      /* nodes in it, were its aliases written out */
    size_t line;                        /* 0 if it comes from no file */
    size_t column;
    const char *path; /* if that is not the mapping's */
} gk_yaml;

/* The tree lies in the arena. Merge keys are resolved, and no map has a key twice. */
gk_status gk_yaml_parse(gk_bytes text, const char *path, gk_arena *arena, const gk_yaml **root,
                        gk_error *error);

static inline const gk_yaml *gk_yaml_key(const gk_yaml *map, size_t pair) {
    return map->items[2 * pair];
}

static inline const gk_yaml *gk_yaml_value(const gk_yaml *map, size_t pair) {
    return map->items[2 * pair + 1];
}

bool gk_yaml_is_null(const gk_yaml *node);

/* NULL unless `map` is a map with that key. The second also gives NULL for a null. */
const gk_yaml *gk_yaml_find(const gk_yaml *map, const char *key);
const gk_yaml *gk_yaml_get(const gk_yaml *map, const char *key);

#endif
