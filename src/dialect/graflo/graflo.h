/* GraFlo manifests: docs/graflo.md.
 *
 * GraFlo walks a pipeline over every document. Here it is walked once, over terms in place of
 * values, which gives the vertices and edges that any document may yield and the conditions for
 * each. Those that need the same lists to be gone through then share a source.
 *
 * The words of these files:
 *
 *   walk      a resource's pipeline over files of one format (gk_graflo_pipeline)
 *   level     the document, or the elements that a descend step goes through
 *   record    what one transform gave (gk_transform_output)
 *   view      a level's fields, overlaid by its records
 *   sighting  a vertex that a document may yield
 *   link      an edge that a document may yield (gk_edge_template)
 *
 *   graflo.c            resources and their files     graflo_vertex.c   vertex steps and routers
 *   graflo_form.c       values out of the YAML        graflo_filter.c   a vertex type's filters
 *   graflo_schema.c     vertex types and edges        graflo_edge.c     pairing, and inference
 *   graflo_walk.c       steps, levels and the view    graflo_link.c     an edge's properties
 *   graflo_transform.c  rename and call               graflo_declare.c  labels and edge types
 *   graflo_function.c   the functions of a call       graflo_sources.c  sources */
#ifndef GK_DIALECT_GRAFLO_GRAFLO_H
#define GK_DIALECT_GRAFLO_GRAFLO_H

#include "dialect/graflo/term.h"

bool gk_graflo_is_manifest(const gk_yaml *root);

/* `input` is the manifest's root. */
void gk_graflo_translate(gk_translator *tr, const void *input);

/* The rest is for the dialect's own files. */

typedef struct {
    const char *name;
    const gk_term *value;
    const void *taken_by; /* of a transform's output: the vertex step that has consumed it */
    bool replaces;        /* of the same: it was made from the field of its name */
    const gk_term *sound; /* of the same: the condition that the transform did not fail */
} gk_graflo_field;

/* Whether a transform's output exists, and no step other than `step` has consumed it. */
static inline bool gk_graflo_field_is_visible(const gk_graflo_field *field, const void *step) {
    return field && (!field->taken_by || field->taken_by == step);
}

/* Of a vector of those. A field that is not there is null. */
gk_graflo_field *gk_graflo_fields_find(const gk_ptrs *fields, const char *name);
const gk_term *gk_graflo_fields_get(const gk_ptrs *fields, const char *name);
gk_graflo_field *gk_graflo_fields_set(gk_translator *tr, gk_ptrs *fields, const char *name,
                                      const gk_term *value);

typedef struct {
    const gk_yaml *node;
    const char *name;
    const char *label; /* from db_profile, if that names it otherwise */
    gk_yaml *properties;
    gk_yaml *types; /* as declared */
    gk_yaml *identity;
    gk_yaml *sources;     /* the fields that the identity comes from */
    gk_yaml *secondaries; /* name: fields */
    bool minted;          /* each mention without an id is a new vertex */
    bool hidden;          /* its key is kept as text, apart from the properties */
    bool filtered;        /* a step has applied its filters */
} gk_schema_vertex;

typedef struct {
    const gk_yaml *node;
    const gk_schema_vertex *ends[2];
    const char *relation; /* NULL for any */
    gk_yaml *properties;
    gk_yaml *identity;     /* NULL for all the properties */
    const char *stored_as; /* from db_profile, if that names the relation otherwise */
} gk_schema_edge;

/* What one transform gave. */
typedef struct {
    gk_ptrs fields;
    const gk_yaml *renames;
} gk_transform_output;

/* The document, or the elements that a descend step goes through. */
typedef struct gk_graflo_level {
    const struct gk_graflo_level *parent;
    size_t depth;
    const char *key;
    const gk_term *any_key; /* in its place */
    const gk_term *each;    /* over the elements, or their positions */
    const gk_term *element; /* NULL for the document */
    const gk_term *place;   /* text that tells the element from all others */
    gk_ptrs records;
    const gk_yaml *last_step; /* the latest vertex step, whose view edges share */
    gk_ptrs failures;         /* conditions: a transform failed, */
    gk_ptrs strays;           /* and a router found no type */
    gk_ptrs filtered;         /* and a filter dropped something */
    gk_ptrs faults;           /* gk_graflo_field: why a row is bad, and when */
} gk_graflo_level;

/* A vertex that a document may yield. */
typedef struct gk_vertex_template {
    gk_schema_vertex *type;
    const gk_graflo_level *level;
    const struct gk_vertex_template *origin; /* itself, or what it is a copy of */
    const gk_graflo_level *copied_from; /* of a copy for another element: the original's level, */
    gk_ptrs *replacements;              /* and the pairs for gk_term_replace that made it */
    const char *role;
    const gk_yaml *router; /* the step, if it is one */
    const gk_term *when;
    const gk_term *matches; /* the part of `when` that an edge step asks of any_key */
    gk_ptrs fields;
    bool lookup_only;
    gk_yaml_location at;
} gk_vertex_template;

/* An edge that a document may yield. */
typedef struct {
    const gk_vertex_template *ends[2];
    const gk_yaml *by[2]; /* the fields of a secondary identity, or NULL */
    const char *on_ambiguous;
    const char *type;
    const gk_term *relation; /* from the data, if anywhere; where it is null, `type` holds */
    const gk_term *when;
    const gk_yaml *identity;
    gk_ptrs fields;
    bool undeclared; /* it is only counted */
    gk_yaml_location at;
} gk_edge_template;

typedef struct {
    gk_translator *tr;
    const gk_yaml *model;
    gk_ptrs vertex_types;
    gk_ptrs edges;
    gk_ptrs walks;
    bool mints;  /* some vertex type does */
    size_t made; /* by gk_manifest_alloc */
} gk_manifest;

