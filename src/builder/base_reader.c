#include "builder/base_reader.h"

#include <stdlib.h>

static gk_status number_names(gk_base *base, gk_registry *registry, gk_dictionary_id id,
                              gk_error *error) {
    const gk_dictionary *names = &base->store->catalog.dictionaries[id];
    uint16_t *numbers = base->numbers[id] =
        gk_arena_alloc(&base->arena, names->count, sizeof *numbers);
    gk_status status = numbers ? GK_OK : gk_fail_memory(error, base->arena.budget);
    for (size_t i = 0; !status && i < names->count; i++)
        status = gk_registry_name(registry, id, gk_bytes_of(names->names[i]), &numbers[i], error);
    return status;
}

gk_status gk_base_open(gk_base *base, gk_store *store, size_t number, gk_registry *registry,
                       gk_error *error) {
    const gk_schema *schema = &store->catalog.schema;
    *base = (gk_base){store,
                      {GK_BASE_ROW, (uint32_t)number + 1},
                      .arena.budget = registry->arena.budget,
                      .file = GK_TEMP_FILE_INIT};
    base->spaces = gk_arena_alloc(&base->arena, schema->key_space_count, sizeof(void *));
    gk_status status = base->spaces ? GK_OK : gk_fail_memory(error, base->arena.budget);
    for (size_t i = 0; !status && i < schema->key_space_count; i++)
        base->spaces[i] = gk_registry_find_space(registry, gk_bytes_of(schema->key_spaces[i].name));
    for (gk_dictionary_id id = 0; !status && id < GK_DICTIONARIES; id++)
        status = number_names(base, registry, id, error);
    return status;
}

void gk_base_release(gk_base *base) {
    if (!base->store) return;
    gk_unmap(&base->ids);
    gk_temp_file_close(&base->file);
    gk_arena_release(&base->arena);
}

gk_bytes gk_base_stand_in(const gk_base *base, gk_id id, uint8_t *at) {
    gk_store64(at, GK_BASE_ROW);
    gk_store64_big(at + 8, (uint64_t)base->origin.ordinal << 48 | id);
    return (gk_bytes){at, GK_STAND_IN_SIZE};
}

gk_bytes *gk_base_stand_ins(const gk_base *base, gk_id first, size_t count, gk_arena *arena) {
    gk_bytes *keys = gk_arena_take(arena, count, sizeof *keys);
    uint8_t *bytes = gk_arena_take(arena, count, GK_STAND_IN_SIZE);
    for (size_t i = 0; keys && bytes && i < count; i++)
        keys[i] = gk_base_stand_in(base, first + i, bytes + i * GK_STAND_IN_SIZE);
    return bytes ? keys : NULL;
}

static int compare_columns(const void *a, const void *b) {
    const gk_group_column *x = a;
    const gk_group_column *y = b;
    return gk_compare_numbers(gk_column_order(x->name, x->values.code),
                              gk_column_order(y->name, y->values.code));
}

bool gk_base_add_shared_labels(const gk_base *base, const gk_key_space *space,
                               gk_column_group *group, gk_arena *arena) {
    const gk_catalog *catalog = &base->store->catalog;
    const gk_space_entry *entry = base->spaces[space - catalog->spaces];
    if (space->label_count <= entry->space.label_count) return true;
    gk_group_column *columns =
        gk_arena_take(arena, group->column_count + space->label_count, sizeof *columns);
    if (!columns) return false;
    for (size_t i = 0; i < group->column_count; i++)
        columns[i] = group->columns[i];
    group->columns = columns;
    for (size_t i = 0; i < space->label_count; i++) {
        uint16_t name = (uint16_t)gk_catalog_find(catalog, GK_LABELS, space->labels[i]);
        if (!gk_space_gives_label(entry, base->numbers[GK_LABELS][name]))
            columns[group->column_count++] =
                (gk_group_column){name, .values = {GK_LABEL, .count = group->row_count}};
    }
    qsort(columns, group->column_count, sizeof *columns, compare_columns);
    return true;
}

gk_status gk_base_start_ids(gk_base *base, gk_workspace *workspace, gk_id most, gk_error *error) {
    base->id_size = gk_number_size(gk_new_id(most, true));
    return gk_temp_file_open(&base->file, workspace->temp_dir, error);
}

gk_status gk_base_write_ids(gk_base *base, gk_id first, const uint64_t *new_ids, size_t count,
                            gk_id shift, gk_buf *scratch, gk_error *error) {
    size_t size = base->id_size;
    uint64_t differences = 0;
    uint8_t *at = gk_buf_array(scratch, count, size);
    if (!at) return gk_fail_memory(error, scratch->budget);
    for (size_t i = 0; i < count; i++) {
        uint64_t new_id = new_ids[i] + gk_new_id(shift, false);
        differences |= new_id ^ gk_new_id(first + i, false);
        at = gk_store_number(at, new_id, size);
    }
    if (differences) atomic_store(&base->ids_differ, true);
    return gk_temp_file_write(&base->file, gk_buf_bytes(scratch), first * size, error);
}

gk_status gk_base_map_ids(gk_base *base, gk_error *error) {
    uint64_t size = base->store->catalog.schema.vertices * base->id_size;
    gk_status status = gk_temp_file_map(&base->file, size, &base->ids, error);
    gk_temp_file_close(&base->file);
    return status;
}

/* The neighbours lie all over the file. They are fetched first, in a loop with so little else that
 * many cache misses overlap. */
size_t gk_base_renumber(const gk_base *base, gk_edge_triple *edges, size_t count, uint32_t *rows) {
    if (!atomic_load(&base->ids_differ)) {
        for (size_t i = 0; rows && i < count; i++)
            rows[i] = (uint32_t)i;
        return count;
    }
    const uint8_t *ids = base->ids.data;
    size_t size = base->id_size;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(ids + edges[i].to * size);
    for (size_t i = 0; i < count; i++) {
        uint64_t from = gk_load_number(ids + edges[i].from * size, size);
        uint64_t to = gk_load_number(ids + edges[i].to * size, size);
        edges[kept] = (gk_edge_triple){from >> 1, edges[i].type, to >> 1};
        if (rows) rows[kept] = (uint32_t)i;
        kept += !((from | to) & 1);
    }
    return kept;
}
