#include "suggest/tables.h"

#include <stdlib.h>

#include "base/glob.h"
#include "base/text.h"
#include "builder/declaration.h"
#include "mapping/spec/plan.h"
#include "source/arrow/dataset.h"
#include "source/arrow/file_source.h"
#include "source/arrow/rows.h"
#include "source/arrow/stream_source.h"
#include "source/csv/source.h"
#include "suggest/csv_probe.h"

gk_suggest_table *gk_suggest_add_table(gk_suggestion *suggestion, size_t width) {
    gk_suggest_table *table = gk_arena_alloc(&suggestion->arena, 1, sizeof *table);
    gk_suggest_column *columns = gk_arena_alloc(&suggestion->arena, width, sizeof *columns);
    suggestion->arena.failed |= !gk_buf_room(&suggestion->tables, sizeof(void *));
    if (!table || suggestion->arena.failed) return NULL;
    table->columns = columns;
    table->width = width;
    gk_buf_add(&suggestion->tables, &table, sizeof(void *));
    return table;
}

static bool is_extension(gk_bytes word) {
    return word.size <= 4 || gk_text_is_word(word, "parquet") || gk_text_is_word(word, "snappy") ||
           gk_text_is_word(word, "arrow") || gk_text_is_word(word, "arrows") ||
           gk_text_is_word(word, "feather");
}

static const char *stem_of(gk_arena *arena, const char *path) {
    gk_bytes stem = gk_bytes_of(basename(path));
    for (const uint8_t *dot; (dot = memrchr(stem.data, '.', stem.size)) && dot > stem.data &&
                             is_extension(gk_bytes_between(dot + 1, stem.data + stem.size));)
        stem.size = (size_t)(dot - stem.data);
    return gk_arena_text(arena, stem);
}

/* Returns a table as one input would make it, before it is known whether that joins another. */
static gk_suggest_table new_part(gk_suggestion *suggestion, const char *name, const char *path,
                                 const gk_source_format *format) {
    const char *stem = name ? name : stem_of(&suggestion->arena, path);
    return (gk_suggest_table){
        .stem = stem,
        .named = name != NULL,
        .typed = format != gk_csv_source(),
        .words = gk_words_of(gk_bytes_of(stem ? stem : "")),
        .options = {format, .scanner = gk_scanner_best(), .helpers = &suggestion->helpers}};
}

/* `names` are the columns of a part of CSV, or NULL for a part of Arrow data. */
static bool is_alike(const gk_suggest_table *part, const gk_column_names *names,
                     const gk_suggest_table *table) {
    if (part->options.format != table->options.format) return false;
    if (!names)
        return part->named ||
               (part->signature.size && gk_bytes_equal(part->signature, table->signature));
    if (table->width != gk_column_names_count(names) ||
        table->options.csv.skip != part->options.csv.skip ||
        !table->options.csv.header != !part->options.csv.header)
        return false;
    for (size_t i = 0; i < table->width; i++)
        if (gk_column_names_find(names, table->columns[i].name) != i) return false;
    return true;
}

static gk_suggest_column new_column(gk_arena *arena, const char *name, gk_type given) {
    return (gk_suggest_column){.name = gk_arena_text(arena, gk_bytes_of(name)),
                               .words = gk_words_of(gk_bytes_of(name)),
                               .given = given};
}

/* Gives the table that a part belongs to, which may be a new one. */
static gk_status table_for(gk_suggestion *suggestion, const gk_suggest_table *part,
                           const gk_column_names *names, gk_suggest_table **found,
                           gk_error *error) {
    if (suggestion->arena.failed) return gk_fail_memory(error, NULL);
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++) {
        const gk_suggest_table *table = *found = gk_suggest_table_at(suggestion, i);
        if (table->named != part->named ||
            (part->named ? strcmp(table->stem, part->stem)
                         : memcmp(&table->words, &part->words, sizeof part->words)) != 0)
            continue;
        if (is_alike(part, names, table)) return GK_OK;
        if (part->named)
            return gk_fail(error, GK_INVALID,
                           "the inputs named %s differ in their format or their columns; give "
                           "each its own name",
                           gk_quote_name(part->stem).text);
    }
    size_t width = names ? gk_column_names_count(names) : 0;
    gk_suggest_table *table = *found = gk_suggest_add_table(suggestion, width);
    if (!table) return gk_fail_memory(error, NULL);
    gk_suggest_column *columns = table->columns;
    *table = *part;
    table->columns = columns;
    table->width = width;
    for (size_t i = 0; i < width; i++)
        columns[i] = new_column(&suggestion->arena, gk_column_names_at(names, i), GK_STRING);
    return suggestion->arena.failed ? gk_fail_memory(error, NULL) : GK_OK;
}

