/* JSON lines in the shape that APOC uses. */
#include "output/export/exporter.h"
#include "output/json/element.h"
#include "value/print.h"

static void add_properties(gk_buf *out, const gk_property *properties, size_t count) {
    gk_buf_add_text(out, GK_APOC_PROPERTIES "{");
    for (size_t i = 0; i < count; i++) {
        if (i) gk_buf_add_byte(out, ',');
        gk_print_json_string(out, gk_bytes_of(properties[i].name));
        gk_buf_add_byte(out, ':');
        gk_print_json(out, &properties[i].value);
    }
    gk_buf_add_text(out, "}}\n");
}

static void add_vertex(gk_buf *out, const gk_vertex *vertex) {
    gk_apoc_start_vertex(out, vertex->id);
    gk_buf_add_byte(out, '[');
    for (size_t i = 0; i < vertex->label_count; i++) {
        if (i) gk_buf_add_byte(out, ',');
        gk_print_json_string(out, gk_bytes_of(vertex->labels[i]));
    }
    gk_buf_add_byte(out, ']');
    if (!gk_hides_key(vertex->key_space)) return;
    gk_value key = gk_export_key(vertex);
    gk_apoc_add_key(out, vertex->key_space, &key);
}

typedef struct {
    gk_output output;
    gk_error *error;
} writer;

static gk_status write_element(void *context, const gk_element *element) {
    writer *w = context;
    if (element->is_edge)
        gk_apoc_start_edge(&w->output.text, &element->edge);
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
