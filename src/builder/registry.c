#include "builder/registry.h"

#include <stdlib.h>

#include "base/text.h"
#include "builder/change.h"

static void init_table(gk_name_table *table, gk_budget *budget) {
    gk_string_set_init(&table->names, budget);
    table->entries.budget = table->only_removed.budget = budget;
}

static void release_table(gk_name_table *table) {
    gk_string_set_release(&table->names);
    gk_buf_release(&table->entries);
    gk_buf_release(&table->only_removed);
}

static bool is_only_removed(const gk_name_table *table, size_t number) {
    return number < table->only_removed.size && table->only_removed.data[number];
}

void gk_registry_init(gk_registry *registry, gk_budget *budget) {
    *registry = (gk_registry){.lock = PTHREAD_MUTEX_INITIALIZER,
                              .arena.budget = budget,
                              .indexes.budget = budget,
                              .constraints.budget = budget};
    for (gk_dictionary_id id = 0; id < GK_DICTIONARIES; id++)
        init_table(&registry->tables[id], budget);
    init_table(&registry->spaces, budget);
    gk_kept_types_init(&registry->kept_types, budget);
}

void gk_registry_release(gk_registry *registry) {
    gk_kept_types_release(&registry->kept_types);
    for (gk_dictionary_id id = 0; id < GK_DICTIONARIES; id++)
        release_table(&registry->tables[id]);
    release_table(&registry->spaces);
    gk_buf_release(&registry->indexes);
    gk_buf_release(&registry->constraints);
    gk_arena_release(&registry->arena);
    pthread_mutex_destroy(&registry->lock);
}

static gk_status intern(gk_name_table *table, const char *plural, gk_bytes name, uint16_t *number,
                        gk_error *error) {
    uint32_t found = gk_string_set_find(&table->names, name);
    if (found == GK_NO_NAME) {
        gk_status status = gk_name_check(name, error);
        if (status) return status;
        if (gk_string_set_count(&table->names) == GK_MAX_NAMES)
            return gk_fail(error, GK_BAD_DATA,
                           "there are more than 65,535 %s; if they come from a column, make that "
                           "column a property",
                           plural);
        found = gk_string_set_add(&table->names, name);
    }
    if (is_only_removed(table, found)) table->only_removed.data[found] = false;
    *number = (uint16_t)found;
    return found == GK_NO_NAME ? gk_fail_memory(error, table->entries.budget) : GK_OK;
}

static gk_status intern_name(gk_registry *registry, gk_dictionary_id dictionary, gk_bytes name,
                             uint16_t *number, gk_error *error) {
    static const char *const plurals[GK_DICTIONARIES] = {"labels", "vertex property names",
                                                         "edge types", "edge property names"};
    return intern(&registry->tables[dictionary], plurals[dictionary], name, number, error);
}

gk_status gk_registry_name(gk_registry *registry, gk_dictionary_id dictionary, gk_bytes name,
                           uint16_t *number, gk_error *error) {
    pthread_mutex_lock(&registry->lock);
    gk_status status = intern_name(registry, dictionary, name, number, error);
    pthread_mutex_unlock(&registry->lock);
    return status;
}

gk_status gk_registry_removed_name(gk_registry *registry, gk_dictionary_id dictionary,
                                   gk_bytes name, uint16_t *number, gk_error *error) {
    gk_name_table *table = &registry->tables[dictionary];
    gk_status status = GK_OK;
    pthread_mutex_lock(&registry->lock);
    uint32_t found = gk_string_set_find(&table->names, name);
    *number = (uint16_t)found;
    if (found == GK_NO_NAME && !(status = intern_name(registry, dictionary, name, number, error))) {
        gk_buf_add_zeros(&table->only_removed, *number - table->only_removed.size);
        gk_buf_add_byte(&table->only_removed, true);
        status = gk_buf_check(&table->only_removed, error);
    }
    pthread_mutex_unlock(&registry->lock);
    return status;
}

void gk_name_cache_init(gk_name_cache *cache, gk_budget *budget) {
    *cache = (gk_name_cache){.numbers.budget = budget};
    gk_string_set_init(&cache->names, budget);
}

void gk_name_cache_release(gk_name_cache *cache) {
    gk_string_set_release(&cache->names);
    gk_buf_release(&cache->numbers);
}