/* A file that is given twice counts once. */
static gk_status add_to_table(gk_suggest_table *table, const gk_input *input, gk_error *error) {
    for (size_t i = 0; i < GK_LENGTH(gk_input, &table->inputs); i++)
        if (gk_same_file(&GK_ITEMS(gk_input, &table->inputs)[i].file, &input->file)) return GK_OK;
    gk_buf_add(&table->inputs, input, sizeof *input);
    gk_buf_add(&table->paths, &input->path, sizeof input->path);
    return table->inputs.failed || table->paths.failed ? gk_fail_memory(error, NULL) : GK_OK;
}

static gk_status add_csv(gk_suggestion *suggestion, const char *name, const gk_input *input,
                         gk_error *error) {
    gk_suggest_table part = new_part(suggestion, name, input->path, gk_csv_source());
    gk_suggest_table *table = NULL;
    gk_csv_probe probe;
    gk_status status = gk_csv_probe_file(&probe, input, &suggestion->arena, error);
    if (!status) {
        part.options.csv = probe.csv;
        part.headerless = probe.headerless;
        part.semicolons = probe.scan.layout.dialect.delimiter.data[0] == ';';
        status = table_for(suggestion, &part, &probe.names, &table, error);
    }
    if (!status) table->options.csv.rules.may_be_short |= probe.ragged;
    gk_csv_probe_release(&probe);
    return status ? status : add_to_table(table, input, error);
}

static gk_status add_columnar(gk_suggestion *suggestion, const char *name, const gk_input *input,
                              gk_error *error) {
    gk_suggest_table part = new_part(suggestion, name, input->path, gk_arrow_file_source());
    gk_suggest_table *table = NULL;
    gk_source_reader *reader = NULL;
    gk_status status = gk_source_open(&part.options, input, &reader, error);
    if (!status)
        part.signature = (gk_bytes){(uint8_t *)gk_arena_text(&suggestion->arena, reader->signature),
                                    reader->signature.size};
    gk_source_close(reader);
    if (!status) status = table_for(suggestion, &part, NULL, &table, error);
    return status ? status : add_to_table(table, input, error);
}

static gk_status add_folder(gk_suggestion *suggestion, const char *name, const char *given,
                            gk_error *error) {
    char *real = realpath(given, NULL);
    const char *path = gk_arena_text(&suggestion->arena, gk_bytes_of(real ? real : given));
    free(real);
    if (!path) return gk_fail_memory(error, NULL);
    gk_suggest_table part = new_part(suggestion, name, path, gk_arrow_file_source());
    gk_suggest_table *table = NULL;
    gk_buf files = {0};
    gk_status status =
        gk_dataset_list(&path, 1, strlen(path), false, &suggestion->arena, &files, error);
    if (!status && files.size == 0)
        status = gk_fail(error, GK_INVALID,
                         "%s is a folder, but not one of Parquet or Arrow files; name the files in "
                         "it, as in *.csv",
                         given);
    if (!status) status = table_for(suggestion, &part, NULL, &table, error);
    for (size_t i = 0; !status && i < GK_LENGTH(gk_dataset_file, &files); i++) {
        gk_input input;
        status = gk_input_init(&input, GK_ITEMS(gk_dataset_file, &files)[i].path, error);
        input.root = strlen(path);
        if (!status) gk_buf_add(&table->inputs, &input, sizeof input);
    }
    gk_buf_release(&files);
    if (status) return status;
    gk_buf_add(&table->paths, &path, sizeof path);
    return table->inputs.failed || table->paths.failed ? gk_fail_memory(error, NULL) : GK_OK;
}

