#include "output/export/exporter.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "output/json/element.h"
#include "value/json_writer.h"
#include "value/print.h"

typedef struct {
    uint64_t count;
    gk_id first;
    bool of_edges;
} loss_count;

gk_status gk_export_poll(const gk_exporter *exporter) {
    const gk_export_options *options = exporter->options;
    if (!options->keep_going || options->keep_going(options->context)) return GK_OK;
    return gk_fail(exporter->error, GK_CANCELLED, "the export was cancelled");
}

static gk_status poll_at(const gk_exporter *exporter, gk_id id) {
    enum { POLL_INTERVAL = 256 };
    return id % POLL_INTERVAL ? GK_OK : gk_export_poll(exporter);
}

gk_status gk_export_visit(gk_exporter *exporter, gk_status (*visit)(void *, const gk_element *),
                          void *context) {
    gk_error *error = exporter->error;
    gk_element element = {0};
    gk_status status = GK_OK;
    for (gk_id id = 0; id < exporter->schema->vertices; id++) {
        if ((status = gk_reader_vertex(exporter->reader, id, &element.vertex, error)))
            return status;
        element.owner = element.vertex.key_space->name;
        element.properties = element.vertex.properties;
        element.property_count = element.vertex.property_count;
        if ((status = visit(context, &element)) || (status = poll_at(exporter, id))) return status;
    }
    element.is_edge = true;
    status = gk_walk_start_all(exporter->walk, error);
    while (!status && !(status = gk_walk_next(exporter->walk, &element.edge, error))) {
        element.owner = element.edge.type->name;
        status = gk_reader_edge_properties(exporter->reader, element.edge.id, &element.properties,
                                           &element.property_count, error);
        if (!status) status = visit(context, &element);
        if (!status) status = poll_at(exporter, element.edge.id);
    }
    return status == GK_DONE ? gk_export_check(exporter) : status;
}

void gk_export_note_loss(gk_exporter *exporter, const gk_element *element, const char *property,
                         const char *format, ...) {
    char what[200];
    char text[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    snprintf(text, sizeof text, "%s%s%s %s: %s", property ? gk_quote_name(property).text : "",
             property ? " of " : "", element->is_edge ? "the edges" : "the vertices",
             gk_quote_name(element->owner).text, what);
    uint32_t number = gk_string_set_add(&exporter->losses, gk_bytes_of(text));
    if (number == GK_LENGTH(loss_count, &exporter->loss_counts))
        gk_buf_add(&exporter->loss_counts,
                   &(loss_count){0, element->is_edge ? element->edge.id : element->vertex.id,
                                 element->is_edge},
                   sizeof(loss_count));
    if (number < GK_LENGTH(loss_count, &exporter->loss_counts))
        GK_ITEMS(loss_count, &exporter->loss_counts)[number].count++;
    else
        exporter->loss_counts.failed = true;
}

gk_status gk_export_report_losses(gk_exporter *exporter, const char *target) {
    const gk_export_options *options = exporter->options;
    size_t count = GK_LENGTH(loss_count, &exporter->loss_counts);
    for (size_t i = 0; options->warn && i < count; i++) {
        const loss_count *loss = &GK_ITEMS(loss_count, &exporter->loss_counts)[i];
        char text[700];
        snprintf(text, sizeof text, "%s (%" PRIu64 " in all, first on %s %" PRIu64 ")",
                 gk_string_set_text(&exporter->losses, i), loss->count,
                 loss->of_edges ? "edge" : "vertex", loss->first);
        options->warn(options->context, text);
    }
    if (count == 0 || (options->warn && !options->strict)) return GK_OK;
    return gk_fail(exporter->error, GK_BAD_DATA,
                   "%s cannot hold all of the store as it is, so nothing was written%s%s", target,
                   options->warn ? "; leave out options.strict, or use jsonl" : ": ",
                   options->warn ? "" : gk_string_set_text(&exporter->losses, 0));
}

gk_status gk_export_check(const gk_exporter *exporter) {
    bool failed = exporter->arena.failed || exporter->text.failed || exporter->loss_counts.failed;
    return failed ? gk_fail_memory(exporter->error, NULL) : GK_OK;
}

void gk_export_as_text(gk_buf *out, const gk_value *value, bool escaped) {
    (value->type == GK_LIST || escaped ? gk_print_json : gk_print_scalar)(out, value);
}

void gk_export_key_text(gk_buf *out, const gk_vertex *vertex) {
    gk_value key = gk_vertex_key_value(vertex);
    gk_export_as_text(out, &key, false);
}
