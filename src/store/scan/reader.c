#include "store/scan/reader.h"

#include <inttypes.h>

#include "base/string_set.h"
#include "base/text.h"
#include "value/key.h"
#include "value/parse.h"

gk_status gk_reader_open(gk_store *store, gk_reader **opened, gk_error *error) {
    gk_reader *reader = *opened = gk_alloc(NULL, 1, sizeof *reader);
    if (!reader) return gk_fail_memory(error, NULL);
    reader->store = store;
    reader->keys.table = &store->tables[GK_TABLE_KEYS];
    reader->vertex_columns = gk_store_columns(store, GK_TABLE_VERTEX_COLUMNS, NULL);
    reader->edge_columns = gk_store_columns(store, GK_TABLE_EDGE_COLUMNS, NULL);
    return GK_OK;
}

void gk_reader_close(gk_reader *reader) {
    if (!reader) return;
    gk_keys_release(&reader->keys);
    gk_column_reader_release(&reader->vertex_columns);
    gk_column_reader_release(&reader->edge_columns);
    gk_zone_cache_release(&reader->zones);
    gk_buf_release(&reader->wanted);
    gk_buf_release(&reader->key);
    gk_buf_release(&reader->labels);
    gk_buf_release(&reader->properties);
    gk_arena_release(&reader->arena);
    gk_free(reader);
}

gk_status gk_reader_find(gk_reader *reader, const char *key_space, const gk_value *key,
                         size_t key_count, gk_id *vertex, gk_error *error) {
    const gk_key_space *space = gk_schema_key_space(&reader->store->catalog.schema, key_space);
    if (!space)
        return gk_fail(error, GK_NOT_FOUND, "%s has no key space %s", reader->store->path,
                       gk_quote_name(key_space).text);
    gk_status status = gk_key_check(space, key, key_count, error);
    if (status) return status;
    reader->wanted.size = 0;
    gk_key_add(&reader->wanted, space, key);
    if (reader->wanted.failed) return gk_fail_memory(error, NULL);
    gk_bytes wanted = gk_buf_bytes(&reader->wanted);
    status = gk_keys_seek(&reader->keys, space->first, space->first + space->count, wanted, error);
    if (status == GK_DONE || (!status && !gk_bytes_equal(gk_buf_bytes(&reader->keys.key), wanted)))
        return gk_fail(error, GK_NOT_FOUND, "%s has no vertex with that key",
                       gk_quote_name(key_space).text);
    *vertex = reader->keys.position;
    return status;
}

static void forget_result(gk_reader *reader) {
    gk_arena_reset(&reader->arena);
    reader->labels.size = reader->properties.size = 0;
}

static gk_status start_vertex(gk_reader *reader, gk_id id, const gk_key_space **space,
                              gk_error *error) {
    forget_result(reader);
    *space = gk_schema_key_space_of(&reader->store->catalog.schema, id);
    if (*space) return GK_OK;
    return gk_fail(error, GK_NOT_FOUND, "%s has no vertex %" PRIu64, reader->store->path, id);
}

/* Decodes a vertex's key into the reader's `parts`. The key is copied, so that the parts outlast a
 * search for another key. */
static gk_status read_key(gk_reader *reader, const gk_key_space *space, gk_id id, gk_error *error) {
    if (space->key_count == 0) return GK_OK;
    gk_status status = gk_keys_move_to(&reader->keys, id, error);
    if (status) return status;
    reader->key.size = 0;
    gk_buf_add_bytes(&reader->key, gk_buf_bytes(&reader->keys.key));
    if (reader->key.failed) return gk_fail_memory(error, NULL);
    if (gk_key_read(gk_buf_bytes(&reader->key), space, &reader->arena, reader->parts)) return GK_OK;
    if (reader->arena.failed) return gk_fail_memory(error, NULL);
    return gk_fail_malformed(error, reader->keys.table);
}

static void add_property(gk_reader *reader, const char *name, const gk_value *value) {
    gk_property property = {name, *value};
    if (value->type != GK_NULL) gk_buf_add(&reader->properties, &property, sizeof property);
}

static gk_status read_row(gk_reader *reader, gk_column_reader *columns, gk_dictionary_id properties,
                          uint64_t row, gk_error *error) {
    const gk_dictionary *names = reader->store->catalog.dictionaries;
    gk_status status = gk_columns_seek(columns, row, error);
    for (size_t i = 0; !status && i < columns->column_count; i++) {
        gk_column *column = &columns->columns[i];
        gk_value value;
        status = gk_columns_value(columns, column, row, &reader->arena, &value, error);
        if (status || value.type == GK_NULL) continue;
        if (column->code == GK_LABEL)
            gk_buf_add(&reader->labels, &names[GK_LABELS].names[column->name], sizeof(char *));
        else
            add_property(reader, names[properties].names[column->name], &value);
    }
    if (!status) status = gk_buf_check(&reader->labels, error);
    return status ? status : gk_buf_check(&reader->properties, error);
}

gk_status gk_reader_key(gk_reader *reader, gk_id id, gk_vertex *vertex, gk_error *error) {
    *vertex = (gk_vertex){.id = id, .key = reader->parts};
    gk_status status = start_vertex(reader, id, &vertex->key_space, error);
    return status ? status : read_key(reader, vertex->key_space, id, error);
}

