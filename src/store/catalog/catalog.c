#include "store/catalog/catalog.h"

#include "base/hash.h"
#include "base/string_set.h"
#include "base/text.h"
#include "store/format.h"
#include "value/parse/json.h"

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

gk_index_part gk_catalog_locate(const gk_catalog *catalog, const gk_key_space *space,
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
        layout->parts[i] = gk_catalog_locate(catalog, space, index->properties[i]);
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
    gk_buf_release(&catalog->connections);
    gk_buf_release(&catalog->json);
    *catalog = (gk_catalog){0};
}

/* The rest of this file reads a catalog from the schema's JSON. A part of the wrong shape sets
 * `malformed` and is read as empty, so that only the end of the reading needs a check. */

typedef struct {
    gk_catalog *catalog;
    gk_arena *arena;
    bool malformed;
} schema_reader;

static const gk_value *of_type(schema_reader *r, const gk_value *value, gk_type type) {
    static const gk_value nothing; /* Read as any type, it is empty or 0. */
    r->malformed |= !value || value->type != type;
    return value && value->type == type ? value : &nothing;
}

static const gk_value *find_member(const gk_value *map, const char *name) {
    return map->type == GK_MAP ? gk_map_find(map, gk_bytes_of(name)) : NULL;
}

static const gk_value *member(schema_reader *r, const gk_value *map, const char *name,
                              gk_type type) {
    return of_type(r, find_member(map, name), type);
}

static size_t length(const gk_value *list_or_map) {
    return list_or_map->as.list.count;
}

static const gk_value *item(schema_reader *r, const gk_value *list, size_t index, gk_type type) {
    return of_type(r, &list->as.list.items[list->type == GK_MAP ? 2 * index + 1 : index], type);
}

static const char *copy_text(schema_reader *r, const gk_value *text) {
    const char *kept = gk_arena_text(r->arena, gk_value_text(text));
    return kept ? kept : "";
}

static const char *name_at(schema_reader *r, const gk_value *map, size_t index) {
    return copy_text(r, &map->as.list.items[2 * index]);
}

static uint64_t count_of(schema_reader *r, const gk_value *number) {
    r->malformed |= number->as.integer < 0;
    return (uint64_t)number->as.integer;
}

static uint64_t count_in(schema_reader *r, const gk_value *map) {
    return count_of(r, member(r, map, "count", GK_INT));
}

/* Allocates an array, and sets `count` to its length, which is 0 when out of memory. */
static void *make_array(schema_reader *r, size_t wanted, size_t size, size_t *count) {
    void *array = gk_arena_alloc(r->arena, wanted, size);
    *count = array ? wanted : 0;
    return array;
}

/* Reads the items of a list, or the keys of a map, as strings. */
static const char **read_names(schema_reader *r, const gk_value *all, size_t *count) {
    const char **names = make_array(r, length(all), sizeof *names, count);
    for (size_t i = 0; i < *count; i++)
        names[i] =
            all->type == GK_MAP ? name_at(r, all, i) : copy_text(r, item(r, all, i, GK_STRING));
    return names;
}

static void read_key(schema_reader *r, const gk_value *list, gk_key_space *space) {
    gk_key_part *parts = make_array(r, length(list), sizeof *parts, &space->key_count);
    for (size_t i = 0; i < space->key_count; i++) {
        const gk_value *part = item(r, list, i, GK_MAP);
        parts[i].name = copy_text(r, member(r, part, "name", GK_STRING));
        parts[i].type =
            (gk_type)gk_type_code_from_name(gk_value_text(member(r, part, "type", GK_STRING)));
        r->malformed |= !gk_type_is_scalar(parts[i].type) || i >= GK_MAX_KEY_PARTS;
    }
    space->key = parts;
}

