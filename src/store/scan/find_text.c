/* A vertex by a label and a key as a person types them. */
#include "base/string_set.h"
#include "base/text.h"
#include "store/store.h"
#include "value/parse.h"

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