gk_status gk_registry_cached_name(gk_registry *registry, gk_dictionary_id dictionary,
                                  gk_name_cache *cache, gk_bytes name, uint16_t *number,
                                  gk_error *error) {
    uint32_t known = gk_string_set_add(&cache->names, name);
    if (known == GK_NO_NAME) return gk_fail_memory(error, cache->numbers.budget);
    if (known < GK_LENGTH(uint16_t, &cache->numbers)) {
        *number = GK_ITEMS(uint16_t, &cache->numbers)[known];
        return GK_OK;
    }
    gk_status status = (cache->of_removals ? gk_registry_removed_name : gk_registry_name)(
        registry, dictionary, name, number, error);
    if (!status) gk_buf_add(&cache->numbers, number, sizeof *number);
    return status ? status : gk_buf_check(&cache->numbers, error);
}

static void *find(const gk_name_table *table, gk_bytes name) {
    uint32_t number = gk_string_set_find(&table->names, name);
    return number < GK_LENGTH(void *, &table->entries) ? gk_name_table_entry(table, number) : NULL;
}

static const void *find_locked(gk_registry *registry, const gk_name_table *table, gk_bytes name) {
    pthread_mutex_lock(&registry->lock);
    const void *entry = find(table, name);
    pthread_mutex_unlock(&registry->lock);
    return entry;
}

const gk_space_entry *gk_registry_find_space(gk_registry *registry, gk_bytes name) {
    return find_locked(registry, &registry->spaces, name);
}

const gk_type_entry *gk_registry_find_type(gk_registry *registry, gk_bytes name) {
    return find_locked(registry, &registry->tables[GK_EDGE_TYPES], name);
}

static const char **copy_names(gk_arena *arena, const char *const *names, size_t count) {
    const char **copies = gk_arena_alloc(arena, count, sizeof *copies);
    for (size_t i = 0; copies && i < count; i++)
        copies[i] = gk_arena_text(arena, gk_bytes_of(names[i]));
    return copies;
}

static const gk_conflict_exception *copy_exceptions(gk_arena *arena,
                                                    const gk_new_key_space *space) {
    gk_conflict_exception *copies = gk_arena_alloc(arena, space->exception_count, sizeof *copies);
    for (size_t i = 0; copies && i < space->exception_count; i++)
        copies[i] = (gk_conflict_exception){
            gk_arena_text(arena, gk_bytes_of(space->exceptions[i].property)),
            space->exceptions[i].on_conflict};
    return copies;
}

static gk_space_entry *copy_space(gk_arena *arena, const gk_new_key_space *space) {
    size_t label_count = space->labels ? space->label_count : 1;
    const char **labels =
        copy_names(arena, space->labels ? space->labels : &space->name, label_count);
    gk_key_part *key = gk_arena_alloc(arena, space->key_count, sizeof *key);
    for (size_t i = 0; key && i < space->key_count; i++)
        key[i] = (gk_key_part){gk_arena_text(arena, gk_bytes_of(space->key[i].name)),
                               space->key[i].type};
    const char *name = gk_arena_text(arena, gk_bytes_of(space->name));
    const gk_conflict_exception *exceptions = copy_exceptions(arena, space);
    gk_space_entry *entry = gk_arena_alloc(arena, 1, sizeof *entry);
    if (arena->failed) return NULL;
    entry->exceptions = exceptions;
    entry->exception_count = space->exception_count;
    entry->space =
        (gk_key_space){.name = name,
                       .key = key,
                       .key_count = space->key_count,
                       .partial_key = space->partial_key && space->key_count > 1,
                       .hidden_key = (space->hidden_key || space->dropped_key) && space->key_count,
                       .labels = labels,
                       .label_count = label_count};
    entry->dropped_key = space->dropped_key;
    entry->on_conflict = space->on_conflict;
    return entry;
}

