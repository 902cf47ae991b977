#include "output/export/csv_folder.h"

#include "base/text.h"
#include "output/export/id_table.h"
#include "output/export/stamp.h"

enum {
    MAX_OPEN_FILES = 32,
    BUFFER_SPACE = 32 << 20, /* is shared by the files, though each has at least a page */
    PAGE = 4096,
};

static void add_cell(const gk_csv_tables *tables, const gk_shape_cell *property,
                     gk_template *line) {
    bool is_quoted = !gk_type_code_is_word(property->code);
    gk_spelling spelling = NULL;
    if (property->verdict.traits & GK_HAS_NUL)
        spelling = gk_spell_json;
    else if (is_quoted && property->code != GK_STRING && !property->verdict.reason)
        spelling = tables->format->spelling;
    gk_template_add_value(line, property, spelling, is_quoted ? gk_csv_quote : NULL);
}

static void start_row(const gk_csv_tables *tables, const gk_shape *shape, gk_template *line) {
    if (!shape->type) {
        tables->format->start_vertex(tables, shape, line);
        return;
    }
    if (tables->format->start_edge) tables->format->start_edge(line);
    gk_template_add_end(line, 0);
    gk_template_add_end(line, 1);
    gk_csv_quote(&line->text, gk_bytes_of(shape->owner));
}

static bool compile_row(const void *context, const gk_shape *shape, gk_template *line) {
    const gk_csv_tables *tables = context;
    line->file = gk_csv_tables_find(tables, shape);
    if (line->file == gk_csv_tables_count(tables)) return false;
    const gk_string_set *columns = &gk_csv_tables_at(tables, line->file)->properties;
    size_t width = gk_string_set_count(columns);
    start_row(tables, shape, line);
    const gk_shape_cell **cells = gk_buf_array(&line->scratch, width, sizeof(void *));
    if (!cells) return false;
    memset(cells, 0, width * sizeof(void *));
    for (size_t i = 0; i < shape->property_count; i++)
        cells[gk_string_set_find(columns, gk_bytes_of(shape->cells[i].name))] = &shape->cells[i];
    for (size_t i = 0; i < width; i++) {
        gk_buf_add_byte(&line->text, ',');
        if (cells[i]) add_cell(tables, cells[i], line);
    }
    gk_buf_add_byte(&line->text, '\n');
    return true;
}

static bool compile_id(const void *context, const gk_shape *shape, gk_template *line) {
    const gk_csv_tables *tables = context;
    tables->format->add_id(tables, shape->spaces[0], line);
    return true;
}

static gk_status write_rows(gk_csv_tables *tables, const char *folder, gk_text_sink *sinks) {
    gk_exporter *exporter = tables->exporter;
    gk_id_table ids;
    gk_line_pass pass = {.survey = &tables->survey, .compile = compile_row, .context = tables};
    gk_status status = gk_export_lines_to(exporter, &pass, false, sinks);
    if (!status && exporter->schema->edges) {
        status = gk_id_table_make(&ids, exporter, folder, compile_id, tables);
        pass.texts = &ids.texts;
        if (!status) status = gk_export_lines_to(exporter, &pass, true, sinks);
        gk_id_table_release(&ids);
    }
    tables->longest_row = pass.longest_line;
    return status;
}

static gk_status add_header(const gk_csv_tables *tables, const gk_csv_table *table, gk_buf *out) {
    gk_buf text = {0};
    tables->format->start_header(tables, table, out);
    for (size_t i = 0; i < gk_string_set_count(&table->properties); i++) {
        text.size = 0;
        tables->format->format_column(tables, table, i, &text);
        gk_buf_add_byte(out, ',');
        bool needs_quotes = strpbrk(gk_buf_text(&text), ",\"");
        (needs_quotes ? gk_csv_quote : gk_buf_add_bytes)(out, gk_buf_bytes(&text));
    }
    gk_buf_add_byte(out, '\n');
    gk_status status = gk_buf_check(&text, tables->exporter->error);
    gk_buf_release(&text);
    return status;
}

static gk_status open_table(const gk_csv_tables *tables, gk_atomic_folder *folder, size_t number,
                            gk_text_sink *sink) {
    const gk_exporter *exporter = tables->exporter;
    const gk_csv_table *table = gk_csv_tables_at(tables, number);
    gk_status status =
        gk_text_sink_open_in(sink, exporter->store, folder, table->file, exporter->error);
    sink->capacity = gk_clamp(BUFFER_SPACE / gk_csv_tables_count(tables), PAGE, sink->capacity);
    if (!status) status = add_header(tables, table, &sink->text);
    if (!status && number >= MAX_OPEN_FILES)
        status = gk_atomic_file_suspend(&sink->file, exporter->error);
    return status ? status : gk_export_poll(exporter);
}

/* Publishes up to MAX_OPEN_FILES files together. */
static gk_status finish_files(const gk_exporter *exporter, gk_text_sink *sinks, size_t count) {
    gk_atomic_file *files[MAX_OPEN_FILES];
    gk_status status = gk_export_poll(exporter);
    for (size_t i = 0; !status && i < count; i++) {
        files[i] = &sinks[i].file;
        if (files[i]->fd < 0) status = gk_atomic_file_resume(files[i], exporter->error);
        if (!status) status = gk_text_sink_flush(&sinks[i], exporter->error);
        if (!status) gk_stamp_add(files[i]);
    }
    return status ? status : gk_atomic_files_publish(files, count, exporter->error);
}

static gk_status write_tables(gk_csv_tables *tables, gk_atomic_folder *folder) {
    gk_exporter *exporter = tables->exporter;
    size_t count = gk_csv_tables_count(tables);
    gk_text_sink *sinks = gk_arena_alloc(&exporter->arena, count, sizeof *sinks);
    gk_status status = gk_export_check(exporter);
    size_t opened = 0;
    for (; !status && opened < count; opened++)
        status = open_table(tables, folder, opened, &sinks[opened]);
    if (!status) status = write_rows(tables, folder->staging, sinks);
    for (size_t i = 0; i < opened; i++) {
        if (!status && i % MAX_OPEN_FILES == 0)
            status = finish_files(exporter, &sinks[i], gk_min(count - i, MAX_OPEN_FILES));
        gk_text_sink_release(&sinks[i]);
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
    if (!status) status = write_tables(tables, &folder);
    if (!status && summary_name) status = write_summary(tables, &folder);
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
    if (!status) status = gk_losses_report(&tables.losses, format->target);
    if (!status) status = write_folder(&tables);
    gk_csv_tables_release(&tables);
    return status;
}
