/* The schema's JSON to a catalog. Every function returns false for JSON of another shape. */
#include <jansson.h>

#include "store/catalog.h"
#include "store/format.h"

static bool read_text(gk_arena *arena, const json_t *json, const char **text) {
    *text =
        json_is_string(json) ? gk_arena_text(arena, gk_bytes_of(json_string_value(json))) : NULL;
    return *text != NULL;
}

static bool read_count(const json_t *object, uint64_t *count) {
    const json_t *json = json_object_get(object, "count");
    *count = (uint64_t)json_integer_value(json);
    return json_is_integer(json) && json_integer_value(json) >= 0;
}

static const char **read_texts(gk_arena *arena, const json_t *array, size_t *count) {
    *count = json_array_size(array);
    const char **texts = json_is_array(array) ? gk_arena_alloc(arena, *count, sizeof *texts) : NULL;
    for (size_t i = 0; texts && i < *count; i++)
        if (!read_text(arena, json_array_get(array, i), &texts[i])) return NULL;
    return texts;
}

static bool read_member_names(gk_arena *arena, json_t *object, gk_dictionary *dictionary) {
    dictionary->names = gk_arena_alloc(arena, json_object_size(object), sizeof(const char *));
    if (!dictionary->names) return false;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        dictionary->names[dictionary->count++] =
            gk_arena_text(arena, gk_bytes_of(json_object_iter_key(at)));
    return json_is_object(object) && !arena->failed;
}

static bool read_dictionaries(gk_catalog *catalog, const json_t *root) {
    gk_arena *arena = &catalog->arena;
    gk_dictionary *vertex = &catalog->dictionaries[GK_VERTEX_PROPERTIES];
    gk_dictionary *edge = &catalog->dictionaries[GK_EDGE_PROPERTIES];
    vertex->names = read_texts(arena, json_object_get(root, "vertex_properties"), &vertex->count);
    edge->names = read_texts(arena, json_object_get(root, "edge_properties"), &edge->count);
    return vertex->names && edge->names &&
           read_member_names(arena, json_object_get(root, "labels"),
                             &catalog->dictionaries[GK_LABELS]) &&
           read_member_names(arena, json_object_get(root, "edge_types"),
                             &catalog->dictionaries[GK_EDGE_TYPES]);
}

static bool read_key(gk_arena *arena, const json_t *array, gk_key_space *space) {
    space->key_count = json_array_size(array);
    gk_key_part *parts = gk_arena_alloc(arena, space->key_count, sizeof *parts);
    space->key = parts;
    for (size_t i = 0; parts && i < space->key_count; i++) {
        const json_t *part = json_array_get(array, i);
        const char *type = json_string_value(json_object_get(part, "type"));
        parts[i].type = type ? (gk_type)gk_code_from_name(gk_bytes_of(type)) : GK_NULL;
        if (!read_text(arena, json_object_get(part, "name"), &parts[i].name) ||
            !gk_type_is_scalar(parts[i].type))
            return false;
    }
    return parts && space->key_count <= GK_MAX_KEY_PARTS;
}

static bool read_spaces(gk_catalog *catalog, json_t *object) {
    gk_arena *arena = &catalog->arena;
    gk_key_space *space = catalog->spaces;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at), space++) {
        const json_t *json = json_object_iter_value(at);
        space->name = gk_arena_text(arena, gk_bytes_of(json_object_iter_key(at)));
        space->labels = read_texts(arena, json_object_get(json, "labels"), &space->label_count);
        space->hidden_key = json_is_true(json_object_get(json, "hidden_key"));
        space->partial_key = json_is_true(json_object_get(json, "partial_key"));
        if (!space->name || !space->labels || !read_count(json, &space->count) ||
            !read_key(arena, json_object_get(json, "key"), space))
            return false;
    }
    return true;
}

static bool read_labels(gk_catalog *catalog, const json_t *object) {
    for (size_t i = 0; i < catalog->schema.label_count; i++) {
        const json_t *json = json_object_get(object, catalog->dictionaries[GK_LABELS].names[i]);
        if (!read_count(json, &catalog->labels[i].count)) return false;
    }
    return true;
}

static bool read_edge_types(gk_catalog *catalog, const json_t *object) {
    for (size_t i = 0; i < catalog->schema.edge_type_count; i++) {
        gk_edge_type *type = &catalog->edge_types[i];
        const json_t *json = json_object_get(object, catalog->dictionaries[GK_EDGE_TYPES].names[i]);
        type->unique = json_is_true(json_object_get(json, "unique"));
        type->identity =
            read_texts(&catalog->arena, json_object_get(json, "identity"), &type->identity_count);
        if (!type->identity || !read_count(json, &type->count)) return false;
    }
    return true;
}

static bool read_indexes(gk_catalog *catalog, const json_t *array) {
    for (size_t i = 0; i < catalog->schema.index_count; i++) {
        gk_index *index = &catalog->indexes[i];
        const json_t *json = json_array_get(array, i);
        index->properties = read_texts(&catalog->arena, json_object_get(json, "properties"),
                                       &index->property_count);
        if (!index->properties || !read_count(json, &index->count) ||
            !read_text(&catalog->arena, json_object_get(json, "key_space"), &index->key_space))
            return false;
    }
    return true;
}

static bool read_root(gk_catalog *catalog, const json_t *root) {
    json_t *spaces = json_object_get(root, "key_spaces");
    const json_t *indexes = json_object_get(root, "indexes");
    catalog->schema.format = (unsigned)json_integer_value(json_object_get(root, "format"));
    catalog->schema.key_space_count = json_object_size(spaces);
    catalog->schema.index_count = json_array_size(indexes);
    return read_text(&catalog->arena, json_object_get(root, "digest"), &catalog->schema.digest) &&
           read_dictionaries(catalog, root) && gk_catalog_allocate(catalog) &&
           read_spaces(catalog, spaces) && read_labels(catalog, json_object_get(root, "labels")) &&
           read_edge_types(catalog, json_object_get(root, "edge_types")) &&
           read_indexes(catalog, indexes) && gk_catalog_link(catalog);
}

gk_status gk_catalog_read(gk_catalog *catalog, gk_bytes json, const char *path, gk_error *error) {
    catalog->schema.json = gk_arena_text(&catalog->arena, json);
    json_t *root = json_loadb((const char *)json.data, json.size, JSON_REJECT_DUPLICATES, NULL);
    bool read = root && read_root(catalog, root);
    json_decref(root);
    if (catalog->arena.failed) return gk_fail_memory(error, NULL);
    return read ? GK_OK : gk_fail_damaged(error, path, "its schema cannot be read");
}
