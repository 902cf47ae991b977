/* The entry that a vertex has in an index: its indexed values as bytes that sort, and then its id.
 * The builder writes these entries, and the verifier makes them again to compare. */
#ifndef GK_STORE_CATALOG_INDEX_ENTRY_H
#define GK_STORE_CATALOG_INDEX_ENTRY_H

#include "store/catalog/catalog.h"

/* Adds a vertex's entry in an index: its values, then its id. It adds nothing, and returns false,
 * if the vertex lacks the first property. `arena` takes what is decoded on the way. */
bool gk_index_entry_add(gk_buf *out, const gk_catalog *catalog, size_t index, gk_id vertex,
                        gk_bytes key, gk_bytes cells, gk_arena *arena);

/* The vertex of an entry. If the entry is malformed, it is an id that no store has. */
static inline gk_id gk_index_entry_vertex(gk_bytes entry) {
    return entry.size > 8 ? gk_load64_big(entry.data + entry.size - 8) : UINT64_MAX;
}

#endif
