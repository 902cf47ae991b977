/* Exports a store as JSON lines, in the shape that APOC uses (output/json/element.h). */
#include "output/export/formats.h"
#include "output/export/lines.h"
#include "value/json_writer.h"

static void add_name(gk_buf *text, const char *name, bool is_first) {
    if (!is_first) gk_buf_add_byte(text, ',');
    gk_print_json_string(text, gk_bytes_of(name));
}

static void open_vertex(const gk_shape *shape, gk_template *line) {
    const gk_key_space *space = shape->spaces[0];
    gk_buf *text = &line->text;
    gk_buf_add_text(text, "{\"type\":\"node\",\"id\":\"");
    gk_template_add_id(line, 0);
    gk_buf_add_text(text, "\",\"labels\":[");
    for (size_t i = 0; i < gk_shape_label_count(shape); i++)
        add_name(text, gk_shape_label(shape, i), i == 0);
    gk_buf_add_byte(text, ']');
    if (!gk_hides_key(space)) return;
    gk_buf_add_text(text, ",\"key_space\":");
    add_name(text, space->name, true);
    gk_buf_add_text(text, space->key_count == 1 ? ",\"key\":[" : ",\"key\":");
    gk_template_add_key(line, gk_spell_json, NULL);
    if (space->key_count == 1) gk_buf_add_byte(text, ']');
}

static void open_edge(const gk_shape *shape, gk_template *line) {
    gk_buf *text = &line->text;
    gk_buf_add_text(text, "{\"type\":\"relationship\",\"id\":\"");
    gk_template_add_id(line, 0);
    gk_buf_add_text(text, "\",\"label\":");
    add_name(text, shape->owner, true);
    gk_buf_add_text(text, ",\"start\":{\"id\":\"");
    gk_template_add_end(line, 0);
    gk_buf_add_text(text, "\"},\"end\":{\"id\":\"");
    gk_template_add_end(line, 1);
    gk_buf_add_text(text, "\"}");
}

/* Ints, dates and strings are JSON in their usual spelling, which has quicker printers. */
static void add_value(gk_template *line, const gk_shape_cell *property) {
    gk_type_code code = property->code;
    bool is_usual = code == GK_INT || code == GK_DATE || code == GK_STRING;
    if (code == GK_DATE) gk_buf_add_byte(&line->text, '"');
    gk_template_add_value(line, property, is_usual ? NULL : gk_spell_json,
                          code == GK_STRING ? gk_print_json_string : NULL);
    if (code == GK_DATE) gk_buf_add_byte(&line->text, '"');
}

static bool compile(const void *context, const gk_shape *shape, gk_template *line) {
    (void)context;
    (shape->type ? open_edge : open_vertex)(shape, line);
    gk_buf_add_text(&line->text, ",\"properties\":{");
    for (size_t i = 0; i < shape->property_count; i++) {
        add_name(&line->text, shape->cells[i].name, i == 0);
        gk_buf_add_byte(&line->text, ':');
        add_value(line, &shape->cells[i]);
    }
    gk_buf_add_text(&line->text, "}}\n");
    return true;
}

gk_status gk_export_jsonl(gk_exporter *exporter) {
    gk_line_pass pass = {.compile = compile};
    gk_text_sink sink;
    gk_status status =
        gk_text_sink_open(&sink, exporter->store, exporter->options, exporter->error);
    if (!status) status = gk_export_lines_to(exporter, &pass, false, &sink);
    if (!status) status = gk_export_lines_to(exporter, &pass, true, &sink);
    if (!status) status = gk_text_sink_finish(&sink, exporter->error);
    gk_text_sink_release(&sink);
    return status;
}
