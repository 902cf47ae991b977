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
                      .ids = GK_ID_MAP_INIT};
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
    gk_id_map_release(&base->ids);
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
