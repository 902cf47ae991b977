/* A manifest that is being translated, and checked access to its YAML. The functions that take a
 * translator fail at once on a wrong value. */
#ifndef GK_DIALECT_GRAFLO_MANIFEST_H
#define GK_DIALECT_GRAFLO_MANIFEST_H

#include "dialect/common/yaml_builder.h"

typedef struct {
    gk_translator *tr;
    const gk_yaml *ingestion_model;
    gk_ptrs vertex_types; /* gk_schema_vertex */
    gk_ptrs edges;        /* gk_schema_edge */
    gk_ptrs pipelines;    /* gk_graflo_pipeline */
    bool generates_ids;   /* Some vertex type has generated ids. */
    bool has_tables;      /* Some resource reads Arrow data. */
    size_t object_count;  /* the calls of gk_manifest_alloc */
} gk_manifest;

/* Returns zeroed memory for a step, a vertex or an edge. Their number is limited, since pairing
 * vertices into edges multiplies them. */
void *gk_manifest_alloc(gk_manifest *manifest, size_t size);

/* These return a node's text, the text under a key or NULL, the text under a key that must be
 * there, and the text of a list's item. They move the translator's place to that text. */
const char *gk_manifest_scalar(gk_translator *tr, const gk_yaml *node, const char *what);
const char *gk_manifest_text(gk_translator *tr, const gk_yaml *map, const char *key);
const char *gk_manifest_require(gk_translator *tr, const gk_yaml *map, const char *what,
                                const char *key);
const char *gk_manifest_item(gk_translator *tr, const gk_yaml *list, size_t index);

/* Returns the value of a key, which must be a map if it is there. */
const gk_yaml *gk_manifest_map(gk_translator *tr, const gk_yaml *map, const char *key);

/* Checks a map's keys as gk_decode_map does, and moves the translator's place to the map. */
void gk_manifest_enter(gk_translator *tr, const gk_yaml *map, const char *what,
                       const char *const *known);

/* Does the same for a map that may also have unsupported keys, provided that they have the defaults
 * that GraFlo writes for them: null, false or empty, or VALUE for an entry "KEY=VALUE". */
void gk_manifest_enter_with_defaults(gk_translator *tr, const gk_yaml *map, const char *what,
                                     const char *const *known, const char *const *unsupported);

/* Returns the value of a key, or NULL if it is an empty list or map, which GraFlo takes for
 * none. */
static inline const gk_yaml *gk_manifest_get(const gk_yaml *map, const char *key) {
    const gk_yaml *value = gk_yaml_get(map, key);
    return value && (value->kind == GK_YAML_TEXT || value->count) ? value : NULL;
}

/* Returns the value of a key, or else that of its alias. */
static inline const gk_yaml *gk_manifest_get_either(const gk_yaml *map, const char *key,
                                                    const char *alias) {
    return gk_manifest_get(map, key) ? gk_yaml_get(map, key) : gk_manifest_get(map, alias);
}

#endif
