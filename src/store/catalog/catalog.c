#include "store/catalog/catalog.h"

#include "base/hash.h"
#include "base/string_set.h"

/* A vertex id times a number of edge types must fit 63 bits. */
#define MAX_COUNT ((uint64_t)1 << 47)

uint32_t gk_catalog_find(const gk_catalog *catalog, gk_dictionary_id dictionary, const char *name) {
    const gk_dictionary *names = &catalog->dictionaries[dictionary];
    return gk_sorted_names_find(names->names, names->count, sizeof *names->names, name);
}

bool gk_catalog_allocate(gk_catalog *catalog) {
    gk_arena *arena = &catalog->arena;
    gk_schema *schema = &catalog->schema;
    for (gk_dictionary_id id = 0; id < GK_DICTIONARIES; id++) {
        gk_dictionary *dictionary = &catalog->dictionaries[id];
        dictionary->hashes = gk_arena_alloc(arena, dictionary->count, sizeof(uint64_t));
    }
    schema->label_count = catalog->dictionaries[GK_LABELS].count;
    schema->edge_type_count = catalog->dictionaries[GK_EDGE_TYPES].count;
    catalog->spaces = gk_arena_alloc(arena, schema->key_space_count, sizeof(gk_key_space));
    catalog->labels = gk_arena_alloc(arena, schema->label_count, sizeof(gk_label));
    catalog->edge_types = gk_arena_alloc(arena, schema->edge_type_count, sizeof(gk_edge_type));
    catalog->indexes = gk_arena_alloc(arena, schema->index_count, sizeof(gk_index));
    catalog->layouts = gk_arena_alloc(arena, schema->index_count, sizeof(gk_index_layout));
    schema->key_spaces = catalog->spaces;
    schema->labels = catalog->labels;
    schema->edge_types = catalog->edge_types;
    schema->indexes = catalog->indexes;
    return !arena->failed;
}

static bool derive_dictionary(gk_dictionary *dictionary) {
    for (size_t i = 0; i < dictionary->count; i++) {
        if (i && strcmp(dictionary->names[i - 1], dictionary->names[i]) >= 0) return false;
        dictionary->hashes[i] = gk_hash(gk_bytes_of(dictionary->names[i]), 0);
    }
    return dictionary->count <= GK_MAX_NAMES;
}

static bool add_count(uint64_t *total, uint64_t count) {
    *total += count;
    return count < MAX_COUNT && *total < MAX_COUNT;
}

static bool derive_space(gk_catalog *catalog, size_t number) {
    gk_key_space *space = &catalog->spaces[number];
    if (number && strcmp(space[-1].name, space->name) >= 0) return false;
    for (size_t i = 0; i < space->label_count; i++)
        if (gk_catalog_find(catalog, GK_LABELS, space->labels[i]) == GK_NO_NAME) return false;
    space->first = catalog->schema.vertices;
    return add_count(&catalog->schema.vertices, space->count);
}

static gk_index_part locate_index_part(const gk_catalog *catalog, const gk_key_space *space,
                                       const char *property) {
    for (uint32_t i = 0; i < space->key_count; i++)
        if (strcmp(space->key[i].name, property) == 0) return (gk_index_part){true, i};
    return (gk_index_part){false, gk_catalog_find(catalog, GK_VERTEX_PROPERTIES, property)};
}

static bool derive_index(gk_catalog *catalog, size_t number, uint64_t *entries) {
    const gk_index *index = &catalog->indexes[number];
    gk_index_layout *layout = &catalog->layouts[number];
    const gk_key_space *space = gk_schema_key_space(&catalog->schema, index->key_space);
    if (!space || index->property_count - 1 >= GK_MAX_KEY_PARTS) return false;
    layout->space = (size_t)(space - catalog->spaces);
    layout->first = *entries;
    for (size_t i = 0; i < index->property_count; i++) {
        layout->parts[i] = locate_index_part(catalog, space, index->properties[i]);
        if (layout->parts[i].number == GK_NO_NAME) return false;
    }
    return add_count(entries, index->count) && (!number || layout[-1].space <= layout->space);
}

bool gk_catalog_derive(gk_catalog *catalog) {
    gk_schema *schema = &catalog->schema;
    uint64_t entries = 0;
    bool valid = schema->key_space_count <= GK_MAX_NAMES;
    schema->vertices = schema->edges = 0;
    for (gk_dictionary_id id = 0; id < GK_DICTIONARIES; id++)
        valid = valid && derive_dictionary(&catalog->dictionaries[id]);
    for (size_t i = 0; i < schema->key_space_count; i++)
        valid = valid && derive_space(catalog, i);
    for (size_t i = 0; i < schema->label_count; i++)
        catalog->labels[i].name = catalog->dictionaries[GK_LABELS].names[i];
    for (size_t i = 0; i < schema->edge_type_count; i++) {
        catalog->edge_types[i].name = catalog->dictionaries[GK_EDGE_TYPES].names[i];
        valid = valid && add_count(&schema->edges, catalog->edge_types[i].count);
    }
    for (size_t i = 0; i < schema->index_count; i++)
        valid = valid && derive_index(catalog, i, &entries);
    return valid;
}

void gk_catalog_release(gk_catalog *catalog) {
    gk_arena_release(&catalog->arena);
    *catalog = (gk_catalog){0};
}
