/* A catalog and its census to the schema's JSON: first the outline, then the counts into it.
 *
 * Jansson's constructors and setters all accept NULL and then fail, so a failed allocation reaches
 * the one check in each function. */
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

#include "store/catalog/statistics.h"
#include "store/format.h"

static json_t *finished(json_t *json, int failures) {
    if (!failures) return json;
    json_decref(json);
    return NULL;
}

static json_t *texts(const char *const *items, size_t count) {
    json_t *array = json_array();
    int failures = 0;
    for (size_t i = 0; i < count; i++)
        failures |= json_array_append_new(array, json_string(items[i]));
    return finished(array, failures);
}

static json_t *key_parts(const gk_key_space *space) {
    json_t *array = json_array();
    int failures = 0;
    for (size_t i = 0; i < space->key_count; i++) {
        const char *type = gk_type_code_name((gk_type_code)space->key[i].type);
        failures |= json_array_append_new(
            array, json_pack("{ss ss}", "name", space->key[i].name, "type", type));
    }
    return finished(array, failures);
}

static json_t *key_spaces(const gk_schema *schema) {
    json_t *object = json_object();
    int failures = 0;
    for (size_t i = 0; i < schema->key_space_count; i++) {
        const gk_key_space *space = &schema->key_spaces[i];
        failures |= json_object_set_new(
            object, space->name,
            json_pack("{sI sI so sb sb so s{}}", "count", (json_int_t)space->count, "first",
                      (json_int_t)space->first, "key", key_parts(space), "partial_key",
                      space->partial_key, "hidden_key", space->hidden_key, "labels",
                      texts(space->labels, space->label_count), "properties"));
    }
    return finished(object, failures);
}

static json_t *labels(const gk_schema *schema) {
    json_t *object = json_object();
    int failures = 0;
    for (size_t i = 0; i < schema->label_count; i++)
        failures |= json_object_set_new(object, schema->labels[i].name,
                                        json_pack("{si s{}}", "count", 0, "key_spaces"));
    return finished(object, failures);
}

static json_t *edge_types(const gk_schema *schema) {
    json_t *object = json_object();
    int failures = 0;
    for (size_t i = 0; i < schema->edge_type_count; i++) {
        const gk_edge_type *type = &schema->edge_types[i];
        failures |= json_object_set_new(
            object, type->name,
            json_pack("{si sb so s[] s{}}", "count", 0, "unique", type->unique, "identity",
                      texts(type->identity, type->identity_count), "connections", "properties"));
    }
    return finished(object, failures);
}

static json_t *indexes(const gk_schema *schema) {
    json_t *array = json_array();
    int failures = 0;
    for (size_t i = 0; i < schema->index_count; i++) {
        const gk_index *index = &schema->indexes[i];
        failures |= json_array_append_new(
            array, json_pack("{ss so sI}", "key_space", index->key_space, "properties",
                             texts(index->properties, index->property_count), "count",
                             (json_int_t)index->count));
    }
    return finished(array, failures);
}

static json_t *outline(const gk_statistics *census) {
    const gk_schema *schema = &census->catalog->schema;
    const gk_dictionary *vertex = &census->catalog->dictionaries[GK_VERTEX_PROPERTIES];
    const gk_dictionary *edge = &census->catalog->dictionaries[GK_EDGE_PROPERTIES];
    char digest[33];
    snprintf(digest, sizeof digest, "%016" PRIx64 "%016" PRIx64, census->sum[1], census->sum[0]);
    return json_pack("{si ss sI si so so so so so so}", "format", GK_FORMAT, "digest", digest,
                     "vertices", (json_int_t)schema->vertices, "edges", 0, "labels", labels(schema),
                     "edge_types", edge_types(schema), "key_spaces", key_spaces(schema), "indexes",
                     indexes(schema), "vertex_properties", texts(vertex->names, vertex->count),
                     "edge_properties", texts(edge->names, edge->count));
}

static json_t *member(const json_t *root, const char *section, const char *name) {
    return json_object_get(json_object_get(root, section), name);
}

static int increase(json_t *object, const char *name, uint64_t count) {
    json_int_t sum = json_integer_value(json_object_get(object, name)) + (json_int_t)count;
    return json_object_set_new(object, name, json_integer(sum));
}

static int count_label(json_t *root, const char *name, const gk_key_space *space, uint64_t count) {
    json_t *label = member(root, "labels", name);
    return increase(label, "count", count) |
           increase(json_object_get(label, "key_spaces"), space->name, count);
}

static int count_property(json_t *owner, const char *name, gk_type_code code, uint64_t count) {
    json_t *properties = json_object_get(owner, "properties");
    if (!json_object_get(properties, name) && json_object_set_new(properties, name, json_object()))
        return -1;
    return increase(json_object_get(properties, name), gk_type_code_name(code), count);
}

static int count_connection(json_t *root, json_t *type, const char *from, const char *to,
                            uint64_t count) {
    json_t *connection =
        json_pack("{ss ss sI}", "from", from, "to", to, "count", (json_int_t)count);
    return json_array_append_new(json_object_get(type, "connections"), connection) |
           increase(type, "count", count) | increase(root, "edges", count);
}

static int count_entry(json_t *root, const gk_catalog *catalog, gk_u64_map_entry entry) {
    const gk_dictionary *names = catalog->dictionaries;
    size_t a = entry.key >> 32 & 0xFFFF;
    size_t b = entry.key >> 16 & 0xFFFF;
    size_t c = entry.key & 0xFFFF;
    if (entry.key >> 48 == GK_COUNT_VERTEX_CELL) {
        const gk_key_space *space = &catalog->spaces[a];
        if (c == GK_LABEL) return count_label(root, names[GK_LABELS].names[b], space, entry.value);
        return count_property(member(root, "key_spaces", space->name),
                              names[GK_VERTEX_PROPERTIES].names[b], (gk_type_code)c, entry.value);
    }
    json_t *type = member(root, "edge_types", names[GK_EDGE_TYPES].names[a]);
    if (entry.key >> 48 == GK_COUNT_EDGE_CELL)
        return count_property(type, names[GK_EDGE_PROPERTIES].names[b], (gk_type_code)c,
                              entry.value);
    return count_connection(root, type, catalog->spaces[b].name, catalog->spaces[c].name,
                            entry.value);
}

static int add_text(const char *text, size_t size, void *out) {
    gk_buf_add(out, text, size);
    return 0;
}

/* json_dumps would leave out a key for which it could not allocate, and go on. */
static char *dump(const json_t *root) {
    gk_buf out = {0};
    bool dumped = json_dump_callback(root, add_text, &out, JSON_COMPACT | JSON_ENSURE_ASCII) == 0;
    const char *text = gk_buf_text(&out);
    char *copy = dumped && !out.failed ? strdup(text) : NULL;
    gk_buf_release(&out);
    return copy;
}

char *gk_statistics_json(gk_statistics *census) {
    const gk_catalog *catalog = census->catalog;
    json_t *root = outline(census);
    int failures = !root || census->tally.failed;
    for (size_t i = 0; i < catalog->schema.key_space_count; i++) {
        const gk_key_space *space = &catalog->spaces[i];
        for (size_t j = 0; j < space->label_count; j++)
            failures |= count_label(root, space->labels[j], space, space->count);
    }
    const gk_u64_map_entry *entries = gk_u64_map_sort(&census->tally);
    for (size_t i = 0; i < gk_u64_map_size(&census->tally); i++)
        failures |= count_entry(root, catalog, entries[i]);
    char *text = failures ? NULL : dump(root);
    json_decref(root);
    return text;
}