static gk_status add_space(gk_registry *registry, const gk_new_key_space *space,
                           const gk_space_entry **added, gk_error *error) {
    gk_space_entry *entry = copy_space(&registry->arena, space);
    uint16_t *labels =
        entry ? gk_arena_alloc(&registry->arena, entry->space.label_count, sizeof *labels) : NULL;
    if (!labels) return gk_fail_memory(error, registry->arena.budget);
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < entry->space.label_count; i++)
        status = intern_name(registry, GK_LABELS, gk_bytes_of(entry->space.labels[i]), &labels[i],
                             error);
    if (!status)
        status = intern(&registry->spaces, "key spaces", gk_bytes_of(space->name), &entry->number,
                        error);
    if (status) return status;
    entry->labels = labels;
    *added = entry;
    gk_buf_add(&registry->spaces.entries, &entry, sizeof(void *));
    return gk_buf_check(&registry->spaces.entries, error);
}

gk_status gk_registry_space(gk_registry *registry, const gk_new_key_space *space,
                            const gk_space_entry **entry, gk_error *error) {
    gk_status status = gk_new_key_space_check(space, error);
    if (status) return status;
    pthread_mutex_lock(&registry->lock);
    *entry = find(&registry->spaces, gk_bytes_of(space->name));
    if (!*entry) status = add_space(registry, space, entry, error);
    pthread_mutex_unlock(&registry->lock);
    return status;
}

static gk_status add_type(gk_registry *registry, const gk_new_edge_type *type,
                          const gk_type_entry **added, gk_error *error) {
    gk_name_table *table = &registry->tables[GK_EDGE_TYPES];
    size_t count = type->unique || type->match ? type->identity_count : 0;
    const char **identity = copy_names(&registry->arena, type->identity, count);
    gk_type_entry *entry = gk_arena_alloc(&registry->arena, 1, sizeof *entry);
    if (registry->arena.failed) return gk_fail_memory(error, registry->arena.budget);
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < count; i++)
        status = intern_name(registry, GK_EDGE_PROPERTIES, gk_bytes_of(identity[i]),
                             &entry->identity[i], error);
    if (!status)
        status =
            intern_name(registry, GK_EDGE_TYPES, gk_bytes_of(type->name), &entry->number, error);
    if (status) return status;
    entry->type = (gk_edge_type){gk_string_set_text(&table->names, entry->number), type->unique,
                                 identity, .identity_count = count};
    entry->on_conflict = type->on_conflict;
    entry->hidden_identity = type->hidden_identity && type->unique && count;
    entry->match = type->unique ? GK_MATCH_ENDS : type->match;
    registry->any_unique |= type->unique;
    *added = entry;
    gk_buf_add(&table->entries, &entry, sizeof(void *));
    return gk_buf_check(&table->entries, error);
}

gk_status gk_registry_type(gk_registry *registry, const gk_new_edge_type *type,
                           const gk_type_entry **entry, gk_error *error) {
    gk_status status = gk_new_edge_type_check(type, error);
    if (status) return status;
    pthread_mutex_lock(&registry->lock);
    *entry = find(&registry->tables[GK_EDGE_TYPES], gk_bytes_of(type->name));
    if (!*entry) status = add_type(registry, type, entry, error);
    pthread_mutex_unlock(&registry->lock);
    return status;
}

static int index_order(const gk_index *a, const gk_index *b) {
    int order = strcmp(a->key_space, b->key_space);
    for (size_t i = 0; !order && i < gk_min(a->property_count, b->property_count); i++)
        order = strcmp(a->properties[i], b->properties[i]);
    return order ? order : gk_compare_numbers(a->property_count, b->property_count);
}

static gk_status add_index(gk_registry *registry, gk_index index, gk_index_entry **added,
                           gk_error *error) {
    size_t count = GK_LENGTH(void *, &registry->indexes);
    for (size_t i = 0; i < count; i++)
        if (index_order(&(*added = GK_ITEMS(gk_index_entry *, &registry->indexes)[i])->index,
                        &index) == 0)
            return GK_OK;
    if (count == GK_MAX_NAMES)
        return gk_fail(error, GK_INVALID, "a store has at most 65,535 indexes");
    index.properties = copy_names(&registry->arena, index.properties, index.property_count);
    gk_index_entry *entry = *added = gk_arena_alloc(&registry->arena, 1, sizeof *entry);
    if (registry->arena.failed) return gk_fail_memory(error, registry->arena.budget);
    entry->index = index;
    entry->number = (uint16_t)count;
    gk_buf_add(&registry->indexes, &entry, sizeof(void *));
    gk_status status = gk_buf_check(&registry->indexes, error);
    for (size_t i = 0; !status && i < index.property_count; i++) {
        uint16_t number;
        status = intern_name(registry, GK_VERTEX_PROPERTIES, gk_bytes_of(index.properties[i]),
                             &number, error);
    }
    return status;
}

