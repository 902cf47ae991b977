/* Exports a store as JSON lines, in the shape that APOC uses. */
#include "output/export/formats.h"
#include "output/json/element.h"

typedef struct {
    gk_text_sink sink;
    gk_error *error;
} writer;

static gk_status write_element(void *context, const gk_element *element) {
    writer *w = context;
    gk_json_writer json = {.out = &w->sink.text};
    gk_json_begin_object(&json);
    if (element->is_edge) {
        gk_json_add_edge_head(&json, GK_SHAPE_APOC, &element->edge);
        gk_json_add_properties(&json, element->properties, element->property_count);
    } else {
        gk_json_add_vertex(&json, GK_SHAPE_APOC, &element->vertex);
    }
    gk_json_end_object(&json);
    gk_json_end_line(&json);
    return gk_text_sink_flush_if_full(&w->sink, w->error);
}

gk_status gk_export_jsonl(gk_exporter *exporter) {
    writer w = {.error = exporter->error};
    gk_status status = gk_text_sink_open(&w.sink, exporter->store, exporter->options, w.error);
    if (!status) status = gk_export_visit(exporter, write_element, &w);
    if (!status) status = gk_text_sink_finish(&w.sink, w.error);
    gk_text_sink_release(&w.sink);
    return status;
}
