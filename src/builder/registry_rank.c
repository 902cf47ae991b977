/* From the numbers that names got on arrival to their ranks, and a catalog. */
#include <stdlib.h>

#include "builder/registry.h"

static int compare_names(const void *a, const void *b, void *names) {
    return strcmp(gk_string_set_text(names, *(const uint16_t *)a),
                  gk_string_set_text(names, *(const uint16_t *)b));
}

static bool rank_roster(gk_name_table *roster, gk_arena *arena) {
    size_t count = gk_string_set_count(&roster->names);
    roster->ranks = gk_arena_alloc(arena, count, sizeof *roster->ranks);
    roster->numbers = gk_arena_alloc(arena, count, sizeof *roster->numbers);
    if (arena->failed) return false;
    for (size_t i = 0; i < count; i++)
        roster->numbers[i] = (uint16_t)i;
    qsort_r(roster->numbers, count, sizeof *roster->numbers, compare_names, &roster->names);
    roster->reordered = false;
    for (size_t rank = 0; rank < count; rank++) {
        roster->ranks[roster->numbers[rank]] = (uint16_t)rank;
        roster->reordered |= roster->numbers[rank] != rank;
    }
    return true;
}

gk_status gk_registry_presort(gk_registry *registry, gk_dictionary_id dictionary, gk_error *error) {
    gk_name_table *roster = &registry->rosters[dictionary];
    gk_string_set sorted;
    gk_string_set_init(&sorted, registry->arena.budget);
    bool done = rank_roster(roster, &registry->arena);
    for (size_t rank = 0; done && rank < gk_string_set_count(&roster->names); rank++)
        done = gk_string_set_add(&sorted, gk_bytes_of(gk_string_set_text(&roster->names,
                                                                         roster->numbers[rank]))) !=
               GK_NO_NAME;
    gk_string_set_release(&roster->names);
    roster->names = sorted;
    return done ? GK_OK : gk_fail_memory(error, registry->arena.budget);
}

static bool list_names(const gk_name_table *roster, gk_dictionary *dictionary, gk_arena *arena) {
    dictionary->count = gk_string_set_count(&roster->names);
    dictionary->names = gk_arena_alloc(arena, dictionary->count, sizeof *dictionary->names);
    for (size_t rank = 0; dictionary->names && rank < dictionary->count; rank++)
        dictionary->names[rank] = gk_string_set_text(&roster->names, roster->numbers[rank]);
    return dictionary->names != NULL;
}

static int compare_indexes(const void *a, const void *b) {
    return gk_index_compare(&(*(gk_index_entry *const *)a)->index,
                            &(*(gk_index_entry *const *)b)->index);
}

static size_t rank_indexes(gk_registry *registry) {
    gk_index_entry **all = GK_ITEMS(gk_index_entry *, &registry->indexes);
    size_t count = GK_LENGTH(void *, &registry->indexes);
    if (count) qsort(all, count, sizeof(void *), compare_indexes);
    registry->index_ranks = gk_arena_alloc(&registry->arena, count, sizeof *registry->index_ranks);
    for (size_t rank = 0; registry->index_ranks && rank < count; rank++)
        registry->index_ranks[all[rank]->number] = (uint16_t)rank;
    return count;
}

static void list_entries(const gk_registry *registry, gk_catalog *catalog) {
    for (size_t i = 0; i < catalog->schema.key_space_count; i++) {
        const gk_space_entry *entry = gk_name_table_ranked(&registry->spaces, i);
        catalog->spaces[i] = entry->space;
        catalog->spaces[i].count = entry->count;
    }
    for (size_t i = 0; i < catalog->schema.edge_type_count; i++) {
        const gk_type_entry *entry = gk_name_table_ranked(&registry->rosters[GK_EDGE_TYPES], i);
        catalog->edge_types[i] =
            entry->hidden_identity ? (gk_edge_type){.name = entry->type.name} : entry->type;
    }
    for (size_t i = 0; i < catalog->schema.index_count; i++) {
        const gk_index_entry *entry = GK_ITEMS(gk_index_entry *, &registry->indexes)[i];
        catalog->indexes[i] = entry->index;
        catalog->indexes[i].count = entry->count;
    }
}

gk_status gk_registry_rank(gk_registry *registry, gk_catalog *catalog, gk_error *error) {
    gk_catalog_release(catalog);
    catalog->arena.budget = registry->arena.budget;
    bool done = rank_roster(&registry->spaces, &registry->arena);
    for (gk_dictionary_id id = 0; id < GK_DICTIONARIES; id++)
        done = done && rank_roster(&registry->rosters[id], &registry->arena) &&
               list_names(&registry->rosters[id], &catalog->dictionaries[id], &catalog->arena);
    catalog->schema.key_space_count = gk_string_set_count(&registry->spaces.names);
    catalog->schema.index_count = rank_indexes(registry);
    if (!done || !registry->index_ranks || !gk_catalog_allocate(catalog))
        return gk_fail_memory(error, catalog->arena.budget);
    list_entries(registry, catalog);
    if (gk_catalog_derive(catalog)) return GK_OK;
    return gk_fail(error, GK_BAD_DATA, "the graph is larger than a store can hold");
}

/* Labels are the last cells, of four bytes each, and are put back in order. */
void gk_registry_rank_cells(const gk_registry *registry, gk_dictionary_id properties,
                            uint8_t *cells, size_t size) {
    uint8_t *first_label = NULL;
    for (gk_bytes rest = {cells, size}; rest.size;) {
        uint8_t *at = cells + size - rest.size;
        gk_cell cell = gk_cell_next(&rest);
        bool label = cell.code == GK_LABEL;
        uint16_t rank = registry->rosters[label ? GK_LABELS : properties].ranks[cell.name];
        if (label && !first_label) first_label = at;
        for (; label && at > first_label && gk_load16(at - 4) > rank; at -= 4)
            gk_store16(at, gk_load16(at - 4));
        gk_store16(at, rank);
    }
}