/* A resource over files of one format. */
typedef struct {
    gk_translator *tr;
    gk_manifest *manifest;
    const gk_yaml *resource;
    const char *name;
    const gk_yaml *files; /* NULL if it has none */
    bool json;
    gk_yaml *columns; /* that it reads */
    gk_ptrs typed;    /* gk_graflo_field: the resource's `types` */
    gk_ptrs faults;   /* as a level's, for values that do not fit those */
    gk_ptrs levels;   /* outer before inner */
    gk_ptrs sightings;
    gk_ptrs links;
    gk_ptrs edge_steps; /* pairs of a level and a step */
    gk_ptrs settled;    /* pairs of vertex types that a step has dealt with */
} gk_graflo_pipeline;

/* The text of a key, or NULL; of a key that must be there; and of a list's item. They move the
 * tree's place to the value. */
const char *gk_manifest_text(gk_translator *tr, const gk_yaml *map, const char *key);
const char *gk_manifest_require(gk_translator *tr, const gk_yaml *map, const char *what,
                                const char *key);
const char *gk_manifest_item(gk_translator *tr, const gk_yaml *list, size_t index);

/* A key's value, which must be a map if it is there. */
const gk_yaml *gk_manifest_map(gk_translator *tr, const gk_yaml *map, const char *key);

/* Checks a map's keys, and moves the tree's place to it. */
void gk_manifest_enter(gk_translator *tr, const gk_yaml *map, const char *what,
                       const char *const *known);

/* The same for a map that may also have keys that are not supported, as GraFlo writes them when
 * they are not in use: null, false or empty, or for an entry KEY=VALUE with that value. */
void gk_manifest_enter_with_defaults(gk_translator *tr, const gk_yaml *map, const char *what,
                                     const char *const *known, const char *const *unsupported);

/* A key's value, unless that is an empty list or map, which GraFlo takes for none. */
static inline const gk_yaml *gk_manifest_get(const gk_yaml *map, const char *key) {
    const gk_yaml *value = gk_yaml_get(map, key);
    return value && (value->kind == GK_YAML_TEXT || value->count) ? value : NULL;
}

/* The value of a key, or else of its alias. */
static inline const gk_yaml *gk_manifest_get_either(const gk_yaml *map, const char *key,
                                                    const char *alias) {
    return gk_manifest_get(map, key) ? gk_yaml_get(map, key) : gk_manifest_get(map, alias);
}

/* Zeroed memory for a step, vertex or edge. Their number is limited, as pairing multiplies them. */
void *gk_manifest_alloc(gk_manifest *manifest, size_t size);

void gk_graflo_read_schema(gk_manifest *manifest, const gk_yaml *schema);
gk_schema_vertex *gk_graflo_find_vertex(const gk_manifest *manifest, const char *name);

/* The names under `properties`. `types`, unless it is NULL, gets theirs. */
gk_yaml *gk_graflo_read_properties(gk_translator *tr, const gk_yaml *owner, gk_yaml *types);

void gk_graflo_walk(gk_graflo_pipeline *walk);

/* A field as the transforms have left it, but for what steps other than `step` have consumed. */
const gk_term *gk_graflo_lookup(gk_graflo_pipeline *walk, const gk_graflo_level *level,
                                const char *name, const void *step);

/* The same, or failing that what the name leads to as a path into JSON, such as a.b.0. */
const gk_term *gk_graflo_lookup_path(gk_graflo_pipeline *walk, const gk_graflo_level *level,
                                     const char *name, const void *step);

/* A field's value as text, and through a map if that is not NULL. */
const gk_term *gk_graflo_map_value(gk_translator *tr, const char *field, const gk_term *value,
                                   const gk_yaml *map);

/* These take one step each, which adds records, sightings or links. */
void gk_graflo_transform_step(gk_graflo_pipeline *walk, gk_graflo_level *level,
                              const gk_yaml *step);
void gk_graflo_vertex_step(gk_graflo_pipeline *walk, gk_graflo_level *level, const gk_yaml *step);
void gk_graflo_router_step(gk_graflo_pipeline *walk, gk_graflo_level *level, const gk_yaml *step);
void gk_graflo_edge_step(gk_graflo_pipeline *walk, const gk_graflo_level *level,
                         const gk_yaml *step);

/* Adds links for the schema's edges that no step has dealt with. */
void gk_graflo_infer_edges(gk_graflo_pipeline *walk);

/* A column as one of the resource's `types`. A value that does not fit makes its row bad. */
const gk_term *gk_graflo_cast(gk_graflo_pipeline *walk, const char *type, const gk_term *value);

/* The condition that the fields pass a filter, or a list of them. */
const gk_term *gk_graflo_filter(gk_translator *tr, const gk_yaml *filter, const gk_ptrs *fields);

/* A field at or above the level of an edge's source, or else of its target. With `is_path`, the
 * name may be a path. */
const gk_term *gk_graflo_lookup_nearest(gk_graflo_pipeline *walk,
                                        const gk_vertex_template *const ends[2], const char *name,
                                        bool is_path);

/* `step` is NULL for an inferred edge, and `edge` for one that the schema lacks. */
void gk_graflo_add_edge(gk_graflo_pipeline *walk, const gk_yaml *step, const gk_schema_edge *edge,
                        const gk_edge_template *model);

void gk_graflo_declare(gk_manifest *manifest);
void gk_graflo_add_sources(gk_graflo_pipeline *walk);

/* Whether a level is `outer` or lies in it. */
static inline bool gk_graflo_level_within(const gk_graflo_level *level,
                                          const gk_graflo_level *outer) {
    while (level && level != outer)
        level = level->parent;
    return level != NULL;
}

#endif