static const gk_property_use *read_uses(schema_reader *r, const gk_value *owner, size_t *count) {
    const gk_value *properties = member(r, owner, "properties", GK_MAP);
    size_t total = 0;
    for (size_t i = 0; i < length(properties); i++)
        total += length(item(r, properties, i, GK_MAP));
    gk_property_use *uses = make_array(r, total, sizeof *uses, count);
    for (size_t i = 0, used = 0; used < *count; i++) {
        const gk_value *types = item(r, properties, i, GK_MAP);
        for (size_t j = 0; j < length(types); j++) {
            gk_type_code code = gk_type_code_from_name(gk_value_text(&types->as.list.items[2 * j]));
            r->malformed |= code == GK_NULL;
            uses[used++] =
                (gk_property_use){name_at(r, properties, i), code & GK_LIST ? GK_LIST : code,
                                  code & GK_LIST ? gk_type_code_item(code) : GK_NULL,
                                  count_of(r, item(r, types, j, GK_INT))};
        }
    }
    return uses;
}

static void read_space(schema_reader *r, const gk_value *json, gk_key_space *space) {
    space->labels = read_names(r, member(r, json, "labels", GK_LIST), &space->label_count);
    space->hidden_key = member(r, json, "hidden_key", GK_BOOL)->as.boolean;
    space->partial_key = member(r, json, "partial_key", GK_BOOL)->as.boolean;
    space->count = count_in(r, json);
    space->properties = read_uses(r, json, &space->property_count);
    read_key(r, member(r, json, "key", GK_LIST), space);
}

static const gk_key_space *find_space(schema_reader *r, const char *name) {
    const gk_key_space *space = gk_schema_key_space(&r->catalog->schema, name);
    r->malformed |= !space;
    return space;
}

static void read_label(schema_reader *r, const gk_value *json, gk_label *label) {
    const gk_value *spaces = member(r, json, "key_spaces", GK_MAP);
    gk_label_use *uses = make_array(r, length(spaces), sizeof *uses, &label->use_count);
    for (size_t i = 0; i < label->use_count; i++)
        uses[i] = (gk_label_use){find_space(r, name_at(r, spaces, i)),
                                 count_of(r, item(r, spaces, i, GK_INT))};
    label->uses = uses;
    label->count = count_in(r, json);
}

static void read_connections(schema_reader *r, const gk_value *list, gk_edge_type *type) {
    gk_connection *all = make_array(r, length(list), sizeof *all, &type->connection_count);
    for (size_t i = 0; i < type->connection_count; i++) {
        const gk_value *own = item(r, list, i, GK_MAP);
        all[i].from = find_space(r, copy_text(r, member(r, own, "from", GK_STRING)));
        all[i].to = find_space(r, copy_text(r, member(r, own, "to", GK_STRING)));
        all[i].count = count_in(r, own);
    }
    type->connections = all;
    r->catalog->lists_connections = true;
}

static void read_edge_type(schema_reader *r, const gk_value *json, gk_edge_type *type) {
    const gk_value *list = find_member(json, "connections");
    if (list) read_connections(r, of_type(r, list, GK_LIST), type);
    type->unique = member(r, json, "unique", GK_BOOL)->as.boolean;
    type->identity = read_names(r, member(r, json, "identity", GK_LIST), &type->identity_count);
    type->count = count_in(r, json);
    type->properties = read_uses(r, json, &type->property_count);
    r->malformed |= type->identity_count > GK_MAX_KEY_PARTS;
}

static void read_index(schema_reader *r, const gk_value *json, gk_index *index) {
    index->key_space = copy_text(r, member(r, json, "key_space", GK_STRING));
    index->properties =
        read_names(r, member(r, json, "properties", GK_LIST), &index->property_count);
    index->count = count_in(r, json);
}

static void read_constraints(schema_reader *r, const gk_value *list, gk_schema *schema) {
    gk_constraint *all = make_array(r, length(list), sizeof *all, &schema->constraint_count);
    for (size_t i = 0; i < schema->constraint_count; i++) {
        const gk_value *json = item(r, list, i, GK_MAP);
        all[i].label = copy_text(r, member(r, json, "label", GK_STRING));
        all[i].properties =
            read_names(r, member(r, json, "unique", GK_LIST), &all[i].property_count);
        all[i].covers_key_space = member(r, json, "covers_key_space", GK_BOOL)->as.boolean;
        r->malformed |= all[i].property_count - 1 >= GK_MAX_KEY_PARTS;
    }
    schema->constraints = all;
}