gk_status gk_reader_vertex(gk_reader *reader, gk_id id, gk_vertex *vertex, gk_error *error) {
    gk_status status = gk_reader_key(reader, id, vertex, error);
    if (status) return status;
    const gk_key_space *space = vertex->key_space;
    gk_buf_add(&reader->labels, space->labels, space->label_count * sizeof(char *));
    for (size_t i = 0; !space->hidden_key && i < space->key_count; i++)
        add_property(reader, space->key[i].name, &reader->parts[i]);
    status = read_row(reader, &reader->vertex_columns, GK_VERTEX_PROPERTIES, id, error);
    vertex->labels = GK_ITEMS(const char *, &reader->labels);
    vertex->label_count = GK_LENGTH(const char *, &reader->labels);
    vertex->properties = GK_ITEMS(gk_property, &reader->properties);
    vertex->property_count = GK_LENGTH(gk_property, &reader->properties);
    return status;
}

gk_status gk_reader_property(gk_reader *reader, gk_id vertex, const char *name, gk_value *value,
                             gk_error *error) {
    const gk_key_space *space;
    gk_status status = start_vertex(reader, vertex, &space, error);
    if (status) return status;
    for (size_t i = 0; !space->hidden_key && i < space->key_count; i++) {
        if (strcmp(space->key[i].name, name) != 0) continue;
        status = read_key(reader, space, vertex, error);
        *value = reader->parts[i];
        return status;
    }
    uint32_t number = gk_catalog_find(&reader->store->catalog, GK_VERTEX_PROPERTIES, name);
    return gk_columns_find(&reader->vertex_columns, vertex, number, &reader->arena, value, error);
}

gk_status gk_reader_edge_properties(gk_reader *reader, gk_id edge, const gk_property **properties,
                                    size_t *count, gk_error *error) {
    forget_result(reader);
    if (edge >= reader->store->catalog.schema.edges)
        return gk_fail(error, GK_NOT_FOUND, "%s has no edge %" PRIu64, reader->store->path, edge);
    gk_status status = read_row(reader, &reader->edge_columns, GK_EDGE_PROPERTIES, edge, error);
    *properties = GK_ITEMS(gk_property, &reader->properties);
    *count = GK_LENGTH(gk_property, &reader->properties);
    return status;
}

static bool contains(const char *const *names, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0) return true;
    return false;
}

static gk_status find_in(gk_reader *reader, const gk_key_space *space, const char *const *texts,
                         size_t count, gk_id *vertex, gk_error *error) {
    gk_value parts[GK_MAX_KEY_PARTS] = {0};
    for (size_t i = 0; count == space->key_count && i < count; i++) {
        if (space->partial_key && !*texts[i]) continue;
        gk_status status =
            gk_parse_standalone(space->key[i].type, gk_bytes_of(texts[i]),
                                (gk_parse_options){.zones = &reader->zones}, &parts[i], error);
        if (!status) continue;
        gk_error_prefix(error, "the key %s of %s: ", space->key[i].name, space->name);
        return status;
    }
    return gk_reader_find(reader, space->name, parts, count, vertex, error);
}

/* Looks in every key space, for a vertex that has the key and the label. */
static gk_status find_labelled(gk_reader *reader, const char *label, const char *const *texts,
                               size_t count, gk_id *found, gk_error *error) {
    const gk_schema *schema = &reader->store->catalog.schema;
    const gk_key_space *found_in = NULL;
    for (size_t i = 0; i < schema->key_space_count; i++) {
        gk_vertex vertex;
        gk_status status = find_in(reader, &schema->key_spaces[i], texts, count, &vertex.id, error);
        if (status == GK_NOT_FOUND || status == GK_INVALID) continue;
        if (!status) status = gk_reader_vertex(reader, vertex.id, &vertex, error);
        if (status) return status;
        if (!contains(vertex.labels, vertex.label_count, label)) continue;
        if (found_in)
            return gk_fail(error, GK_INVALID,
                           "the key spaces %s and %s each have such a vertex; name one of them",
                           gk_quote_name(found_in->name).text,
                           gk_quote_name(vertex.key_space->name).text);
        found_in = vertex.key_space;
        *found = vertex.id;
    }
    return found_in ? GK_OK : GK_NOT_FOUND;
}

static gk_status fail_no_label(const gk_store *store, const char *label, gk_error *error) {
    const gk_schema *schema = &store->catalog.schema;
    gk_nearest nearest = {.wanted = label};
    for (size_t i = 0; i < schema->key_space_count; i++)
        gk_nearest_offer(&nearest, schema->key_spaces[i].name);
    return gk_fail(error, GK_NOT_FOUND, "%s has no key space or label %s%s%s", store->path,
                   gk_quote_name(label).text, nearest.best ? "; the nearest is " : "",
                   nearest.best ? gk_quote_name(nearest.best).text : "");
}

gk_status gk_reader_find_text(gk_reader *reader, const char *label, const char *const *key,
                              size_t key_count, gk_id *vertex, gk_error *error) {
    const gk_catalog *catalog = &reader->store->catalog;
    const gk_key_space *space = gk_schema_key_space(&catalog->schema, label);
    if (!space && gk_catalog_find(catalog, GK_LABELS, label) == GK_NO_NAME)
        return fail_no_label(reader->store, label, error);
    gk_status status = space ? find_in(reader, space, key, key_count, vertex, error)
                             : find_labelled(reader, label, key, key_count, vertex, error);
    if (status != GK_NOT_FOUND) return status;
    gk_buf shown = {0};
    for (size_t i = 0; i < key_count; i++)
        gk_buf_format(&shown, " %s", gk_quote_name(key[i]).text);
    gk_error_set(error, status, "%s has no %s with the key%s", reader->store->path, label,
                 gk_buf_text(&shown));
    gk_buf_release(&shown);
    return status;
}
