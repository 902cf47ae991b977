/* Exports a store as GraphML, with labels and edge types in attributes as APOC has them. A first
 * pass collects the <key> elements, which must come before the graph. */
#include "output/common/xml_escape.h"
#include "output/export/formats.h"
#include "output/export/lines.h"
#include "output/export/losses.h"
#include "value/print.h"

/* The numbers of the <key> elements that are no properties. Those of the properties follow. */
enum { LABELS, HIDDEN_KEY, EDGE_TYPE, OWN_KEYS };

typedef struct {
    gk_exporter *exporter;
    gk_text_sink sink;
    gk_losses losses;
    gk_buf scratch;
    gk_string_set keys; /* each is 'n' or 'e', the type's digit, and the name */
    bool has_hidden_keys;
    bool has_edge_ids; /* edges have a property "id", which an id attribute would hide */
} writer;

static const char *const type_names[] = {
    [GK_STRING] = "string", [GK_INT] = "long", [GK_FLOAT] = "double", [GK_BOOL] = "boolean"};

static gk_type type_for(gk_type_code code) {
    return code <= GK_BOOL ? (gk_type)code : GK_STRING;
}

/* Returns the entry that stands for a property in the writer's `keys`. */
static gk_bytes key_name(gk_buf *scratch, bool edge, gk_type type, const char *name) {
    scratch->size = 0;
    gk_buf_add(scratch, (char[]){edge ? 'e' : 'n', (char)('0' + type)}, 2);
    gk_buf_add_text(scratch, name);
    return gk_buf_bytes(scratch);
}

/* Only a string can have a reason. What GraphML makes of other values follows from their types. */
static gk_verdict judge(gk_export_worker *worker, const gk_value *value, bool of_edge) {
    (void)worker;
    (void)of_edge;
    bool lacks = value->type == GK_STRING && gk_xml_lacks_character(gk_value_text(value));
    return (gk_verdict){.reason = lacks ? "XML lacks one of its characters" : NULL};
}

static void check_name(writer *w, const gk_shape *shape, const char *name) {
    if (gk_xml_lacks_character(gk_bytes_of(name)))
        gk_losses_add(&w->losses, shape, name,
                      "XML lacks a character of this name, which is written as \\uXXXX");
}

static void analyze_vertices(writer *w, const gk_shape *shape) {
    for (size_t i = 0; i < gk_shape_label_count(shape); i++) {
        const char *label = gk_shape_label(shape, i);
        check_name(w, shape, label);
        if (strchr(label, ':'))
            gk_losses_add(&w->losses, shape, label,
                          "this label has a colon, which also parts labels");
    }
    if (!gk_hides_key(shape->spaces[0])) return;
    w->has_hidden_keys = true;
    if (shape->spaces[0]->key_count == 1 && shape->key.reason)
        gk_losses_add(&w->losses, shape, NULL,
                      "XML lacks a character of the key, which is written as \\uXXXX");
}

static void analyze(void *context, const gk_shape *shape) {
    writer *w = context;
    for (size_t i = 0; i < shape->property_count; i++) {
        const gk_shape_cell *property = &shape->cells[i];
        gk_type type = type_for(property->code);
        gk_bytes key = key_name(&w->scratch, shape->type, type, property->name);
        w->exporter->arena.failed |=
            w->scratch.failed || gk_string_set_add(&w->keys, key) == GK_NO_NAME;
        w->has_edge_ids |= shape->type && strcmp(property->name, "id") == 0;
        check_name(w, shape, property->name);
        if (type != property->code)
            gk_losses_add(&w->losses, shape, property->name,
                          "GraphML has no %s, so it is written as text",
                          gk_type_code_name(property->code));
        if (property->verdict.reason)
            gk_losses_add(&w->losses, shape, property->name, "%s, so it is written as JSON",
                          property->verdict.reason);
    }
    if (shape->type)
        check_name(w, shape, shape->owner);
    else
        analyze_vertices(w, shape);
}

static void add_key(writer *w, size_t number, bool edge, gk_type type, const char *name) {
    gk_buf *out = &w->sink.text;
    gk_buf_format(out, "<key id=\"d%zu\" for=\"%s\" attr.name=\"", number, edge ? "edge" : "node");
    gk_xml_escape(out, gk_bytes_of(name));
    gk_buf_format(out, "\" attr.type=\"%s\"/>\n", type_names[type]);
}

static bool is_property(writer *w, bool edge, const char *name) {
    for (gk_type type = GK_STRING; type <= GK_BOOL; type++)
        if (gk_string_set_find(&w->keys, key_name(&w->scratch, edge, type, name)) != GK_NO_NAME)
            return true;
    return false;
}

/* Declares a key that is no property. Its name gets underscores in front until no property has
 * it. */
