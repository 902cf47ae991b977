/* The schema describes a store's key spaces, labels, edge types and indexes, with their counts.
 * Everything in it is owned by the store or the report that it came from. */
#ifndef GRAPHKILN_SCHEMA_H
#define GRAPHKILN_SCHEMA_H

#include "graphkiln/value.h"

GK_BEGIN_API

enum {
    GK_MAX_KEY_PARTS = 16, /* also the most properties in an index or a unique edge's identity */
    GK_MAX_NAMES = 65535,  /* the most key spaces; likewise labels, edge types and property names */
    GK_MAX_NAME_SIZE = 1024,
};

typedef struct {
    const char *name;
    gk_type type; /* any type but a list */
} gk_key_part;

/* This counts the vertices or edges that have a property with one type. */
typedef struct {
    const char *name;
    gk_type type;
    gk_type item_type; /* the type of a list's items; otherwise GK_NULL */
    uint64_t count;
} gk_property_use;

/* A key space is a set of vertices with distinct keys. Their ids are consecutive, in key order. */
typedef struct {
    const char *name;
    const gk_key_part *key;
    size_t key_count;          /* 0 if there is no key; ids then follow the input's order */
    bool partial_key;          /* Some parts of a key may be GK_NULL. */
    bool hidden_key;           /* The key's parts are not among the properties. */
    const char *const *labels; /* the labels that every vertex here has */
    size_t label_count;
    gk_id first;
    uint64_t count;
    const gk_property_use *properties; /* without the key's parts */
    size_t property_count;
} gk_key_space;

typedef struct {
    const gk_key_space *key_space;
    uint64_t count;
} gk_label_use;

typedef struct {
    const char *name;
    uint64_t count;
    const gk_label_use *uses; /* the key spaces in which vertices have it */
    size_t use_count;
} gk_label;

/* This counts the edges of a type that go from one key space to another. */
typedef struct {
    const gk_key_space *from;
    const gk_key_space *to;
    uint64_t count;
} gk_connection;

typedef struct gk_edge_type {
    const char *name;
    bool unique; /* There is one edge for each pair of ends and values of `identity`. */
    const char *const *identity; /* property names */
    size_t identity_count;
    uint64_t count;
    const gk_property_use *properties;
    size_t property_count;
    const gk_connection *connections;
    size_t connection_count;
} gk_edge_type;

typedef struct {
    const char *key_space;
    const char *const *properties;
    size_t property_count;
    uint64_t count; /* vertices that have the first property */
} gk_index;

/* No two vertices have the same values for all of these properties, among those that have the
 * label. A vertex that lacks one of them is not counted. */
typedef struct {
    const char *label;
    const char *const *properties;
    size_t property_count;
    bool covers_key_space; /* All of the key space of that name count, with the label or without. */
} gk_constraint;

/* Key spaces, labels and edge types are in byte order of their names. */
typedef struct {
    unsigned format;
    const char *digest; /* 32 hexadecimal digits that depend on the graph's content alone */
    uint64_t vertices;
    uint64_t edges;
    const gk_key_space *key_spaces;
    size_t key_space_count;
    const gk_label *labels;
    size_t label_count;
    const gk_edge_type *edge_types;
    size_t edge_type_count;
    const gk_index *indexes;
    size_t index_count;
    const char *json; /* the whole schema as JSON, which docs/format.md defines */
    const gk_constraint *constraints;
    size_t constraint_count;
} gk_schema;

/* These find a key space, a label or an edge type by name. They return NULL if there is none. */
const gk_key_space *gk_schema_key_space(const gk_schema *schema, const char *name);
const gk_label *gk_schema_label(const gk_schema *schema, const char *name);
const gk_edge_type *gk_schema_edge_type(const gk_schema *schema, const char *name);

/* Returns the key space that holds a vertex, or NULL if there is no such vertex. */
const gk_key_space *gk_schema_key_space_of(const gk_schema *schema, gk_id vertex);

GK_END_API

#endif
