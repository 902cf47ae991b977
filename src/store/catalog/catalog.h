/* The catalog is the schema together with the dictionaries by which chunks refer to names. A name's
 * number is its rank in byte order. A build makes a catalog and writes it as JSON (statistics.h),
 * and opening a store reads it back. */
#ifndef GK_STORE_CATALOG_CATALOG_H
#define GK_STORE_CATALOG_CATALOG_H

#include "base/buf.h"
#include "graphkiln/schema.h"
#include "value/cell.h"

typedef enum {
    GK_LABELS,
    GK_VERTEX_PROPERTIES,
    GK_EDGE_TYPES,
    GK_EDGE_PROPERTIES,
    GK_DICTIONARIES,
} gk_dictionary_id;

typedef struct {
    const char **names;
    /* The digest uses these hashes in place of the names' numbers, so that a name which nothing
     * uses does not affect it. */
    uint64_t *hashes;
    size_t count;
} gk_dictionary;

/* An index takes each of its values from a part of the key or from a property. */
typedef struct {
    bool in_key;
    uint32_t number; /* the number of the key part or of the property */
} gk_index_part;

typedef struct {
    size_t space;
    uint64_t first; /* the position of the index's first entry */
    gk_index_part parts[GK_MAX_KEY_PARTS];
} gk_index_layout;

/* The type of a property in one key space or edge type. */
typedef struct {
    bool of_edges;
    const char *owner;
    const char *name;
    gk_type_code code;
} gk_kept_type;

/* To make a catalog, zero it, fill in the dictionaries' names, call gk_catalog_allocate, fill in
 * the arrays, and call gk_catalog_derive. Everything in it lives in its arena and buffers. */
typedef struct {
    gk_arena arena;
    gk_schema schema;
    gk_dictionary dictionaries[GK_DICTIONARIES];
    gk_key_space *spaces; /* the schema's arrays, writable */
    gk_label *labels;
    gk_edge_type *edge_types;
    gk_index *indexes; /* in order of key space */
    gk_index_layout *layouts;
    /* Only a catalog that was read has the rest, which connections.h explains. */
    const char *stored_json;
    bool lists_connections;    /* The stored JSON has them. */
    gk_buf connections;        /* gk_connection, for all edge types in turn */
    size_t *connection_places; /* by edge type: where they belong in the stored JSON */
    gk_buf json;
    /* A store has the types of properties without values, which its counts do not show. A build
     * also has the others here. */
    const gk_kept_type *kept_types;
    size_t kept_type_count;
} gk_catalog;

/* Allocates the arrays, given the dictionaries and the schema's key_space_count and index_count.
 * Returns false when out of memory. */
bool gk_catalog_allocate(gk_catalog *catalog);

/* Computes the hashes, first ids, totals and index layouts from the rest. It may be called again
 * when counts change. Returns false if a name is out of order or unknown, or the counts
 * overflow. */
bool gk_catalog_derive(gk_catalog *catalog);

/* Returns the number of a name, or GK_NO_NAME. */
uint32_t gk_catalog_find(const gk_catalog *catalog, gk_dictionary_id dictionary, const char *name);

/* Says where the vertices of a key space have a property. */
gk_index_part gk_catalog_locate(const gk_catalog *catalog, const gk_key_space *space,
                                const char *property);

/* Fills a zeroed catalog from the stored JSON, but for the schema's `json`. `path` names the store
 * in messages. */
gk_status gk_catalog_read(gk_catalog *catalog, gk_bytes json, const char *path, gk_error *error);

void gk_catalog_release(gk_catalog *catalog);

#endif
