#include "output/export/csv_folder.h"

#include "output/export/id_table.h"

enum {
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
    if (!status && number >= GK_MAX_OPEN_FILES)
        status = gk_atomic_file_suspend(&sink->file, exporter->error);
    return status ? status : gk_export_poll(exporter);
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
        if (!status && i % GK_MAX_OPEN_FILES == 0 && !(status = gk_export_poll(exporter)))
            status = gk_export_folder_finish_files(&sinks[i], gk_min(count - i, GK_MAX_OPEN_FILES),
                                                   exporter->error);
        gk_text_sink_release(&sinks[i]);
    }
    return status;
}

static gk_status write_folder(gk_csv_tables *tables) {
    gk_export_folder folder;
    gk_buf summary = {0};
    gk_export_folder_init(&folder, tables->exporter, &tables->format->naming);
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < gk_csv_tables_count(tables); i++)
        status = gk_atomic_folder_add(&folder.files, gk_csv_tables_at(tables, i)->file,
                                      tables->exporter->error);
    if (!status) status = gk_export_folder_open(&folder);
    if (!status) status = write_tables(tables, &folder.files);
    if (!status && tables->format->summarize) tables->format->summarize(tables, &summary);
    if (!status) status = gk_export_folder_publish(&folder, &summary);
    gk_buf_release(&summary);
    gk_atomic_folder_release(&folder.files);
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
