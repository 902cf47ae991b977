/* Exports a store as Amazon Neptune's Gremlin CSV. */
#include "base/text.h"
#include "output/export/csv_folder.h"
#include "output/export/formats.h"
#include "output/json/element.h"
#include "value/json_writer.h"
#include "value/print.h"

static const char *const type_names[] = {
    [GK_STRING] = "String", [GK_INT] = "Long",  [GK_FLOAT] = "Double",
    [GK_BOOL] = "Bool",     [GK_DATE] = "Date", [GK_DATETIME] = "Datetime"};

static const char *unsupported_scalar(const gk_value *value) {
    const gk_datetime *time = &value->as.datetime;
    if (value->type > GK_DATETIME) return "Neptune has no such type";
    if (value->type == GK_DATETIME && (time->nanos || time->offset || time->zone))
        return "Neptune's CSV has only whole seconds in UTC";
    return gk_value_has_byte(value, 0) ? "CSV has no way to write one of its characters" : NULL;
}

static bool survives_splitting(const gk_value *item) {
    if (item->type != GK_STRING) return true;
    gk_bytes text = gk_value_text(item);
    return text.size && gk_text_trim(text).size == text.size && text.data[text.size - 1] != '\\';
}

static bool has_repeats(gk_csv_tables *tables, const gk_value *list) {
    gk_buf *text = tables->state;
    gk_string_set seen;
    gk_string_set_init(&seen, NULL);
    for (size_t i = 0; i < list->as.list.count; i++) {
        text->size = 0;
        gk_print_scalar(text, &list->as.list.items[i]);
        tables->exporter->arena.failed |=
            text->failed || gk_string_set_add(&seen, gk_buf_bytes(text)) == GK_NO_NAME;
    }
    bool repeats = gk_string_set_count(&seen) < list->as.list.count;
    gk_string_set_release(&seen);
    return repeats;
}

static const char *unsupported(gk_csv_tables *tables, const gk_value *value, bool of_edge) {
    if (value->type != GK_LIST) return unsupported_scalar(value);
    if (of_edge) return "Neptune has no lists on edges";
    if (value->as.list.count == 0) return "Neptune has no empty lists";
    for (const gk_value *item = value->as.list.items;
         item < value->as.list.items + value->as.list.count; item++) {
        if (unsupported_scalar(item)) return unsupported_scalar(item);
        if (!survives_splitting(item))
            return "an item is empty, has spaces around it or ends in a backslash";
    }
    return value->as.list.count > 1 && has_repeats(tables, value) ? "Neptune's sets have no repeats"
                                                                  : NULL;
}

static void analyze(gk_csv_tables *tables, const gk_element *element) {
    const gk_vertex *vertex = &element->vertex;
    if (element->is_edge) return;
    if (vertex->label_count == 0)
        gk_export_note_loss(tables->exporter, element, NULL,
                            "Neptune gives the label vertex to those without one");
    for (size_t i = 0; i < vertex->label_count; i++)
        if (strstr(vertex->labels[i], "::") || strpbrk(vertex->labels[i], ";\\"))
            gk_export_note_loss(tables->exporter, element, vertex->labels[i],
                                "Neptune may take this label for several");
    if (gk_hides_key(vertex->key_space) && gk_value_has_byte(vertex->key, 0))
        gk_export_note_loss(tables->exporter, element, NULL,
                            "the key is no property and has a NUL, so its id holds it as JSON");
}

static void start_header(gk_csv_tables *tables, const gk_csv_table *table, gk_buf *out) {
    (void)tables;
    gk_buf_add_text(out, table->of_edges ? "~id,~from,~to,~label" : "~id,~label");
}

static void add_escaping(gk_buf *out, gk_bytes text, uint8_t special) {
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == special) gk_buf_add_byte(out, '\\');
        gk_buf_add_byte(out, text.data[i]);
    }
}

static void format_column(gk_csv_tables *tables, const gk_csv_table *table, size_t number,
                          gk_buf *text) {
    const gk_csv_column *column = &GK_ITEMS(gk_csv_column, &table->columns)[number];
    (void)tables;
    add_escaping(text, gk_bytes_of(column->header_name), ':');
    gk_buf_format(text, ":%s%s", type_names[gk_type_code_item(column->code)],
                  column->code & GK_LIST ? "[]" : "");
}

/* Adds a vertex's id. Neptune has one id space, so in a store with several key spaces the key gets
 * its key space's name in front. */
static gk_status add_id(gk_csv_tables *tables, gk_id id, gk_buf *out) {
    gk_exporter *exporter = tables->exporter;
    gk_buf *text = &exporter->text;
    gk_vertex vertex;
    gk_status status = gk_reader_key(exporter->end_reader, id, &vertex, exporter->error);
    if (status) return status;
    const gk_key_space *space = vertex.key_space;
    if (strchr(space->name, ':'))
        gk_buf_format(text, ":%td:", space - exporter->schema->key_spaces);
    else if (exporter->schema->key_space_count > 1)
        gk_buf_format(text, "%s:", space->name);
    if (space->key_count == 0)
        gk_print_unsigned(text, id - space->first);
    else if (space->key_count == 1 && gk_csv_tables_keys_have_nul(tables, space))
        gk_print_json(text, vertex.key);
    else
        gk_export_key_text(text, &vertex);
    gk_csv_tables_quote_scratch(tables, out);
    gk_buf_add_byte(out, ',');
    return GK_OK;
}

static gk_status start_edge(gk_csv_tables *tables, const gk_edge *edge, gk_buf *out) {
    gk_buf_add_byte(out, 'e');
    gk_print_unsigned(out, edge->id);
    gk_buf_add_byte(out, ',');
    gk_status status = add_id(tables, edge->from, out);
    if (!status) status = add_id(tables, edge->to, out);
    gk_csv_quote(out, gk_bytes_of(edge->type->name));
    return status;
}

static gk_status start_vertex(gk_csv_tables *tables, const gk_vertex *vertex, gk_buf *out) {
    gk_buf *text = &tables->exporter->text;
    gk_status status = add_id(tables, vertex->id, out);
    for (size_t i = 0; i < vertex->label_count; i++) {
        if (i) gk_buf_add_byte(text, ';');
        add_escaping(text, gk_bytes_of(vertex->labels[i]), ';');
    }
    if (vertex->label_count) gk_csv_tables_quote_scratch(tables, out);
    return status;
}

static void format_value(gk_csv_tables *tables, const gk_value *value, gk_buf *text) {
    (void)tables;
    if (value->type != GK_LIST) gk_print_scalar(text, value);
    for (size_t i = 0; value->type == GK_LIST && i < value->as.list.count; i++) {
        const gk_value *item = &value->as.list.items[i];
        if (i) gk_buf_add_byte(text, ';');
        if (item->type == GK_STRING)
            add_escaping(text, gk_value_text(item), ';');
        else
            gk_print_scalar(text, item);
    }
}

gk_status gk_export_neptune(gk_exporter *exporter) {
    static const gk_csv_format format = {
        .target = "Neptune",
        .file_prefixes = {"vertices", "edges"},
        .forbidden = " ,\\~()",
        .unsupported = unsupported,
        .analyze = analyze,
        .start_header = start_header,
        .start_vertex = start_vertex,
        .start_edge = start_edge,
        .format_column = format_column,
        .format_value = format_value,
    };
    gk_buf scratch = {0};
    gk_status status = gk_export_csv_folder(exporter, &format, &scratch);
    gk_buf_release(&scratch);
    return status;
}
