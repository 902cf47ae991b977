/* What a store says about itself. Everything here is owned by the store or report it came from. */
#ifndef GRAPHKILN_SCHEMA_H
#define GRAPHKILN_SCHEMA_H

#include "graphkiln/value.h"

/* Vertex ids and edge ids each count up from 0 without gaps. */
typedef uint64_t gk_id;

enum {
    GK_MAX_KEY_PARTS = 16, /* also the most properties in an index or a unique edge's identity */
    GK_MAX_NAMES = 65535,  /* each of key spaces, labels, edge types and property names */
    GK_MAX_NAME_SIZE = 1024,
};

typedef struct {
    const char *name;
    gk_type type; /* no list */
} gk_key_part;

/* A set of vertices with distinct keys. Their ids follow key order. */
typedef struct {
    const char *name;
    const gk_key_part *key;
    size_t key_count;          /* 0: no key, and ids follow the order of the input */
    bool partial_key;          /* some parts of a key may be GK_NULL */
    bool hidden_key;           /* its parts are not among the properties */
    const char *const *labels; /* carried by every vertex here */
    size_t label_count;
    gk_id first;
    uint64_t count;
} gk_key_space;

typedef struct {
    const char *name;
    uint64_t count;
} gk_label;

typedef struct {
    const char *name;
    bool unique;                 /* one edge for each pair of ends and values of `identity` */
    const char *const *identity; /* property names */
    size_t identity_count;
    uint64_t count;
} gk_edge_type;

typedef struct {
    const char *key_space;
    const char *const *properties;
    size_t property_count;
    uint64_t count; /* vertices that have the first property */
} gk_index;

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
    const char *json; /* all of this, and counts of properties and connections: docs/format.md */
} gk_schema;

/* The key space of that name, or NULL. */
const gk_key_space *gk_schema_key_space(const gk_schema *schema, const char *name);

/* The key space that holds a vertex, or NULL. */
const gk_key_space *gk_schema_key_space_of(const gk_schema *schema, gk_id vertex);

#endif
