/* What running a resource's pipeline on terms produces, and how a step looks up a field.
 *
 * A level is the document, or the elements that a descend step goes through. Each transform at a
 * level adds an output, whose fields overlay the level's own until a vertex step consumes them.
 * Vertex steps add vertex templates, and edge steps pair those into edge templates. */
#ifndef GK_DIALECT_GRAFLO_PIPELINE_H
#define GK_DIALECT_GRAFLO_PIPELINE_H

#include "dialect/graflo/schema.h"
#include "dialect/graflo/term.h"

typedef struct {
    const char *name;
    const gk_term *value;

    /* The rest is only for a field of a transform's output. */
    const void *consumed_by;  /* the vertex step that has consumed it, or NULL */
    bool replaces;            /* It was made from the field of the same name. */
    const gk_term *succeeded; /* the condition that the transform did not fail */
} gk_graflo_field;

typedef struct {
    gk_ptrs fields;         /* gk_graflo_field */
    const gk_yaml *renames; /* the map from old names to new ones, if the transform is a rename */
} gk_transform_output;

typedef struct gk_graflo_level {
    const struct gk_graflo_level *parent;
    size_t depth;
    const char *key;          /* the key that was descended into, or NULL */
    const gk_term *any_key;   /* with any_key, the loop over the parent's keys */
    const gk_term *each;      /* the loop over the elements, or over their positions */
    const gk_term *element;   /* NULL for the document */
    const gk_term *path_id;   /* a text that tells the element from all others */
    gk_ptrs outputs;          /* gk_transform_output */
    const gk_yaml *last_step; /* the latest vertex step, whose view of the fields edges share */
    gk_ptrs failures;         /* the conditions that a transform has failed */
    gk_ptrs unrouted;         /* the conditions that a router has found no vertex type */
    gk_ptrs filtered;         /* the conditions that a filter has dropped something */
    gk_ptrs rejections;       /* gk_graflo_field: a message, and when it makes a row bad */
} gk_graflo_level;

/* A vertex that a document may yield. */
typedef struct gk_vertex_template {
    gk_schema_vertex *type;
    const gk_graflo_level *level;
    const struct gk_vertex_template *origin; /* the template that a vertex step made, or NULL */

    /* These two are set in a copy that stands for another element of the same list. */
    const gk_graflo_level *copied_from; /* the original's level */
    gk_ptrs *replacements;              /* the pairs for gk_term_replace that made the copy */

    const char *role;
    const gk_yaml *router; /* the step that made it, if that is a router */
    const gk_term *when;
    const gk_term *matches; /* the part of `when` that an edge step asks of any_key */
    gk_ptrs fields;         /* gk_graflo_field */
    bool lookup_only;
    gk_yaml_location at;
} gk_vertex_template;

/* An edge that a document may yield. */
typedef struct {
    const gk_vertex_template *ends[2];
    const gk_yaml *by[2]; /* the fields of the secondary identity that finds an end, or NULL */
    const char *on_ambiguous;
    const char *type;
    const gk_term *relation; /* the type from the data, if any; where it is null, `type` holds */
    const gk_term *when;
    const gk_yaml *identity;
    gk_ptrs fields;  /* gk_graflo_field */
    bool undeclared; /* The schema lacks the edge, so it is only counted in a warning. */
    gk_yaml_location at;
} gk_edge_template;

/* A resource's pipeline over files of one format. */
typedef struct {
    gk_translator *tr;
    gk_manifest *manifest;
    const gk_yaml *resource;
    const char *name;
    const gk_yaml *files; /* NULL if it has none */
    bool json;            /* Its values are typed and may be nested, as in JSON or a table. */
    bool table;           /* It reads Arrow data. */
    gk_yaml *columns;     /* the columns that it reads */
    gk_ptrs casts;        /* gk_graflo_field: the columns under `types`, converted */
    gk_ptrs rejections;   /* as in a level, for values that those casts refuse */
    gk_ptrs levels;       /* gk_graflo_level, outer before inner */
    gk_ptrs vertices;     /* gk_vertex_template */
    gk_ptrs edges;        /* gk_edge_template */
    gk_ptrs edge_steps;   /* pairs of a level and a step, which wait for all the vertices */
    gk_ptrs joined_types; /* pairs of vertex types that an edge step has dealt with */
} gk_graflo_pipeline;

/* These look up or set a field by name in an array of gk_graflo_field. A missing one gives NULL. */
gk_graflo_field *gk_graflo_fields_find(const gk_ptrs *fields, const char *name);
const gk_term *gk_graflo_fields_get(const gk_ptrs *fields, const char *name);
gk_graflo_field *gk_graflo_fields_set(gk_translator *tr, gk_ptrs *fields, const char *name,
                                      const gk_term *value);

/* Returns whether a field of an output exists, and no step other than `step` has consumed it. */
static inline bool gk_graflo_field_is_visible(const gk_graflo_field *field, const void *step) {
    return field && (!field->consumed_by || field->consumed_by == step);
}

/* Returns whether a level is `outer` or lies inside it. */
static inline bool gk_graflo_level_within(const gk_graflo_level *level,
                                          const gk_graflo_level *outer) {
    while (level && level != outer)
        level = level->parent;
    return level != NULL;
}

/* Returns a field of a level as it was before any transform. */
const gk_term *gk_graflo_read_field(gk_graflo_pipeline *pipeline, const gk_graflo_level *level,
                                    const char *name);

/* Returns a field as `step`, which may be NULL, sees it: overlaid by the outputs of the level's
 * transforms, except for those that other steps have consumed. */
const gk_term *gk_graflo_lookup(gk_graflo_pipeline *pipeline, const gk_graflo_level *level,
                                const char *name, const void *step);

/* Does the same, and failing that follows the name as a path into JSON, such as a.b.0. */
const gk_term *gk_graflo_lookup_path(gk_graflo_pipeline *pipeline, const gk_graflo_level *level,
                                     const char *name, const void *step);

/* Returns a field's value as text, translated through `map` if that is not NULL. */
const gk_term *gk_graflo_map_value(gk_translator *tr, const char *field, const gk_term *value,
                                   const gk_yaml *map);

#endif
