/* Writes the tables into a draft of the folder, and publishes that. */
#include "base/text.h"
#include "output/export/csv_tables.h"
#include "output/export/stamp.h"

enum { MOST_OPEN = 200 };

void gk_tables_quote(gk_tables *tables, gk_buf *out) {
    gk_csv_quote(out, gk_buf_bytes(&tables->exporter->text));
    tables->exporter->text.size = 0;
}

static void add_value(gk_tables *tables, const gk_value *value, bool of_edge, gk_buf *out) {
    gk_buf *text = &tables->exporter->text;
    if (gk_type_code_is_word(gk_type_code_of(value))) {
        gk_export_as_text(out, value, false);
        return;
    }
    if (tables->format->misfit(tables, value, of_edge))
        gk_export_as_text(text, value, gk_value_has_byte(value, 0));
    else
        tables->format->spell_value(tables, value, text);
    gk_tables_quote(tables, out);
}

static gk_status write_row(void *context, const gk_element *element) {
    gk_tables *tables = context;
    gk_csv_table *table = gk_tables_find(tables, element, false);
    if (!table) return gk_fail_memory(tables->exporter->error, NULL);
    if (!table->sink) return GK_OK;
    gk_buf *out = &table->sink->text;
    size_t start = out->size;
    size_t width = gk_string_set_count(&table->properties);
    const gk_value **cells = gk_buf_array(&tables->cells, width + 1, sizeof(void *));
    if (!cells) return gk_fail_memory(tables->exporter->error, NULL);
    memset(cells, 0, width * sizeof(void *));
    for (const gk_property *own = element->properties;
         own < element->properties + element->property_count; own++)
        cells[gk_string_set_find(&table->properties, gk_bytes_of(own->name))] = &own->value;
    tables->exporter->text.size = 0;
    gk_status status = element->is_edge
                           ? tables->format->start_edge(tables, &element->edge, out)
                           : tables->format->start_vertex(tables, &element->vertex, out);
    for (size_t i = 0; i < width; i++) {
        gk_buf_add_byte(out, ',');
        if (cells[i]) add_value(tables, cells[i], element->is_edge, out);
    }
    gk_buf_add_byte(out, '\n');
    tables->longest_row = gk_max(tables->longest_row, out->size - start);
    if (!status) status = gk_export_check(tables->exporter);
    return status ? status : gk_text_sink_flush_if_full(table->sink, tables->exporter->error);
}

static void add_header(gk_tables *tables, const gk_csv_table *table) {
    gk_buf *out = &table->sink->text;
    gk_buf *text = &tables->exporter->text;
    text->size = 0;
    tables->format->start_header(tables, table, out);
    for (size_t i = 0; i < gk_string_set_count(&table->properties); i++) {
        tables->format->spell_column(tables, table, i, text);
        gk_buf_add_byte(out, ',');
        (strpbrk(gk_buf_text(text), ",\"") ? gk_csv_quote : gk_buf_add_bytes)(out,
                                                                              gk_buf_bytes(text));
        text->size = 0;
    }
    gk_buf_add_byte(out, '\n');
}

static gk_status write_some(gk_tables *tables, gk_atomic_folder *folder, gk_text_sink *sinks,
                            size_t first, size_t end) {
    gk_exporter *exporter = tables->exporter;
    gk_status status = GK_OK;
    size_t opened = first;
    for (; !status && opened < end; opened++) {
        gk_csv_table *table = gk_tables_at(tables, opened);
        table->sink = &sinks[opened - first];
        status = gk_text_sink_open_in(table->sink, exporter->store, folder, table->file,
                                      exporter->error);
        if (!status) add_header(tables, table);
    }
    if (!status) status = gk_export_visit(exporter, write_row, tables);
    for (size_t i = first; !status && i < end; i++)
        status = gk_text_sink_flush(&sinks[i - first], exporter->error);
    for (size_t i = first; i < opened; i++) {
        if (!status) gk_stamp_add(&sinks[i - first].file);
        if (!status) status = gk_text_sink_finish(&sinks[i - first], exporter->error);
        gk_text_sink_release(&sinks[i - first]);
        gk_tables_at(tables, i)->sink = NULL;
    }
    return status;
}

static gk_status write_summary(gk_tables *tables, gk_atomic_folder *folder) {
    gk_exporter *exporter = tables->exporter;
    gk_text_sink summary;
    gk_status status = gk_text_sink_open_in(&summary, exporter->store, folder,
                                            tables->format->summary_name, exporter->error);
    if (!status) tables->format->summarize(tables, &summary.text);
    if (!status) status = gk_text_sink_finish(&summary, exporter->error);
    gk_text_sink_release(&summary);
    return status;
}