static void add_own_key(writer *w, size_t number, const char *name) {
    bool edge = number == EDGE_TYPE;
    while (name && is_property(w, edge, name))
        name = gk_arena_format(&w->exporter->arena, "_%s", name);
    if (name) add_key(w, number, edge, GK_STRING, name);
}

static gk_status add_head(writer *w) {
    gk_buf_add_text(&w->sink.text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                   "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    add_own_key(w, LABELS, "labels");
    if (w->has_hidden_keys) add_own_key(w, HIDDEN_KEY, "key");
    add_own_key(w, EDGE_TYPE, "label");
    for (size_t i = 0; i < gk_string_set_count(&w->keys); i++) {
        const char *key = gk_string_set_text(&w->keys, i);
        add_key(w, OWN_KEYS + i, key[0] == 'e', (gk_type)(key[1] - '0'), key + 2);
    }
    gk_buf_add_text(&w->sink.text, "<graph id=\"G\" edgedefault=\"directed\">\n");
    w->exporter->arena.failed |= w->scratch.failed;
    return gk_export_check(w->exporter);
}

static void open_data(gk_buf *text, size_t key) {
    gk_buf_add_text(text, "<data key=\"d");
    gk_print_unsigned(text, key);
    gk_buf_add_text(text, "\">");
}

static void open_vertex(const gk_shape *shape, gk_template *line) {
    gk_buf *text = &line->text;
    size_t labels = gk_shape_label_count(shape);
    gk_buf_add_text(text, "<node id=\"n");
    gk_template_add_id(line, 0);
    gk_buf_add_text(text, "\">");
    if (labels) open_data(text, LABELS);
    for (size_t i = 0; i < labels; i++) {
        gk_buf_add_byte(text, ':');
        gk_xml_escape(text, gk_bytes_of(gk_shape_label(shape, i)));
    }
    if (labels) gk_buf_add_text(text, "</data>");
    if (!gk_hides_key(shape->spaces[0])) return;
    open_data(text, HIDDEN_KEY);
    gk_template_add_key(line, NULL, gk_xml_escape);
    gk_buf_add_text(text, "</data>");
}

static void open_edge(const writer *w, const gk_shape *shape, gk_template *line) {
    gk_buf *text = &line->text;
    gk_buf_add_text(text, "<edge");
    if (!w->has_edge_ids) {
        gk_buf_add_text(text, " id=\"e");
        gk_template_add_id(line, 0);
        gk_buf_add_byte(text, '"');
    }
    gk_buf_add_text(text, " source=\"n");
    gk_template_add_end(line, 0);
    gk_buf_add_text(text, "\" target=\"n");
    gk_template_add_end(line, 1);
    gk_buf_add_text(text, "\">");
    open_data(text, EDGE_TYPE);
    gk_xml_escape(text, gk_bytes_of(shape->owner));
    gk_buf_add_text(text, "</data>");
}

static bool compile(const void *context, const gk_shape *shape, gk_template *line) {
    const writer *w = context;
    if (shape->type)
        open_edge(w, shape, line);
    else
        open_vertex(shape, line);
    for (size_t i = 0; i < shape->property_count; i++) {
        const gk_shape_cell *property = &shape->cells[i];
        uint32_t key =
            gk_string_set_find(&w->keys, key_name(&line->scratch, shape->type,
                                                  type_for(property->code), property->name));
        if (key == GK_NO_NAME) return false;
        open_data(&line->text, OWN_KEYS + key);
        gk_template_add_value(line, property, property->verdict.reason ? gk_spell_json : NULL,
                              gk_xml_escape);
        gk_buf_add_text(&line->text, "</data>");
    }
    gk_buf_add_text(&line->text, shape->type ? "</edge>\n" : "</node>\n");
    return true;
}

gk_status gk_export_graphml(gk_exporter *exporter) {
    writer w = {exporter, .losses.exporter = exporter};
    gk_survey survey;
    gk_line_pass pass = {.survey = &survey, .compile = compile, .context = &w};
    gk_status status =
        gk_text_sink_open(&w.sink, exporter->store, exporter->options, exporter->error);
    if (!status) status = gk_survey_shapes(exporter, &survey, judge, analyze, &w);
    if (!status) status = gk_losses_report(&w.losses, "GraphML");
    if (!status) status = add_head(&w);
    if (!status) status = gk_export_lines_to(exporter, &pass, false, &w.sink);
    if (!status) status = gk_export_lines_to(exporter, &pass, true, &w.sink);
    gk_buf_add_text(&w.sink.text, "</graph>\n</graphml>\n");
    if (!status) status = gk_text_sink_finish(&w.sink, exporter->error);
    gk_text_sink_release(&w.sink);
    gk_losses_release(&w.losses);
    gk_buf_release(&w.scratch);
    gk_string_set_release(&w.keys);
    return status;
}