gk_status gk_registry_index(gk_registry *registry, const gk_space_entry *space,
                            const char *const *properties, size_t count,
                            const gk_index_entry **entry, gk_error *error) {
    gk_index_entry *added = NULL;
    gk_status status = gk_new_index_check(properties, count, error);
    for (size_t i = 0; !status && space->dropped_key && i < count; i++)
        for (size_t j = 0; j < space->space.key_count; j++)
            if (strcmp(properties[i], space->space.key[j].name) == 0)
                status = gk_fail(error, GK_INVALID,
                                 "%s is in the key of %s, which is dropped, and so cannot be "
                                 "indexed; keep the key",
                                 gk_quote_name(properties[i]).text,
                                 gk_quote_name(space->space.name).text);
    if (status) return status;
    pthread_mutex_lock(&registry->lock);
    status =
        add_index(registry, (gk_index){space->space.name, properties, count, 0}, &added, error);
    pthread_mutex_unlock(&registry->lock);
    if (!status && entry) added->referenced = true;
    if (entry) *entry = added;
    return status;
}

static int compare_constraints(const void *a, const void *b) {
    const gk_constraint *x = a;
    const gk_constraint *y = b;
    if (x->covers_key_space != y->covers_key_space)
        return y->covers_key_space - x->covers_key_space;
    return index_order(&(gk_index){x->label, x->properties, x->property_count, 0},
                       &(gk_index){y->label, y->properties, y->property_count, 0});
}

static gk_status add_constraint(gk_registry *registry, gk_constraint constraint, gk_error *error) {
    size_t count = GK_LENGTH(gk_constraint, &registry->constraints);
    for (size_t i = 0; i < count; i++)
        if (!compare_constraints(&GK_ITEMS(gk_constraint, &registry->constraints)[i], &constraint))
            return GK_OK;
    if (count == GK_MAX_NAMES)
        return gk_fail(error, GK_INVALID, "a store has at most 65,535 constraints");
    constraint.label = gk_arena_text(&registry->arena, gk_bytes_of(constraint.label));
    constraint.properties =
        copy_names(&registry->arena, constraint.properties, constraint.property_count);
    if (registry->arena.failed) return gk_fail_memory(error, registry->arena.budget);
    gk_buf_add(&registry->constraints, &constraint, sizeof constraint);
    return gk_buf_check(&registry->constraints, error);
}

gk_status gk_registry_constraint(gk_registry *registry, const gk_constraint *constraint,
                                 gk_error *error) {
    gk_status status =
        gk_new_index_check(constraint->properties, constraint->property_count, error);
    if (status) return status;
    pthread_mutex_lock(&registry->lock);
    status = add_constraint(registry, *constraint, error);
    pthread_mutex_unlock(&registry->lock);
    return status;
}

static int compare_names(const void *a, const void *b, void *context) {
    const gk_name_table *table = context;
    uint16_t x = *(const uint16_t *)a;
    uint16_t y = *(const uint16_t *)b;
    int order = is_only_removed(table, x) - is_only_removed(table, y);
    return order
               ? order
               : strcmp(gk_string_set_text(&table->names, x), gk_string_set_text(&table->names, y));
}

static bool rank_table(gk_name_table *table, gk_arena *arena) {
    size_t count = gk_string_set_count(&table->names);
    table->ranks = gk_arena_alloc(arena, count, sizeof *table->ranks);
    table->numbers = gk_arena_alloc(arena, count, sizeof *table->numbers);
    if (arena->failed) return false;
    for (size_t i = 0; i < count; i++)
        table->numbers[i] = (uint16_t)i;
    qsort_r(table->numbers, count, sizeof *table->numbers, compare_names, table);
    table->reordered = false;
    for (size_t rank = 0; rank < count; rank++) {
        table->ranks[table->numbers[rank]] = (uint16_t)rank;
        table->reordered |= table->numbers[rank] != rank;
    }
    return true;
}