static gk_status keep_waiting(void *meter, gk_error *error) {
    return gk_meter_add(meter, 0, 1, error);
}

static gk_status add_stream(gk_suggestion *suggestion, const gk_suggest_input *given,
                            gk_error *error) {
    gk_suggest_table part = new_part(suggestion, given->name, "table", gk_arrow_stream_source());
    gk_suggest_table *table = NULL;
    gk_status status = table_for(suggestion, &part, NULL, &table, error);
    if (status) return status;
    size_t number = GK_LENGTH(gk_input, &table->inputs) + 1;
    const char *name =
        number > 1 ? gk_arena_format(&suggestion->arena, "table %zu of %s", number, part.stem)
                   : gk_arena_format(&suggestion->arena, "the table %s", part.stem);
    gk_input *input = name ? gk_buf_extend(&table->inputs, sizeof *input) : NULL;
    if (!input) return gk_fail_memory(error, NULL);
    *input = (gk_input){name, name, .copy = GK_TEMP_FILE_INIT, .stream = given->stream};
    return gk_input_receive(input, suggestion->temp_dir, keep_waiting, &suggestion->meter, error);
}

/* The folder is resolved, and the file's own name kept, since that may say what it holds. */
static const char *absolute(gk_arena *arena, const char *path) {
    const char *folder = gk_path_folder(arena, path);
    char *real = folder ? realpath(folder, NULL) : NULL;
    const char *whole =
        real ? gk_arena_format(arena, "%s/%s", strcmp(real, "/") == 0 ? "" : real, basename(path))
             : path;
    free(real);
    return whole ? whole : path;
}

/* `suggest *` also picks up what an earlier run has left in the folder. */
static gk_status check_kind(const gk_input *input, gk_error *error) {
    const char *dot = strrchr(basename(input->path), '.');
    gk_bytes extension = gk_bytes_of(dot ? dot + 1 : "");
    bool mapping = gk_text_is_word(extension, "yaml") || gk_text_is_word(extension, "yml");
    if (mapping || gk_text_is_word(extension, "gk"))
        return gk_fail(error, GK_INVALID, "%s is a %s; name only the files of rows, as in *.csv",
                       input->name, mapping ? "mapping" : "store");
    if (gk_input_is_pipe(input))
        return gk_fail(error, GK_INVALID,
                       "%s is a pipe, which a mapping could not name; save it to a file",
                       input->name);
    gk_source named = {0};
    gk_source_infer_format(&named, input->path);
    if (gk_source_is_json(&named))
        return gk_fail(error, GK_INVALID,
                       "%s is JSON, which suggest does not read; write its mapping by hand",
                       input->name);
    return GK_OK;
}

static gk_status add_input(gk_suggestion *suggestion, const gk_suggest_input *given,
                           gk_error *error) {
    const char *fault = given->name ? gk_name_fault(gk_bytes_of(given->name)) : NULL;
    if (fault)
        return gk_fail(error, GK_INVALID, "the source's name %s %s; choose another",
                       gk_quote_name(given->name).text, fault);
    if (!given->path == !given->stream)
        return gk_fail(error, GK_INVALID, "an input needs either a path or a stream");
    if (given->stream) return add_stream(suggestion, given, error);
    if (gk_is_folder(given->path)) return add_folder(suggestion, given->name, given->path, error);
    gk_input input;
    gk_status status = gk_input_init(&input, given->path, error);
    if (!status) status = check_kind(&input, error);
    if (status) return status;
    input.path = absolute(&suggestion->arena, given->path);
    input.root = strlen(input.path);
    return (gk_input_is_columnar(&input) ? add_columnar : add_csv)(suggestion, given->name, &input,
                                                                   error);
}

/* Returns the type of a column to which one more part gives `code`. pandas writes ints as floats in
 * the parts where one is missing. */
static gk_type merge_types(gk_type so_far, gk_type_code code) {
    gk_type type =
        code == GK_STRING || code == GK_INT || code == GK_FLOAT ? (gk_type)code : GK_JSON;
    if (!code || type == so_far) return so_far;
    if (!so_far || type == GK_JSON) return type;
    return so_far == GK_JSON                          ? GK_JSON
           : so_far == GK_STRING || type == GK_STRING ? GK_STRING
                                                      : GK_FLOAT;
}

