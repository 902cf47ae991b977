/* Gives each vertex of a base its id in a build.
 *
 * The new ids rise with the old ones, since both follow the keys. A vertex that is gone has the id
 * of the next, so that it still has a place in the order. The ids are in a mapped temporary file.
 * Where few vertices come or go, whole ranges move by one amount, and a small table of those spares
 * the cache misses.
 *
 * Call order: open; write each id, from any threads; seal; look up; release. */
#ifndef GK_BUILDER_ID_MAP_H
#define GK_BUILDER_ID_MAP_H

#include "sort/workspace.h"
#include "store/scan/scan.h"

enum { GK_ID_RANGES = 2048 };

typedef struct {
    gk_temp_file file;
    gk_bytes entries; /* that file, once it is mapped */
    size_t size;      /* of an entry */
    uint64_t count;
    unsigned range_bits;
    bool is_identity;
    bool is_sparse; /* Most ranges have a shift. */
    /* For each range, twice what is added to its ids, or else an odd number. */
    atomic_uint_least64_t shifts[GK_ID_RANGES];
} gk_id_map;

#define GK_ID_MAP_INIT ((gk_id_map){.file = GK_TEMP_FILE_INIT})

/* An entry is a vertex's new id, and whether it has lost its edges by being deleted. */
static inline uint64_t gk_new_id(gk_id id, bool was_deleted) {
    return id << 1 | was_deleted;
}

/* Opens a map of `count` vertices. No new id may be above `most`. */
gk_status gk_id_map_open(gk_id_map *map, const gk_workspace *workspace, uint64_t count, gk_id most,
                         gk_error *error);
void gk_id_map_release(gk_id_map *map);

/* Writes the entries of consecutive vertices, with `shift` added to each id. */
gk_status gk_id_map_write(gk_id_map *map, gk_id first, const uint64_t *entries, size_t count,
                          gk_id shift, gk_buf *scratch, gk_error *error);
gk_status gk_id_map_seal(gk_id_map *map, gk_error *error);

static inline uint64_t gk_id_map_get(const gk_id_map *map, gk_id old) {
    const uint8_t *at = map->entries.data + old * map->size;
    return map->size == sizeof(uint32_t) ? gk_load32(at) : gk_load64(at);
}

/* Gives edges their new ends, and leaves out those that have lost one. Unless `rows` is NULL, it
 * gets the former place of each that stays, counted from `row`. Returns their number. */
size_t gk_id_map_renumber(const gk_id_map *map, gk_edge_span old, gk_edge_triple *edges,
                          uint32_t *rows, size_t row);

#endif
