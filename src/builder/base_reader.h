/* Reads a base store in the terms of a build: with its numbers for names, and its ids for vertices.
 */
#ifndef GK_BUILDER_BASE_READER_H
#define GK_BUILDER_BASE_READER_H

#include "builder/id_map.h"
#include "builder/registry.h"
#include "store/store.h"

/* All zeros is a base that can only be released. */
typedef struct {
    gk_store *store;
    gk_origin origin;
    gk_arena arena;
    uint16_t *numbers[GK_DICTIONARIES]; /* the registry's number for each of the store's names */
    const gk_space_entry **spaces;
    gk_id_map ids;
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

#endif
