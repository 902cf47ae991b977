#include "output/export/csv_folder.h"

#include "base/text.h"
#include "output/export/stamp.h"

enum { MAX_OPEN_FILES = 200 };

static void add_value(gk_csv_tables *tables, const gk_value *value, bool of_edge, gk_buf *out) {
    gk_buf *text = &tables->exporter->text;
    if (gk_type_code_is_word(gk_type_code_of(value))) {
        gk_export_as_text(out, value, false);
        return;
    }
    if (tables->format->unsupported(tables, value, of_edge))
        gk_export_as_text(text, value, gk_value_has_byte(value, 0));
    else
        tables->format->format_value(tables, value, text);
    gk_csv_tables_quote_scratch(tables, out);
}

static gk_status write_row(void *context, const gk_element *element) {
    gk_csv_tables *tables = context;
    gk_csv_table *table = gk_csv_tables_find(tables, element, false);
    if (!table) return gk_fail_memory(tables->exporter->error, NULL);
    if (!table->sink) return GK_OK;
    gk_buf *out = &table->sink->text;
    size_t start = out->size;
    size_t width = gk_string_set_count(&table->properties);
    const gk_value **cells = gk_buf_array(&tables->cells, width + 1, sizeof(void *));
    if (!cells) return gk_fail_memory(tables->exporter->error, NULL);
    memset(cells, 0, width * sizeof(void *));
    for (const gk_property *property = element->properties;
         property < element->properties + element->property_count; property++)
        cells[gk_string_set_find(&table->properties, gk_bytes_of(property->name))] =
            &property->value;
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

static void add_header(gk_csv_tables *tables, const gk_csv_table *table) {
    gk_buf *out = &table->sink->text;
    gk_buf *text = &tables->exporter->text;
    text->size = 0;
    tables->format->start_header(tables, table, out);
    for (size_t i = 0; i < gk_string_set_count(&table->properties); i++) {
        tables->format->format_column(tables, table, i, text);
        gk_buf_add_byte(out, ',');
        (strpbrk(gk_buf_text(text), ",\"") ? gk_csv_quote : gk_buf_add_bytes)(out,
                                                                              gk_buf_bytes(text));
        text->size = 0;
    }
    gk_buf_add_byte(out, '\n');
}

static gk_status write_batch(gk_csv_tables *tables, gk_atomic_folder *folder, gk_text_sink *sinks,
                             size_t first, size_t end) {
    gk_exporter *exporter = tables->exporter;
    gk_status status = GK_OK;
    size_t opened = first;
    for (; !status && opened < end; opened++) {
        gk_csv_table *table = gk_csv_tables_at(tables, opened);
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
        gk_csv_tables_at(tables, i)->sink = NULL;
    }
    return status;
}

static gk_status write_summary(gk_csv_tables *tables, gk_atomic_folder *folder) {
    gk_exporter *exporter = tables->exporter;
    gk_text_sink summary;
    gk_status status = gk_text_sink_open_in(&summary, exporter->store, folder,
                                            tables->format->summary_name, exporter->error);
    if (!status) tables->format->summarize(tables, &summary.text);
    if (!status) status = gk_text_sink_finish(&summary, exporter->error);
    gk_text_sink_release(&summary);
    return status;
}

static gk_status write_all(gk_csv_tables *tables, gk_atomic_folder *folder) {
    size_t count = gk_csv_tables_count(tables);
    gk_text_sink *sinks = gk_arena_alloc(&tables->exporter->arena, MAX_OPEN_FILES, sizeof *sinks);
    gk_status status = gk_export_check(tables->exporter);
    for (size_t first = 0; !status && first < count; first += MAX_OPEN_FILES)
        status = write_batch(tables, folder, sinks, first, gk_min(first + MAX_OPEN_FILES, count));
    return status || !tables->format->summary_name ? status : write_summary(tables, folder);
}

/* Decides whether a file in the folder is left from an earlier export, and is to be removed. A file
 * that only looks so stays, with a warning. A format without a summary file loads all that the
 * folder holds, so there a strict export fails. */
static gk_status is_stale(const void *context, const char *path, bool *stale, gk_error *error) {
    const gk_csv_tables *tables = context;
    const gk_export_options *options = tables->exporter->options;
    gk_bytes name = gk_bytes_of(basename(path));
    bool looks_exported =
        gk_bytes_start_with(name, gk_bytes_of(tables->format->file_prefixes[0])) ||
        gk_bytes_start_with(name, gk_bytes_of(tables->format->file_prefixes[1]));
    *stale = looks_exported && gk_stamp_is_valid(path);
    if (*stale || !(looks_exported || gk_bytes_start_with(name, gk_bytes_of(GK_TEMPORARY_PREFIX))))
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
    return !gk_export_poll(((const gk_csv_tables *)tables)->exporter);
}

/* Writes the folder and publishes it. The marker of an incomplete folder is a CSV file whose quote
 * never closes, so that a loader fails on it. */
static gk_status write_folder(gk_csv_tables *tables) {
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
    for (size_t i = 0; !status && i < gk_csv_tables_count(tables); i++)
        status = gk_atomic_folder_add(&folder, gk_csv_tables_at(tables, i)->file, error);
    if (!status && summary_name) status = gk_atomic_folder_add(&folder, summary_name, error);
    if (!status) status = gk_atomic_folder_open(&folder, error);
    if (!status) status = write_all(tables, &folder);
    if (!status) status = gk_export_poll(tables->exporter);
    if (!status) status = gk_atomic_folder_publish(&folder, error);
    gk_atomic_folder_release(&folder);
    return status;
}

gk_status gk_export_csv_folder(gk_exporter *exporter, const gk_csv_format *format, void *state) {
    if (!exporter->options->path)
        return gk_fail(exporter->error, GK_INVALID,
                       "an export for %s is several files, and needs a folder", format->target);
    gk_csv_tables tables;
    gk_status status = gk_csv_tables_plan(&tables, exporter, format, state);
    if (!status) status = gk_export_report_losses(exporter, format->target);
    if (!status) status = write_folder(&tables);
    gk_csv_tables_release(&tables);
    return status;
}