/* `names` has those of the columns so far. */
static void merge_columns(gk_arena *arena, const gk_source_reader *reader, gk_string_set *names,
                          gk_buf *columns) {
    for (size_t i = 0; !arena->failed && i < gk_column_names_count(reader->columns); i++) {
        const char *name = gk_column_names_at(reader->columns, i);
        const char *fault = gk_arrow_source_fault((const gk_arrow_source *)reader, i);
        uint32_t number = gk_string_set_add(names, gk_bytes_of(name));
        if (number == GK_LENGTH(gk_suggest_column, columns)) {
            gk_suggest_column added = new_column(arena, name, GK_NULL);
            gk_buf_add(columns, &added, sizeof added);
        }
        if ((arena->failed |= number >= GK_LENGTH(gk_suggest_column, columns))) return;
        gk_suggest_column *column = &GK_ITEMS(gk_suggest_column, columns)[number];
        column->given = merge_types(column->given, fault ? GK_JSON : reader->column_types[i]);
        if (fault) column->fault = gk_arena_text(arena, gk_bytes_of(fault));
    }
}

/* A table of Arrow data has the columns of all its parts, and those that their folders give. */
static gk_status find_columns(gk_suggestion *suggestion, gk_suggest_table *table, gk_error *error) {
    gk_arena *arena = &suggestion->arena;
    size_t count = GK_LENGTH(gk_input, &table->inputs);
    gk_input **inputs = gk_arena_take(arena, count, sizeof(gk_input *));
    for (size_t i = 0; inputs && i < count; i++)
        inputs[i] = &GK_ITEMS(gk_input, &table->inputs)[i];
    if (!inputs || (table->paths.size && !gk_dataset_set_partitions(inputs, count, arena)))
        return gk_fail_memory(error, NULL);
    gk_status status = GK_OK;
    gk_buf columns = {0};
    gk_string_set names;
    gk_string_set_init(&names, NULL);
    for (size_t i = 0; !status && i < count; i++) {
        gk_source_reader *reader = NULL;
        status = gk_source_open(&table->options, inputs[i], &reader, error);
        if (!status && !reader->empty) merge_columns(arena, reader, &names, &columns);
        gk_source_close(reader);
        if (!status) status = gk_meter_add(&suggestion->meter, 0, 1, error);
    }
    table->columns = (void *)gk_arena_text(arena, gk_buf_bytes(&columns));
    table->width = arena->failed ? 0 : GK_LENGTH(gk_suggest_column, &columns);
    for (size_t i = 0; i < table->width; i++)
        if (!table->columns[i].given) table->columns[i].given = GK_JSON;
    gk_string_set_release(&names);
    gk_buf_release(&columns);
    if (status || arena->failed) return status ? status : gk_fail_memory(error, NULL);
    return table->width
               ? GK_OK
               : gk_fail(error, GK_INVALID, "%s has no columns; leave it out", inputs[0]->name);
}

gk_status gk_suggest_add_inputs(gk_suggestion *suggestion, const gk_suggest_input *inputs,
                                size_t count, gk_error *error) {
    gk_status status = gk_meter_start(&suggestion->meter, "receiving input", 0, error);
    for (size_t i = 0; !status && i < count; i++) {
        status = add_input(suggestion, &inputs[i], error);
        if (!status) status = gk_meter_add(&suggestion->meter, 0, 1, error);
    }
    for (size_t i = 0; !status && i < gk_suggest_table_count(suggestion); i++)
        if (gk_suggest_table_at(suggestion, i)->typed)
            status = find_columns(suggestion, gk_suggest_table_at(suggestion, i), error);
    return status;
}

void gk_suggest_release_tables(gk_suggestion *suggestion) {
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++) {
        gk_suggest_table *table = gk_suggest_table_at(suggestion, i);
        for (size_t j = 0; j < GK_LENGTH(gk_input, &table->inputs); j++)
            gk_received_stream_free(GK_ITEMS(gk_input, &table->inputs)[j].received);
        gk_buf_release(&table->inputs);
        gk_buf_release(&table->paths);
    }
    gk_buf_release(&suggestion->tables);
}
