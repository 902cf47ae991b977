/* Exports a store as GraphML, with labels and edge types in attributes as APOC has them. A first
 * pass collects the <key> elements, which must come before the graph. */
#include <inttypes.h>

#include "output/export/formats.h"
#include "output/json/element.h"
#include "value/print.h"

/* The numbers of the <key> elements that are no properties. Those of the properties follow. */
enum { LABELS, HIDDEN_KEY, EDGE_TYPE, OWN_KEYS };

typedef struct {
    gk_exporter *exporter;
    gk_text_sink sink;
    gk_string_set keys; /* each is 'n' or 'e', the type's digit, and the name */
    bool has_hidden_keys;
    bool has_edge_ids; /* edges have a property "id", which an id attribute would hide */
} writer;

static const char *const type_names[] = {
    [GK_STRING] = "string", [GK_INT] = "long", [GK_FLOAT] = "double", [GK_BOOL] = "boolean"};

static gk_type type_for(const gk_value *value) {
    return value->type <= GK_BOOL ? value->type : GK_STRING;
}

/* Returns the size of the character at `at` if XML has no way to write it, and otherwise 0. */
static size_t forbidden_size(const uint8_t *at, const uint8_t *end) {
    if (*at < ' ') return *at != '\t' && *at != '\n' && *at != '\r';
    return *at == 0xEF && end - at > 2 && at[1] == 0xBF && at[2] >= 0xBE ? 3 : 0;
}

static bool is_forbidden(gk_bytes text) {
    for (size_t i = 0; i < text.size; i++)
        if (forbidden_size(text.data + i, text.data + text.size)) return true;
    return false;
}

static bool needs_escapes(const gk_value *value) {
    return value->type == GK_STRING && is_forbidden(gk_value_text(value));
}

