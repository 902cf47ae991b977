/* Exports a store as Amazon Neptune's Gremlin CSV. */
#include "base/text.h"
#include "output/export/csv_folder.h"
#include "output/export/formats.h"
#include "value/print.h"

static const char *const type_names[] = {
    [GK_STRING] = "String", [GK_INT] = "Long",  [GK_FLOAT] = "Double",
    [GK_BOOL] = "Bool",     [GK_DATE] = "Date", [GK_DATETIME] = "Datetime"};

static bool has_nul(const gk_value *value) {
    return value->type == GK_STRING && value->as.string.size &&
           memchr(value->as.string.data, 0, value->as.string.size);
}

static const char *unsupported_scalar(const gk_value *value) {
    const gk_datetime *time = &value->as.datetime;
    if (value->type > GK_DATETIME) return "Neptune has no such type";
    if (value->type == GK_DATETIME && (time->nanos || time->offset || time->zone))
        return "Neptune's CSV has only whole seconds in UTC";
    return has_nul(value) ? "CSV has no way to write one of its characters" : NULL;
}

static bool survives_splitting(const gk_value *item) {
    if (item->type != GK_STRING) return true;
    gk_bytes text = gk_value_text(item);
    return text.size && gk_text_trim(text).size == text.size && text.data[text.size - 1] != '\\';
}

static bool has_repeats(gk_buf *text, const gk_value *list) {
    gk_string_set seen;
    gk_string_set_init(&seen, text->budget);
    for (size_t i = 0; i < list->as.list.count; i++) {
        text->size = 0;
        gk_print_scalar(text, &list->as.list.items[i]);
        text->failed |= gk_string_set_add(&seen, gk_buf_bytes(text)) == GK_NO_NAME;
    }
    bool repeats = gk_string_set_count(&seen) < list->as.list.count;
    gk_string_set_release(&seen);
    return repeats;
}

static const char *unsupported_list(gk_buf *scratch, const gk_value *value, bool of_edge) {
    if (of_edge) return "Neptune has no lists on edges";
    if (value->as.list.count == 0) return "Neptune has no empty lists";
    for (const gk_value *item = value->as.list.items;
         item < value->as.list.items + value->as.list.count; item++) {
        if (unsupported_scalar(item)) return unsupported_scalar(item);
        if (!survives_splitting(item))
            return "an item is empty, has spaces around it or ends in a backslash";
    }
    return value->as.list.count > 1 && has_repeats(scratch, value)
               ? "Neptune's sets have no repeats"
               : NULL;
}

static gk_verdict judge(gk_export_worker *worker, const gk_value *value, bool of_edge) {
    if (value->type == GK_LIST)
        return (gk_verdict){.reason = unsupported_list(&worker->scratch, value, of_edge)};
    const char *reason = unsupported_scalar(value);
    return (gk_verdict){reason, reason && has_nul(value) ? GK_HAS_NUL : 0};
}

static void analyze(gk_csv_tables *tables, const gk_shape *shape) {
    if (shape->type) return;
    if (gk_shape_label_count(shape) == 0)
        gk_losses_add(&tables->losses, shape, NULL,
                      "Neptune gives the label vertex to those without one");
    for (size_t i = 0; i < gk_shape_label_count(shape); i++) {
        const char *label = gk_shape_label(shape, i);
        if (strstr(label, "::") || strpbrk(label, ";\\"))
            gk_losses_add(&tables->losses, shape, label, "Neptune may take this label for several");
    }
    if (gk_hides_key(shape->spaces[0]) && shape->key.traits & GK_HAS_NUL)
        gk_losses_add(&tables->losses, shape, NULL,
                      "the key is no property and has a NUL, so its id holds it as JSON");
}

static void start_header(const gk_csv_tables *tables, const gk_csv_table *table, gk_buf *out) {
    (void)tables;
    gk_buf_add_text(out, table->of_edges ? "~id,~from,~to,~label" : "~id,~label");
}

static void add_escaping(gk_buf *out, gk_bytes text, uint8_t special) {
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == special) gk_buf_add_byte(out, '\\');
        gk_buf_add_byte(out, text.data[i]);
    }
}

static void format_column(const gk_csv_tables *tables, const gk_csv_table *table, size_t number,
                          gk_buf *text) {
    const gk_csv_column *column = &GK_ITEMS(gk_csv_column, &table->columns)[number];
    (void)tables;
    add_escaping(text, gk_bytes_of(column->header_name), ':');
    gk_buf_format(text, ":%s%s", type_names[gk_type_code_item(column->code)],
                  column->code & GK_LIST ? "[]" : "");
}

/* Adds a vertex's id. Neptune has one id space, so in a store with several key spaces the key gets
 * its key space's name in front. */
static void add_id(const gk_csv_tables *tables, const gk_key_space *space, gk_template *line) {
    const gk_schema *schema = tables->exporter->schema;
    bool as_json = space->key_count == 1 && gk_csv_tables_keys_have_nul(tables, space);
    gk_buf_add_byte(&line->text, '"');
    if (strchr(space->name, ':')) {
        gk_buf_format(&line->text, ":%td:", space - schema->key_spaces);
    } else if (schema->key_space_count > 1) {
        gk_csv_escape(&line->text, gk_bytes_of(space->name));
        gk_buf_add_byte(&line->text, ':');
    }
    if (space->key_count == 0)
        gk_template_add_id(line, space->first);
    else
        gk_template_add_key(line, as_json ? gk_spell_json : NULL, gk_csv_escape);
    gk_buf_add_text(&line->text, "\",");
}

static void start_edge(gk_template *line) {
    gk_buf_add_byte(&line->text, 'e');
    gk_template_add_id(line, 0);
    gk_buf_add_byte(&line->text, ',');
}

static void start_vertex(const gk_csv_tables *tables, const gk_shape *shape, gk_template *line) {
    size_t labels = gk_shape_label_count(shape);
    add_id(tables, shape->spaces[0], line);
    for (size_t i = 0; i < labels; i++) {
        if (i) gk_buf_add_byte(&line->scratch, ';');
        add_escaping(&line->scratch, gk_bytes_of(gk_shape_label(shape, i)), ';');
    }
    if (labels) gk_csv_quote(&line->text, gk_buf_bytes(&line->scratch));
}

static void spell(const void *tables, gk_buf *text, const gk_value *value) {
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
        .naming = {{"vertices", "edges"}, ".csv", NULL},
        .forbidden = " ,\\~()",
        .judge = judge,
        .analyze = analyze,
        .start_header = start_header,
        .format_column = format_column,
        .add_id = add_id,
        .start_vertex = start_vertex,
        .start_edge = start_edge,
        .spelling = spell,
    };
    return gk_export_csv_folder(exporter, &format, NULL);
}
