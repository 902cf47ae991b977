/* Writes what diff --json prints, which docs/snapshots.md describes. */
#include "output/json/element.h"
#include "output/json/object_stream.h"

static const char *const kind_names[GK_CHANGE_KINDS] = {
    [GK_ADDED] = "added", [GK_REMOVED] = "removed", [GK_CHANGED] = "changed"};

static void write_counts(gk_json_writer *json, const uint64_t *counts) {
    gk_json_begin_object(json);
    for (size_t kind = 0; kind < GK_CHANGE_KINDS; kind++)
        gk_json_add_count(json, kind_names[kind], counts[kind]);
    gk_json_end_object(json);
}

/* Adds the totals of the vertices or the edges, and those of each key space or type that differs.
 */
static void add_counts(gk_json_writer *json, const gk_diff *diff, bool of_edges) {
    size_t count;
    const gk_change_count *all = gk_diff_counts(diff, &count);
    uint64_t totals[GK_CHANGE_KINDS] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t kind = 0; all[i].of_edges == of_edges && kind < GK_CHANGE_KINDS; kind++)
            totals[kind] += all[i].counts[kind];
    gk_json_write_key(json, of_edges ? "edges" : "vertices");
    write_counts(json, totals);
    gk_json_add_object(json, of_edges ? "edge_types" : "key_spaces");
    for (size_t i = 0; i < count; i++) {
        const uint64_t *counts = all[i].counts;
        bool differs = counts[GK_ADDED] || counts[GK_REMOVED] || counts[GK_CHANGED];
        if (all[i].of_edges != of_edges || !differs) continue;
        gk_json_write_name(json, gk_bytes_of(all[i].name));
        write_counts(json, counts);
    }
    gk_json_end_object(json);
}

/* Adds an edge's end. A vertex without a key is written whole, as only its content identifies it.
 */
static void add_end(gk_json_writer *json, const char *key, const gk_vertex *vertex) {
    gk_json_add_object(json, key);
    if (vertex->key_space->key_count)
        gk_json_add_vertex_identity(json, vertex);
    else
        gk_json_add_vertex(json, vertex);
    gk_json_end_object(json);
}

static const char *type_of(const gk_value *value) {
    return gk_type_name(value->type, value->type == GK_LIST ? value->as.list.item_type : GK_NULL);
}

static void add_differences(gk_json_writer *json, const gk_change *change) {
    if (!change->edge_type) {
        gk_json_add_texts(json, "labels_added", change->labels[GK_ADDED],
                          change->label_counts[GK_ADDED]);
        gk_json_add_texts(json, "labels_removed", change->labels[GK_REMOVED],
                          change->label_counts[GK_REMOVED]);
    }
    gk_json_add_object(json, "differences");
    for (size_t i = 0; i < change->change_count; i++) {
        const gk_property_change *property = &change->changes[i];
        gk_json_write_name(json, gk_bytes_of(property->name));
        gk_json_begin_object(json);
        gk_json_add_value(json, "old", &property->before);
        gk_json_add_value(json, "new", &property->after);
        gk_json_add_text(json, "old_type", type_of(&property->before));
        gk_json_add_text(json, "new_type", type_of(&property->after));
        gk_json_end_object(json);
    }
    gk_json_end_object(json);
}

static void write_change(gk_json_writer *json, const gk_change *change) {
    gk_json_break_line(json);
    gk_json_begin_object(json);
    gk_json_add_text(json, "change", kind_names[change->kind]);
    gk_json_add_text(json, "element", change->edge_type ? "edge" : "vertex");
    if (change->edge_type) {
        gk_json_add_text(json, "type", change->edge_type);
        add_end(json, "from", &change->vertices[0]);
        add_end(json, "to", &change->vertices[1]);
        gk_json_add_properties(json, change->properties, change->property_count);
    } else {
        gk_vertex vertex = change->vertices[0];
        vertex.properties = change->properties;
        vertex.property_count = change->property_count;
        gk_json_add_vertex(json, &vertex);
    }
    if (change->kind == GK_CHANGED) add_differences(json, change);
    gk_json_end_object(json);
}

gk_status gk_diff_write_json(gk_diff *diff, uint64_t limit, const gk_json_output *output,
                             gk_error *error) {
    gk_json_stream stream;
    gk_json_writer *json = &stream.json;
    gk_change change;
    gk_status status = gk_json_stream_open(&stream, output, error);
    if (status) return status;
    add_counts(json, diff, false);
    add_counts(json, diff, true);
    gk_json_add_array(json, "changes");
    for (; !status && limit && !(status = gk_diff_next(diff, &change, error)); limit--) {
        write_change(json, &change);
        status = gk_text_sink_flush_if_full(&stream.sink, error);
    }
    if (status == GK_DONE) status = GK_OK;
    if (!status) gk_json_end_array(json);
    return gk_json_stream_close(&stream, status, error);
}