static gk_status write_all(gk_tables *tables, gk_atomic_folder *folder) {
    size_t count = gk_tables_count(tables);
    gk_text_sink *sinks = gk_arena_alloc(&tables->exporter->arena, MOST_OPEN, sizeof *sinks);
    gk_status status = gk_export_check(tables->exporter);
    for (size_t first = 0; !status && first < count; first += MOST_OPEN)
        status = write_some(tables, folder, sinks, first, gk_min(first + MOST_OPEN, count));
    return status || !tables->format->summary_name ? status : write_summary(tables, folder);
}

/* A file that only looks like part of an export stays, but never without a word. A format without
 * a summary loads all that the folder holds, so there a strict export fails. */
static gk_status is_stale(const void *context, const char *path, bool *stale, gk_error *error) {
    const gk_tables *tables = context;
    const gk_export_options *options = tables->exporter->options;
    gk_bytes name = gk_bytes_of(basename(path));
    bool alike = gk_bytes_start_with(name, gk_bytes_of(tables->format->file_words[0])) ||
                 gk_bytes_start_with(name, gk_bytes_of(tables->format->file_words[1]));
    *stale = alike && gk_stamp_is_valid(path);
    if (*stale || !(alike || gk_bytes_start_with(name, gk_bytes_of(GK_TEMPORARY_PREFIX))))
        return GK_OK;
    const char *text = gk_arena_format(&tables->exporter->arena,
                                       "%s is in the folder, but is not part of this export; move "
                                       "it away before you load the folder",
                                       gk_quote(name).text);
    if (!text) return gk_fail_memory(error, NULL);
    if (!tables->format->summary_name && (options->strict || !options->warn))
        return gk_fail(error, GK_EXISTS, "nothing was written, since %s", text);
    if (options->warn) options->warn(options->context, text);
    return GK_OK;
}

static bool keep_waiting(const void *tables, double seconds) {
    (void)seconds;
    return !gk_export_poll(((const gk_tables *)tables)->exporter);
}

/* The marker is a CSV file whose quote never closes, so that a loader fails on it. */
static gk_status write_folder(gk_tables *tables) {
    const gk_export_options *options = tables->exporter->options;
    const char *summary_name = tables->format->summary_name;
    gk_error *error = tables->exporter->error;
    gk_atomic_folder folder;
    gk_atomic_folder_init(
        &folder, &(gk_folder_options){
                     .path = options->path,
                     .replace = options->force,
                     .marker_name = "export-incomplete.csv",
                     .marker_text =
                         "\"This export is incomplete. Run graphkiln export again with --force.\n",
                     .is_stale = is_stale,
                     .keep_waiting = keep_waiting,
                     .context = tables,
                 });
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < gk_tables_count(tables); i++)
        status = gk_atomic_folder_add(&folder, gk_tables_at(tables, i)->file, error);
    if (!status && summary_name) status = gk_atomic_folder_add(&folder, summary_name, error);
    if (!status) status = gk_atomic_folder_open(&folder, error);
    if (!status) status = write_all(tables, &folder);
    if (!status) status = gk_export_poll(tables->exporter);
    if (!status) status = gk_atomic_folder_publish(&folder, error);
    gk_atomic_folder_release(&folder);
    return status;
}

gk_status gk_export_tables(gk_exporter *exporter, const gk_table_format *format, void *state) {
    if (!exporter->options->path)
        return gk_fail(exporter->error, GK_INVALID,
                       "an export for %s is several files, and needs a folder", format->target);
    gk_tables tables = {exporter, format, state,
                        .odd_keys =
                            gk_arena_alloc(&exporter->arena, exporter->schema->key_space_count, 1)};
    gk_string_set_init(&tables.kinds, NULL);
    gk_string_set_init(&tables.files, NULL);
    gk_status status = gk_export_check(exporter);
    if (!status) status = gk_export_visit(exporter, gk_tables_survey, &tables);
    if (!status) status = gk_export_report_losses(exporter, format->target);
    if (!status) status = write_folder(&tables);
    for (size_t i = 0; i < gk_tables_count(&tables); i++) {
        gk_string_set_release(&gk_tables_at(&tables, i)->properties);
        gk_string_set_release(&gk_tables_at(&tables, i)->titles);
        gk_buf_release(&gk_tables_at(&tables, i)->columns);
    }
    gk_buf_release(&tables.all);
    gk_string_set_release(&tables.kinds);
    gk_buf_release(&tables.firsts);
    gk_string_set_release(&tables.files);
    gk_buf_release(&tables.cells);
    return status;
}
