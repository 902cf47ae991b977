/* The schema, with the numbering of names that chunks use: a name's number is its rank in byte
 * order. A build makes one and writes it as JSON; opening a store reads it back. */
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
    uint64_t *hashes; /* the digest takes names by these, so that unused ones do not affect it */
    size_t count;
} gk_dictionary;

/* Where an index finds one of its values. */
typedef struct {
    bool in_key;
    uint32_t number; /* of the key part or the property */
} gk_index_part;

typedef struct {
    size_t space;
    uint64_t first; /* position of its first entry */
    gk_index_part parts[GK_MAX_KEY_PARTS];
} gk_index_layout;

/* Zero it to start. Its maker fills the dictionaries' names and the arrays, from the arena, and
 * then calls gk_catalog_derive. */
typedef struct {
    gk_arena arena;
    gk_schema schema;
    gk_dictionary dictionaries[GK_DICTIONARIES];
    gk_key_space *spaces; /* the schema's arrays, writable */
    gk_label *labels;
    gk_edge_type *edge_types;
    gk_index *indexes; /* in order of key space */
    gk_index_layout *layouts;
} gk_catalog;

/* Allocates the arrays, given the dictionaries and the schema's key_space_count and index_count. */
bool gk_catalog_allocate(gk_catalog *catalog);

/* Derives what follows from the rest: hashes, first ids, totals and layouts. It may be called again
 * when counts change. False if a name is out of order or unknown, or the counts overflow. */
bool gk_catalog_derive(gk_catalog *catalog);

/* The number of a name, or GK_NO_NAME. */
uint32_t gk_catalog_find(const gk_catalog *catalog, gk_dictionary_id dictionary, const char *name);

/* Reads the JSON of a store at `path`. */
gk_status gk_catalog_read(gk_catalog *catalog, gk_bytes json, const char *path, gk_error *error);

void gk_catalog_release(gk_catalog *catalog);

#include "store/catalog/index_entry.h" /* forwarded */

#endif
