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

/* Adds a vertex's entry in an index: its values, then its id. It adds nothing, and returns false,
 * if the vertex lacks the first property. `arena` takes what is decoded on the way. */
bool gk_index_entry_add(gk_buf *out, const gk_catalog *catalog, size_t index, gk_id vertex,
                        gk_bytes key, gk_bytes cells, gk_arena *arena);

/* The vertex of an entry. If the entry is malformed, it is an id that no store has. */
static inline gk_id gk_index_entry_vertex(gk_bytes entry) {
    return entry.size > 8 ? gk_load64_big(entry.data + entry.size - 8) : UINT64_MAX;
}

/* Reads the JSON of a store at `path`. */
gk_status gk_catalog_read(gk_catalog *catalog, gk_bytes json, const char *path, gk_error *error);

void gk_catalog_release(gk_catalog *catalog);

#endif