static void read_kept_types(schema_reader *r, const gk_value *list) {
    gk_kept_type *all = make_array(r, length(list), sizeof *all, &r->catalog->kept_type_count);
    for (size_t i = 0; i < r->catalog->kept_type_count; i++) {
        const gk_value *json = item(r, list, i, GK_MAP);
        all[i].of_edges = find_member(json, "edge_type");
        all[i].owner =
            copy_text(r, member(r, json, all[i].of_edges ? "edge_type" : "key_space", GK_STRING));
        all[i].name = copy_text(r, member(r, json, "name", GK_STRING));
        all[i].code = gk_type_code_from_name(gk_value_text(member(r, json, "type", GK_STRING)));
        r->malformed |= all[i].code == GK_NULL;
    }
    r->catalog->kept_types = all;
}

static bool read_root(schema_reader *r, const gk_value *root) {
    gk_catalog *catalog = r->catalog;
    gk_schema *schema = &catalog->schema;
    const gk_value *spaces = member(r, root, "key_spaces", GK_MAP);
    const gk_value *indexes = member(r, root, "indexes", GK_LIST);
    const gk_value *names[GK_DICTIONARIES] = {
        member(r, root, "labels", GK_MAP), member(r, root, "vertex_properties", GK_LIST),
        member(r, root, "edge_types", GK_MAP), member(r, root, "edge_properties", GK_LIST)};
    for (gk_dictionary_id id = 0; id < GK_DICTIONARIES; id++)
        catalog->dictionaries[id].names =
            read_names(r, names[id], &catalog->dictionaries[id].count);
    schema->format = (unsigned)count_of(r, member(r, root, "format", GK_INT));
    schema->digest = copy_text(r, member(r, root, "digest", GK_STRING));
    schema->key_space_count = length(spaces);
    schema->index_count = length(indexes);
    if (!gk_catalog_allocate(catalog)) return false;
    for (size_t i = 0; i < schema->key_space_count; i++) {
        catalog->spaces[i].name = name_at(r, spaces, i);
        read_space(r, item(r, spaces, i, GK_MAP), &catalog->spaces[i]);
    }
    for (size_t i = 0; i < schema->label_count; i++)
        read_label(r, item(r, names[GK_LABELS], i, GK_MAP), &catalog->labels[i]);
    for (size_t i = 0; i < schema->edge_type_count; i++)
        read_edge_type(r, item(r, names[GK_EDGE_TYPES], i, GK_MAP), &catalog->edge_types[i]);
    for (size_t i = 0; i < schema->index_count; i++)
        read_index(r, item(r, indexes, i, GK_MAP), &catalog->indexes[i]);
    if (find_member(root, "constraints"))
        read_constraints(r, member(r, root, "constraints", GK_LIST), schema);
    if (find_member(root, "empty_properties"))
        read_kept_types(r, member(r, root, "empty_properties", GK_LIST));
    return !r->malformed && !r->arena->failed && gk_catalog_derive(catalog);
}

gk_status gk_catalog_read(gk_catalog *catalog, gk_bytes json, const char *path, gk_error *error) {
    gk_arena values = {0};
    gk_json_parser parser = {.arena = &values};
    gk_value root;
    const char *text = catalog->stored_json = gk_arena_text(&catalog->arena, json);
    bool read = text && gk_text_is_valid(json) &&
                gk_json_parse(&parser, gk_bytes_of(text), &root) &&
                read_root(&(schema_reader){catalog, &catalog->arena, false}, &root);
    bool failed = catalog->arena.failed || values.failed || parser.stack.failed;
    gk_buf_release(&parser.stack);
    gk_arena_release(&values);
    if (failed) return gk_fail_memory(error, NULL);
    return read ? GK_OK : gk_fail_damaged(error, path, "its schema cannot be read");
}