static void add_escaped(gk_buf *out, gk_bytes text) {
    for (const uint8_t *at = text.data, *end = at + text.size; at < end; at++) {
        size_t forbidden = forbidden_size(at, end);
        if (forbidden)
            gk_buf_format(out, "\\u%04x", forbidden == 1 ? *at : 0xFFFE + (at[2] & 1));
        else if (*at < ' ' || *at == '"' || *at == 0x7F)
            gk_buf_format(out, "&#%d;", *at);
        else if (*at == '<' || *at == '>' || *at == '&')
            gk_buf_add_text(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
        else
            gk_buf_add_byte(out, *at);
        at += forbidden == 3 ? 2 : 0;
    }
}

static gk_bytes key_name(writer *w, bool edge, gk_type type, const char *name) {
    gk_buf *text = &w->exporter->text;
    text->size = 0;
    gk_buf_add(text, (char[]){edge ? 'e' : 'n', (char)('0' + type)}, 2);
    gk_buf_add_text(text, name);
    return gk_buf_bytes(text);
}

static void check_name(writer *w, const gk_element *element, const char *name) {
    if (is_forbidden(gk_bytes_of(name)))
        gk_export_note_loss(w->exporter, element, name,
                            "XML lacks a character of this name, which is written as \\uXXXX");
}

static void analyze_vertex(writer *w, const gk_element *element) {
    const gk_vertex *vertex = &element->vertex;
    for (size_t i = 0; i < vertex->label_count; i++) {
        check_name(w, element, vertex->labels[i]);
        if (strchr(vertex->labels[i], ':'))
            gk_export_note_loss(w->exporter, element, vertex->labels[i],
                                "this label has a colon, which also parts labels");
    }
    if (!gk_hides_key(vertex->key_space)) return;
    w->has_hidden_keys = true;
    if (vertex->key_space->key_count == 1 && needs_escapes(vertex->key))
        gk_export_note_loss(w->exporter, element, NULL,
                            "XML lacks a character of the key, which is written as \\uXXXX");
}

static gk_status analyze(void *context, const gk_element *element) {
    writer *w = context;
    for (const gk_property *property = element->properties;
         property < element->properties + element->property_count; property++) {
        w->exporter->arena.failed |=
            gk_string_set_add(&w->keys, key_name(w, element->is_edge, type_for(&property->value),
                                                 property->name)) == GK_NO_NAME;
        w->has_edge_ids |= element->is_edge && strcmp(property->name, "id") == 0;
        check_name(w, element, property->name);
        if (type_for(&property->value) != property->value.type)
            gk_export_note_loss(w->exporter, element, property->name,
                                "GraphML has no %s, so it is written as text",
                                gk_type_code_name(gk_type_code_of(&property->value)));
        if (needs_escapes(&property->value))
            gk_export_note_loss(w->exporter, element, property->name,
                                "XML lacks one of its characters, so it is written as JSON");
    }
    if (element->is_edge)
        check_name(w, element, element->owner);
    else
        analyze_vertex(w, element);
    return gk_export_check(w->exporter);
}

static void add_key(writer *w, size_t number, bool edge, gk_type type, const char *name) {
    gk_buf *out = &w->sink.text;
    gk_buf_format(out, "<key id=\"d%zu\" for=\"%s\" attr.name=\"", number, edge ? "edge" : "node");
    add_escaped(out, gk_bytes_of(name));
    gk_buf_format(out, "\" attr.type=\"%s\"/>\n", type_names[type]);
}

static bool is_property(writer *w, bool edge, const char *name) {
    for (gk_type type = GK_STRING; type <= GK_BOOL; type++)
        if (gk_string_set_find(&w->keys, key_name(w, edge, type, name)) != GK_NO_NAME) return true;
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

static void add_head(writer *w) {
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
}

/* Adds a <data> element with the exporter's scratch text, and empties that. */
static void add_data(writer *w, size_t key) {
    gk_buf *out = &w->sink.text;
    gk_buf_add_text(out, "<data key=\"d");
    gk_print_unsigned(out, key);
    gk_buf_add_text(out, "\">");
    add_escaped(out, gk_buf_bytes(&w->exporter->text));
    gk_buf_add_text(out, "</data>");
    w->exporter->text.size = 0;
}

static void open_vertex(writer *w, const gk_vertex *vertex) {
    gk_buf *text = &w->exporter->text;
    gk_buf_format(&w->sink.text, "<node id=\"n%" PRIu64 "\">", vertex->id);
    for (size_t i = 0; i < vertex->label_count; i++)
        gk_buf_format(text, ":%s", vertex->labels[i]);
    if (vertex->label_count) add_data(w, LABELS);
    if (!gk_hides_key(vertex->key_space)) return;
    gk_export_key_text(text, vertex);
    add_data(w, HIDDEN_KEY);
}

static void open_edge(writer *w, const gk_edge *edge) {
    gk_buf *out = &w->sink.text;
    gk_buf_add_text(out, "<edge");
    if (!w->has_edge_ids) gk_buf_format(out, " id=\"e%" PRIu64 "\"", edge->id);
    gk_buf_format(out, " source=\"n%" PRIu64 "\" target=\"n%" PRIu64 "\">", edge->from, edge->to);
    gk_buf_add_text(&w->exporter->text, edge->type->name);
    add_data(w, EDGE_TYPE);
}

static gk_status write_element(void *context, const gk_element *element) {
    writer *w = context;
    gk_buf *text = &w->exporter->text;
    text->size = 0;
    if (element->is_edge)
        open_edge(w, &element->edge);
    else
        open_vertex(w, &element->vertex);
    for (const gk_property *property = element->properties;
         property < element->properties + element->property_count; property++) {
        size_t key = gk_string_set_find(
            &w->keys, key_name(w, element->is_edge, type_for(&property->value), property->name));
        text->size = 0;
        gk_export_as_text(text, &property->value, needs_escapes(&property->value));
        add_data(w, OWN_KEYS + key);
    }
    gk_buf_add_text(&w->sink.text, element->is_edge ? "</edge>\n" : "</node>\n");
    gk_status status = gk_export_check(w->exporter);
    return status ? status : gk_text_sink_flush_if_full(&w->sink, w->exporter->error);
}

gk_status gk_export_graphml(gk_exporter *exporter) {
    writer w = {.exporter = exporter};
    gk_string_set_init(&w.keys, NULL);
    gk_status status =
        gk_text_sink_open(&w.sink, exporter->store, exporter->options, exporter->error);
    if (!status) status = gk_export_visit(exporter, analyze, &w);
    if (!status) status = gk_export_report_losses(exporter, "GraphML");
    if (!status) add_head(&w);
    if (!status) status = gk_export_visit(exporter, write_element, &w);
    gk_buf_add_text(&w.sink.text, "</graph>\n</graphml>\n");
    if (!status) status = gk_text_sink_finish(&w.sink, exporter->error);
    gk_text_sink_release(&w.sink);
    gk_string_set_release(&w.keys);
    return status;
}
