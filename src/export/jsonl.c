/* JSON lines in the shape that APOC uses. */
#include "export/exporter.h"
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

static void add_vertex(gk_buf *out, const gk_vertex *vertex) {
    add_id(out, "{\"type\":\"node\",", vertex->id);
    gk_buf_add_text(out, ",\"labels\":[");
    for (size_t i = 0; i < vertex->label_count; i++) {
        if (i) gk_buf_add_byte(out, ',');
        gk_print_json_string(out, gk_bytes_of(vertex->labels[i]));
    }
    gk_buf_add_byte(out, ']');
}

static void add_edge(gk_buf *out, const gk_edge *edge) {
    add_id(out, "{\"type\":\"relationship\",", edge->id);
    gk_buf_add_text(out, ",\"label\":");
    gk_print_json_string(out, gk_bytes_of(edge->type->name));
    add_id(out, ",\"start\":{", edge->from);
    add_id(out, "},\"end\":{", edge->to);
    gk_buf_add_byte(out, '}');
}

typedef struct {
    gk_output output;
    gk_error *error;
} writer;

static gk_status write_element(void *context, const gk_element *element) {
    writer *w = context;
    if (element->is_edge)
        add_edge(&w->output.text, &element->edge);
    else
        add_vertex(&w->output.text, &element->vertex);
    add_properties(&w->output.text, element->properties, element->property_count);
    return gk_output_step(&w->output, w->error);
}

gk_status gk_export_jsonl(gk_exporter *exporter) {
    writer w = {.error = exporter->error};
    gk_status status = gk_output_open(&w.output, exporter->store, exporter->options,
                                      exporter->options->path, w.error);
    if (!status) status = gk_export_visit(exporter, write_element, &w);
    if (!status) status = gk_output_finish(&w.output, w.error);
    gk_output_release(&w.output);
    return status;
}
