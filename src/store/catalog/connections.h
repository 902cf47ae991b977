/* A connection counts the edges of one type from one key space to another. There can be about as
 * many as there are edges, so they have a table of their own, and are no part of the stored JSON.
 * Only a store of format 1 lists them there.
 *
 * A catalog that has been read gets its connections from a build's counters or from the table, and
 * holds them in 24 bytes each. The public schema's JSON lists them too, at about twice that size.
 * Room for that text is reserved at once, so that to write it cannot fail, but a store writes it
 * only when its caller asks for the schema. */
#ifndef GK_STORE_CATALOG_CONNECTIONS_H
#define GK_STORE_CATALOG_CONNECTIONS_H

#include "base/u64_map.h"
#include "store/catalog/catalog.h"
#include "store/container/table.h"

/* Counters in order of their keys. The low 48 bits of a key are the numbers of the edge type and of
 * the two key spaces. */
typedef struct {
    const gk_u64_map_entry *entries;
    size_t count;
} gk_connection_counts;

/* Appends the table's chunks to a chunk buffer. */
void gk_connections_encode(gk_buf *chunks, gk_connection_counts counts);

/* These two give a catalog its connections. The first returns false when out of memory. */
bool gk_connections_set(gk_catalog *catalog, gk_connection_counts counts);
gk_status gk_connections_read(gk_catalog *catalog, const gk_table *table, gk_error *error);

/* Returns whether the catalog has just these connections. */
bool gk_connections_match(const gk_catalog *catalog, gk_connection_counts counts);

/* Reserves the room in the catalog's `json`. Returns false when out of memory. */
bool gk_connections_reserve_json(gk_catalog *catalog);

/* Writes the JSON into that room, and sets the schema's `json`. */
void gk_connections_write_json(gk_catalog *catalog);

#endif
