/* Writes a store's schema as JSON, from its catalog and its statistics. docs/format.md lists the
 * members. The connections are left to connections.h.
 *
 * Sorting the counters by key puts those of each key space and edge type side by side. Labels are
 * counted by key space but listed by label, so their counters are copied and sorted again. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/string_set.h"
#include "store/catalog/statistics.h"
#include "store/format.h"
#include "value/json_writer.h"

typedef struct {
    const gk_u64_map_entry *entries;
    size_t count;
} counters;

typedef struct {
    gk_json_writer json;
    const gk_catalog *catalog;
    counters all;
} schema_writer;

/* How many vertices of one key space have one label. */
typedef struct {
    size_t label;
    size_t space;
    bool shared; /* the key space gives the label to all its vertices */
    uint64_t count;
} label_count;

/* Returns one of the three numbers in a counter's key, of which 0 is the highest. */
static size_t key_part(gk_u64_map_entry entry, unsigned part) {
    return entry.key >> (32 - 16 * part) & 0xFFFF;
}

static size_t lower_bound(counters all, uint64_t key) {
    size_t low = 0;
    for (size_t high = all.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (all.entries[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Returns the counters whose keys differ from `key` only in so many low bits, which it has clear.
 */
static counters counters_from(counters all, uint64_t key, unsigned bits) {
    size_t first = lower_bound(all, key);
    size_t count = lower_bound(all, key + ((uint64_t)1 << bits)) - first;
    return (counters){count ? &all.entries[first] : NULL, count};
}

/* Returns the counters of one kind for one key space or edge type. */
static counters counters_of(const schema_writer *w, gk_count_kind kind, uint64_t owner) {
    return counters_from(w->all, gk_count_key(kind, owner, 0, 0), 32);
}

static uint64_t count_edges(const schema_writer *w, size_t type) {
    counters connections = counters_of(w, GK_COUNT_CONNECTION, type);
    uint64_t count = 0;
    for (size_t i = 0; i < connections.count; i++)
        count += connections.entries[i].value;
    return count;
}

/* Begins the object that a label, an edge type, a key space or a property has under its name. */
static void begin_named(schema_writer *w, const char *name) {
    gk_json_write_name(&w->json, gk_bytes_of(name));
    gk_json_begin_object(&w->json);
}

static void add_properties(schema_writer *w, gk_count_kind kind, size_t owner) {
    bool of_vertices = kind == GK_COUNT_VERTEX_CELL;
    const gk_dictionary *names =
        &w->catalog->dictionaries[of_vertices ? GK_VERTEX_PROPERTIES : GK_EDGE_PROPERTIES];
    counters cells = counters_of(w, kind, owner);
    size_t open = SIZE_MAX; /* the property whose types are being listed */
    gk_json_add_object(&w->json, "properties");
    for (size_t i = 0; i < cells.count; i++) {
        size_t name = key_part(cells.entries[i], 1);
        gk_type_code code = (gk_type_code)key_part(cells.entries[i], 2);
        if (of_vertices && code == GK_LABEL) continue;
        if (name != open && open != SIZE_MAX) gk_json_end_object(&w->json);
        if (name != open) begin_named(w, names->names[name]);
        open = name;
        gk_json_add_count(&w->json, gk_type_code_name(code), cells.entries[i].value);
    }
    if (open != SIZE_MAX) gk_json_end_object(&w->json);
    gk_json_end_object(&w->json);
}

static int compare_label_counts(const void *left, const void *right) {
    const label_count *a = left;
    const label_count *b = right;
    return a->label != b->label ? gk_compare_numbers(a->label, b->label)
                                : gk_compare_numbers(a->space, b->space);
}

/* Fills `list` with one count for each label and key space that has it, in that order. */
static void list_label_counts(const schema_writer *w, gk_buf *list) {
    for (size_t number = 0; number < w->catalog->schema.key_space_count; number++) {
        const gk_key_space *space = &w->catalog->spaces[number];
        counters cells = counters_of(w, GK_COUNT_VERTEX_CELL, number);
        for (size_t i = 0; i < space->label_count; i++) {
            label_count made = {gk_catalog_find(w->catalog, GK_LABELS, space->labels[i]), number,
                                true, space->count};
            gk_buf_add(list, &made, sizeof made);
        }
        for (size_t i = 0; i < cells.count; i++) {
            gk_u64_map_entry cell = cells.entries[i];
            label_count made = {key_part(cell, 1), number, false, cell.value};
            if (key_part(cell, 2) == GK_LABEL) gk_buf_add(list, &made, sizeof made);
        }
    }
    label_count *all = GK_ITEMS(label_count, list);
    size_t kept = 0;
    if (list->size) qsort(all, GK_LENGTH(label_count, list), sizeof *all, compare_label_counts);
    for (size_t i = 0; i < GK_LENGTH(label_count, list); i++) {
        if (kept && compare_label_counts(&all[kept - 1], &all[i]) == 0) {
            all[kept - 1].count += all[i].count;
            all[kept - 1].shared |= all[i].shared;
        } else {
            all[kept++] = all[i];
        }
    }
    list->size = kept * sizeof *all;
}

/* Adds the key spaces that share a label, or those in which only some vertices were given it. */
static void add_label_spaces(schema_writer *w, const label_count *counts, size_t first, size_t end,
                             bool shared) {
    for (size_t i = first; i < end; i++) {
        if (counts[i].shared != shared) continue;
        gk_json_write_name(&w->json, gk_bytes_of(w->catalog->spaces[counts[i].space].name));
        gk_json_write_count(&w->json, counts[i].count);
    }
}

static void add_labels(schema_writer *w) {
    const gk_schema *schema = &w->catalog->schema;
    gk_buf list = {0};
    list_label_counts(w, &list);
    const label_count *counts = GK_ITEMS(label_count, &list);
    gk_json_add_object(&w->json, "labels");
    for (size_t label = 0, end = 0; label < schema->label_count; label++) {
        size_t first = end;
        uint64_t total = 0;
        for (; end < GK_LENGTH(label_count, &list) && counts[end].label == label; end++)
            total += counts[end].count;
        begin_named(w, schema->labels[label].name);
        gk_json_add_count(&w->json, "count", total);
        gk_json_add_object(&w->json, "key_spaces");
        add_label_spaces(w, counts, first, end, true);
        add_label_spaces(w, counts, first, end, false);
        gk_json_end_object(&w->json);
        gk_json_end_object(&w->json);
    }
    gk_json_end_object(&w->json);
    w->json.out->failed |= list.failed;
    gk_buf_release(&list);
}

static void add_edge_types(schema_writer *w) {
    gk_json_add_object(&w->json, "edge_types");
    for (size_t i = 0; i < w->catalog->schema.edge_type_count; i++) {
        const gk_edge_type *type = &w->catalog->edge_types[i];
        begin_named(w, type->name);
        gk_json_add_count(&w->json, "count", count_edges(w, i));
        gk_json_add_bool(&w->json, "unique", type->unique);
        gk_json_add_texts(&w->json, "identity", type->identity, type->identity_count);
        add_properties(w, GK_COUNT_EDGE_CELL, i);
        gk_json_end_object(&w->json);
    }
    gk_json_end_object(&w->json);
}

static void add_key(gk_json_writer *json, const gk_key_space *space) {
    gk_json_add_array(json, "key");
    for (size_t i = 0; i < space->key_count; i++) {
        gk_json_begin_object(json);
        gk_json_add_text(json, "name", space->key[i].name);
        gk_json_add_text(json, "type", gk_type_code_name((gk_type_code)space->key[i].type));
        gk_json_end_object(json);
    }
    gk_json_end_array(json);
}

static void add_key_spaces(schema_writer *w) {
    gk_json_add_object(&w->json, "key_spaces");
    for (size_t i = 0; i < w->catalog->schema.key_space_count; i++) {
        const gk_key_space *space = &w->catalog->spaces[i];
        begin_named(w, space->name);
        gk_json_add_count(&w->json, "count", space->count);
        gk_json_add_count(&w->json, "first", space->first);
        add_key(&w->json, space);
        gk_json_add_bool(&w->json, "partial_key", space->partial_key);
        gk_json_add_bool(&w->json, "hidden_key", space->hidden_key);
        gk_json_add_texts(&w->json, "labels", space->labels, space->label_count);
        add_properties(w, GK_COUNT_VERTEX_CELL, i);
        gk_json_end_object(&w->json);
    }
    gk_json_end_object(&w->json);
}

static void add_indexes(gk_json_writer *json, const gk_schema *schema) {
    gk_json_add_array(json, "indexes");
    for (size_t i = 0; i < schema->index_count; i++) {
        const gk_index *index = &schema->indexes[i];
        gk_json_begin_object(json);
        gk_json_add_text(json, "key_space", index->key_space);
        gk_json_add_texts(json, "properties", index->properties, index->property_count);
        gk_json_add_count(json, "count", index->count);
        gk_json_end_object(json);
    }
    gk_json_end_array(json);
}

static void add_constraints(gk_json_writer *json, const gk_schema *schema) {
    gk_json_add_array(json, "constraints");
    for (size_t i = 0; i < schema->constraint_count; i++) {
        const gk_constraint *constraint = &schema->constraints[i];
        gk_json_begin_object(json);
        gk_json_add_text(json, "label", constraint->label);
        gk_json_add_texts(json, "unique", constraint->properties, constraint->property_count);
        gk_json_add_bool(json, "covers_key_space", constraint->covers_key_space);
        gk_json_end_object(json);
    }
    gk_json_end_array(json);
}

static bool has_values(const schema_writer *w, const gk_kept_type *kept) {
    const gk_catalog *catalog = w->catalog;
    const gk_key_space *space = gk_schema_key_space(&catalog->schema, kept->owner);
    uint64_t owner = kept->of_edges ? gk_catalog_find(catalog, GK_EDGE_TYPES, kept->owner)
                     : space        ? (uint64_t)(space - catalog->spaces)
                                    : GK_NO_NAME;
    uint64_t name = gk_catalog_find(
        catalog, kept->of_edges ? GK_EDGE_PROPERTIES : GK_VERTEX_PROPERTIES, kept->name);
    if (owner == GK_NO_NAME || name == GK_NO_NAME) return false;
    uint64_t key =
        gk_count_key(kept->of_edges ? GK_COUNT_EDGE_CELL : GK_COUNT_VERTEX_CELL, owner, name, 0);
    /* A label may have the same number as the property. */
    return counters_from(w->all, key, 16).count > counters_from(w->all, key + GK_LABEL, 0).count;
}

static void add_empty_properties(schema_writer *w) {
    size_t count = 0;
    for (size_t i = 0; i < w->catalog->kept_type_count; i++) {
        const gk_kept_type *kept = &w->catalog->kept_types[i];
        if (has_values(w, kept)) continue;
        if (count++ == 0) gk_json_add_array(&w->json, "empty_properties");
        gk_json_begin_object(&w->json);
        gk_json_add_text(&w->json, kept->of_edges ? "edge_type" : "key_space", kept->owner);
        gk_json_add_text(&w->json, "name", kept->name);
        gk_json_add_text(&w->json, "type", gk_type_code_name(kept->code));
        gk_json_end_object(&w->json);
    }
    if (count) gk_json_end_array(&w->json);
}

static void write_schema(schema_writer *w, const char *digest) {
    const gk_schema *schema = &w->catalog->schema;
    const gk_dictionary *vertex = &w->catalog->dictionaries[GK_VERTEX_PROPERTIES];
    const gk_dictionary *edge = &w->catalog->dictionaries[GK_EDGE_PROPERTIES];
    uint64_t edges = 0;
    for (size_t i = 0; i < schema->edge_type_count; i++)
        edges += count_edges(w, i);
    gk_json_begin_object(&w->json);
    gk_json_add_count(&w->json, "format", schema->format ? schema->format : GK_FORMAT);
    gk_json_add_text(&w->json, "digest", digest);
    gk_json_add_count(&w->json, "vertices", schema->vertices);
    gk_json_add_count(&w->json, "edges", edges);
    add_labels(w);
    add_edge_types(w);
    add_key_spaces(w);
    add_indexes(&w->json, schema);
    if (schema->constraint_count) add_constraints(&w->json, schema);
    add_empty_properties(w);
    gk_json_add_texts(&w->json, "vertex_properties", vertex->names, vertex->count);
    gk_json_add_texts(&w->json, "edge_properties", edge->names, edge->count);
    gk_json_end_object(&w->json);
}

char *gk_statistics_json(gk_statistics *statistics) {
    if (statistics->counters.failed) return NULL;
    gk_buf out = {0};
    schema_writer w = {{&out, .ascii = true}, .catalog = statistics->catalog};
    char digest[33];
    snprintf(digest, sizeof digest, "%016" PRIx64 "%016" PRIx64, statistics->sum[1],
             statistics->sum[0]);
    w.all.entries = statistics->sorted = gk_u64_map_sort(&statistics->counters);
    w.all.count = gk_u64_map_size(&statistics->counters);
    write_schema(&w, digest);
    const char *text = gk_buf_text(&out);
    char *copy = out.failed ? NULL : strdup(text);
    gk_buf_release(&out);
    return copy;
}

gk_connection_counts gk_statistics_connections(const gk_statistics *statistics) {
    counters all = {statistics->sorted, gk_u64_map_size(&statistics->counters)};
    counters own = counters_from(all, gk_count_key(GK_COUNT_CONNECTION, 0, 0, 0), 48);
    return (gk_connection_counts){own.entries, own.count};
}
