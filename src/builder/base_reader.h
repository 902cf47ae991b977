/* Reads a base store in the terms of a build: with its numbers for names, and its ids for vertices.
 *
 * The new ids are in a mapped temporary file. They rise with the old ones, since both follow the
 * keys. A vertex that is gone has the id of the next, so that it still has a place in the order.
 *
 * Call order: open; start the ids; write each, from any threads; map them; renumber; release. */
#ifndef GK_BUILDER_BASE_READER_H
#define GK_BUILDER_BASE_READER_H

#include "builder/registry.h"
#include "sort/record.h"
#include "sort/workspace.h"
#include "store/catalog/statistics.h"
#include "store/store.h"

/* All zeros is a base that can only be released. */
typedef struct {
    gk_store *store;
    gk_origin origin;
    gk_arena arena;
    uint16_t *numbers[GK_DICTIONARIES]; /* the registry's number for each of the store's names */
    const gk_space_entry **spaces;
    gk_temp_file file;
    gk_bytes ids; /* that file, with `id_size` bytes for each vertex */
    size_t id_size;
    atomic_bool ids_differ;
} gk_base;

/* `number` counts the bases from 0. Their key spaces and edge types must be declared. */
gk_status gk_base_open(gk_base *base, gk_store *store, size_t number, gk_registry *registry,
                       gk_error *error);
void gk_base_release(gk_base *base);

enum { GK_STAND_IN_SIZE = 16 };

/* Writes a stand-in for a missing key or identity, which sorts before those of any row. */
gk_bytes gk_base_stand_in(const gk_base *base, gk_id id, uint8_t *at);

/* Returns stand-ins for the keys of some vertices, or NULL if the arena fails. */
gk_bytes *gk_base_stand_ins(const gk_base *base, gk_id first, size_t count, gk_arena *arena);

/* Gives a group a full column for each label that its key space gave in the base, and no longer
 * does. Returns false if the arena fails. */
bool gk_base_add_shared_labels(const gk_base *base, const gk_key_space *space,
                               gk_column_group *group, gk_arena *arena);

/* What is kept for a vertex: its new id, and whether it has lost its edges by being deleted. */
static inline uint64_t gk_new_id(gk_id id, bool was_deleted) {
    return id << 1 | was_deleted;
}

static inline uint64_t gk_base_new_id(const gk_base *base, gk_id old) {
    return gk_load_number(base->ids.data + old * base->id_size, base->id_size);
}

/* No new id may be above `most`. */
gk_status gk_base_start_ids(gk_base *base, gk_workspace *workspace, gk_id most, gk_error *error);

/* Writes what gk_new_id gave for consecutive vertices, with `shift` added to each id. */
gk_status gk_base_write_ids(gk_base *base, gk_id first, const uint64_t *new_ids, size_t count,
                            gk_id shift, gk_buf *scratch, gk_error *error);
gk_status gk_base_map_ids(gk_base *base, gk_error *error);

/* Gives edges their new ends, and leaves out those that have lost one. Unless `rows` is NULL, it
 * gets the former place of each that stays. Returns their number. */
size_t gk_base_renumber(const gk_base *base, gk_edge_triple *edges, size_t count, uint32_t *rows);

#endif
