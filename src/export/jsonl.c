/* JSON lines in the shape that APOC uses. */
#include "export/output.h"
#include "value/print.h"

static void add_properties(gk_buf *out, const gk_property *properties, size_t count) {
    gk_buf_add_text(out, ",\"properties\":{");
    for (size_t i = 0; i < count; i++) {
        if (i) gk_buf_add_byte(out, ',');
        gk_print_json_string(out, gk_bytes_of(properties[i].name));
        gk_buf_add_byte(out, ':');
        gk_print_json(out, &properties[i].value);
    }
    gk_buf_add_text(out, "}}\n");
}

static void add_id(gk_buf *out, const char *before, gk_id id) {
    gk_buf_add_text(out, before);
    gk_buf_add_text(out, "\"id\":\"");
    gk_print_unsigned(out, id);
    gk_buf_add_byte(out, '"');
}

static gk_status write_vertex(gk_output *output, gk_reader *reader, gk_id id, gk_error *error) {
    gk_buf *out = &output->text;
    gk_vertex vertex;
    gk_status status = gk_reader_vertex(reader, id, &vertex, error);
    if (status) return status;
    add_id(out, "{\"type\":\"node\",", id);
    gk_buf_add_text(out, ",\"labels\":[");
    for (size_t i = 0; i < vertex.label_count; i++) {
        if (i) gk_buf_add_byte(out, ',');
        gk_print_json_string(out, gk_bytes_of(vertex.labels[i]));
    }
    gk_buf_add_byte(out, ']');
    add_properties(out, vertex.properties, vertex.property_count);
    return gk_output_step(output, error);
}

static gk_status write_edge(gk_output *output, gk_reader *reader, const gk_edge *edge,
                            gk_error *error) {
    gk_buf *out = &output->text;
    const gk_property *properties;
    size_t count;
    gk_status status = gk_reader_edge_properties(reader, edge->id, &properties, &count, error);
    if (status) return status;
    add_id(out, "{\"type\":\"relationship\",", edge->id);
    gk_buf_add_text(out, ",\"label\":");
    gk_print_json_string(out, gk_bytes_of(edge->type->name));
    add_id(out, ",\"start\":{", edge->from);
    add_id(out, "},\"end\":{", edge->to);
    gk_buf_add_byte(out, '}');
    add_properties(out, properties, count);
    return gk_output_step(output, error);
}

gk_status gk_export(gk_store *store, const gk_export_options *options, gk_error *error) {
    gk_output output;
    gk_reader *reader = NULL;
    gk_walk *walk = NULL;
    gk_edge edge;
    gk_status status = gk_output_open(&output, store, options, options->path, error);
    if (!status) status = gk_reader_open(store, &reader, error);
    if (!status) status = gk_walk_open(store, &walk, error);
    for (gk_id id = 0; !status && id < gk_store_schema(store)->vertices; id++)
        status = write_vertex(&output, reader, id, error);
    if (!status) status = gk_walk_start_all(walk, error);
    while (!status && !(status = gk_walk_next(walk, &edge, error)))
        status = write_edge(&output, reader, &edge, error);
    if (status == GK_DONE) status = gk_output_finish(&output, error);
    gk_walk_close(walk);
    gk_reader_close(reader);
    gk_output_release(&output);
    return status;
}