gk_status gk_registry_presort(gk_registry *registry, gk_dictionary_id dictionary, gk_error *error) {
    gk_name_table *table = &registry->tables[dictionary];
    gk_string_set sorted;
    gk_string_set_init(&sorted, registry->arena.budget);
    bool done = rank_table(table, &registry->arena);
    for (size_t rank = 0; done && rank < gk_string_set_count(&table->names); rank++)
        done = gk_string_set_add(&sorted, gk_bytes_of(gk_string_set_text(
                                              &table->names, table->numbers[rank]))) != GK_NO_NAME;
    gk_string_set_release(&table->names);
    table->names = sorted;
    return done ? GK_OK : gk_fail_memory(error, registry->arena.budget);
}

static bool list_names(const gk_name_table *table, gk_dictionary *dictionary, gk_arena *arena) {
    dictionary->count = gk_string_set_count(&table->names);
    while (dictionary->count && is_only_removed(table, table->numbers[dictionary->count - 1]))
        dictionary->count--;
    dictionary->names = gk_arena_alloc(arena, dictionary->count, sizeof *dictionary->names);
    for (size_t rank = 0; dictionary->names && rank < dictionary->count; rank++)
        dictionary->names[rank] = gk_string_set_text(&table->names, table->numbers[rank]);
    return dictionary->names != NULL;
}

static int compare_indexes(const void *a, const void *b) {
    return index_order(&(*(gk_index_entry *const *)a)->index,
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
        const gk_type_entry *entry = gk_name_table_ranked(&registry->tables[GK_EDGE_TYPES], i);
        catalog->edge_types[i] = entry->hidden_identity || entry->match
                                     ? (gk_edge_type){.name = entry->type.name}
                                     : entry->type;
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
    bool done = rank_table(&registry->spaces, &registry->arena);
    for (gk_dictionary_id id = 0; id < GK_DICTIONARIES; id++)
        done = done && rank_table(&registry->tables[id], &registry->arena) &&
               list_names(&registry->tables[id], &catalog->dictionaries[id], &catalog->arena);
    catalog->schema.key_space_count = gk_string_set_count(&registry->spaces.names);
    catalog->schema.index_count = rank_indexes(registry);
    if (!done || !registry->index_ranks || !gk_catalog_allocate(catalog))
        return gk_fail_memory(error, catalog->arena.budget);
    list_entries(registry, catalog);
    size_t count = catalog->schema.constraint_count =
        GK_LENGTH(gk_constraint, &registry->constraints);
    catalog->schema.constraints = GK_ITEMS(gk_constraint, &registry->constraints);
    if (count) qsort(registry->constraints.data, count, sizeof(gk_constraint), compare_constraints);
    if (gk_catalog_derive(catalog))
        return gk_kept_types_list(&registry->kept_types, catalog, error);
    return gk_fail(error, GK_BAD_DATA, "the graph is larger than a store can hold");
}

void gk_registry_drop_keys(const gk_registry *registry, gk_catalog *catalog) {
    for (size_t i = 0; i < catalog->schema.key_space_count; i++) {
        const gk_space_entry *entry = gk_name_table_ranked(&registry->spaces, i);
        gk_key_space *space = &catalog->spaces[i];
        if (entry->dropped_key)
            space->key_count = 0, space->partial_key = space->hidden_key = false;
    }
}

/* Labels are the last cells, of four bytes each, and are put back in order. */
void gk_registry_rank_cells(const gk_registry *registry, gk_dictionary_id properties,
                            uint8_t *cells, size_t size) {
    uint8_t *first_label = NULL;
    for (gk_bytes rest = {cells, size}; rest.size;) {
        uint8_t *at = cells + size - rest.size;
        gk_cell cell = gk_cell_next(&rest);
        if (cell.code == GK_ACTION_CELL) continue;
        bool label = cell.code == GK_LABEL;
        bool of_label = label || cell.code == GK_REMOVED_LABEL;
        uint16_t rank = registry->tables[of_label ? GK_LABELS : properties].ranks[cell.name];
        if (label && !first_label) first_label = at;
        for (; label && at > first_label && gk_load16(at - 4) > rank; at -= 4)
            gk_store16(at, gk_load16(at - 4));
        gk_store16(at, rank);
    }
}
