/* The schema's JSON to a catalog. Every function returns false for JSON of another shape. */
#include <errno.h>
#include <jansson.h>

#include "store/catalog.h"
#include "store/format.h"

static bool read_text(gk_arena *arena, const json_t *json, const char **text) {
    *text =
        json_is_string(json) ? gk_arena_text(arena, gk_bytes_of(json_string_value(json))) : NULL;
    return *text != NULL;
}

static bool read_number(const json_t *json, uint64_t *count) {
    *count = (uint64_t)json_integer_value(json);
    return json_is_integer(json) && json_integer_value(json) >= 0;
}

static bool read_count(const json_t *object, uint64_t *count) {
    return read_number(json_object_get(object, "count"), count);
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

static const gk_property_use *read_uses(gk_arena *arena, const json_t *owner, size_t *count) {
    json_t *properties = json_object_get(owner, "properties");
    const char *name, *type;
    json_t *types, *number;
    size_t most = 0;
    json_object_foreach(properties, name, types) most += json_object_size(types);
    gk_property_use *uses = gk_arena_alloc(arena, most, sizeof *uses);
    json_object_foreach(properties, name, types) {
        const char *copy = gk_arena_text(arena, gk_bytes_of(name));
        json_object_foreach(types, type, number) {
            gk_code code = gk_code_from_name(gk_bytes_of(type));
            if (!uses || !copy || !code) return NULL;
            uses[*count] = (gk_property_use){copy, code & GK_LIST ? GK_LIST : code,
                                             code & GK_LIST ? gk_code_item(code) : GK_NULL, 0};
            if (!read_number(number, &uses[(*count)++].count)) return NULL;
        }
    }
    return uses;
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
        space->properties = read_uses(arena, json, &space->property_count);
        if (!space->name || !space->labels || !space->properties ||
            !read_count(json, &space->count) ||
            !read_key(arena, json_object_get(json, "key"), space))
            return false;
    }
    return true;
}

static const gk_key_space *find_space(const gk_catalog *catalog, const char *name) {
    return name ? gk_schema_key_space(&catalog->schema, name) : NULL;
}

static bool read_labels(gk_catalog *catalog, const json_t *object) {
    for (size_t i = 0; i < catalog->schema.label_count; i++) {
        gk_label *label = &catalog->labels[i];
        const json_t *json = json_object_get(object, catalog->dictionaries[GK_LABELS].names[i]);
        json_t *spaces = json_object_get(json, "key_spaces");
        gk_label_use *use = gk_arena_alloc(&catalog->arena, json_object_size(spaces), sizeof *use);
        const char *name;
        json_t *number;
        label->uses = use;
        if (!use || !read_count(json, &label->count)) return false;
        json_object_foreach(spaces, name, number) {
            use->key_space = find_space(catalog, name);
            if (!use->key_space || !read_number(number, &use->count)) return false;
            label->use_count = (size_t)(++use - label->uses);
        }
    }
    return true;
}

static bool read_connections(gk_catalog *catalog, const json_t *array, gk_edge_type *type) {
    type->connection_count = json_array_size(array);
    gk_connection *all = gk_arena_alloc(&catalog->arena, type->connection_count, sizeof *all);
    for (size_t i = 0; all && i < type->connection_count; i++) {
        const json_t *json = json_array_get(array, i);
        all[i].from = find_space(catalog, json_string_value(json_object_get(json, "from")));
        all[i].to = find_space(catalog, json_string_value(json_object_get(json, "to")));
        if (!all[i].from || !all[i].to || !read_count(json, &all[i].count)) return false;
    }
    type->connections = all;
    return all != NULL;
}

static bool read_edge_types(gk_catalog *catalog, const json_t *object) {
    for (size_t i = 0; i < catalog->schema.edge_type_count; i++) {
        gk_edge_type *type = &catalog->edge_types[i];
        const json_t *json = json_object_get(object, catalog->dictionaries[GK_EDGE_TYPES].names[i]);
        type->unique = json_is_true(json_object_get(json, "unique"));
        type->identity =
            read_texts(&catalog->arena, json_object_get(json, "identity"), &type->identity_count);
        type->properties = read_uses(&catalog->arena, json, &type->property_count);
        if (!type->identity || !type->properties || !read_count(json, &type->count) ||
            !read_connections(catalog, json_object_get(json, "connections"), type))
            return false;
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
    errno = 0; /* Jansson's own error does not always tell that memory ran out */
    json_t *root = json_loadb((const char *)json.data, json.size, JSON_REJECT_DUPLICATES, NULL);
    catalog->arena.failed |= errno == ENOMEM;
    bool read = root && read_root(catalog, root);
    json_decref(root);
    if (catalog->arena.failed) return gk_fail_memory(error, NULL);
    return read ? GK_OK : gk_fail_damaged(error, path, "its schema cannot be read");
}
