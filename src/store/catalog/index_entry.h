/* Encodes the entry that a vertex has in an index: its indexed values as bytes that sort, and then
 * its id. The builder writes these entries, and the verifier makes them again to compare. */
#ifndef GK_STORE_CATALOG_INDEX_ENTRY_H
#define GK_STORE_CATALOG_INDEX_ENTRY_H

#include "store/catalog/catalog.h"

/* Returns one of a vertex's values, decoded into `arena`, or GK_NULL. */
gk_value gk_indexed_value(const gk_key_space *space, gk_index_part part, gk_bytes key,
                          gk_bytes cells, gk_arena *arena);

/* Appends a vertex's entry. If the vertex lacks the index's first property, it appends nothing and
 * returns false. Values are decoded into `arena` on the way. */
bool gk_index_entry_add(gk_buf *out, const gk_catalog *catalog, size_t index, gk_id vertex,
                        gk_bytes key, gk_bytes cells, gk_arena *arena);

/* Returns the vertex of an entry, or an id that no store has if the entry is malformed. */
static inline gk_id gk_index_entry_vertex(gk_bytes entry) {
    return entry.size > 8 ? gk_load64_big(entry.data + entry.size - 8) : UINT64_MAX;
}

#endif
