#include "suggest/tables.h"

#include <stdlib.h>

#include "base/text.h"
#include "mapping/spec/plan.h"
#include "source/csv/row_reader.h"

enum { PROBE_ROWS = 200 };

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

typedef struct {
    gk_suggestion *suggestion;
    gk_csv_reader scan;
    gk_profile *profiles; /* of the first rows */
    size_t width;         /* that of the header, or of the first row if it is wider */
    bool overflows;       /* The first row has values past the header's last name. */
    bool ragged;          /* Too many rows end early for that to be damage. */
    gk_csv_options csv;
    gk_column_names names;
} file_probe;

static gk_status read_first_rows(file_probe *t, gk_error *error) {
    const gk_csv_rows *rows = &t->scan.rows;
    size_t named = t->width = gk_column_names_count(&t->scan.layout.column_names);
    t->profiles = gk_alloc(NULL, named, sizeof *t->profiles);
    gk_status status = t->profiles ? GK_OK : gk_fail_memory(error, NULL);
    size_t n = 0;
    size_t short_rows = 0;
    for (; !status && n < PROBE_ROWS && !(status = gk_csv_reader_next(&t->scan, error)); n++) {
        if (rows->record.fault || rows->state == GK_ROW_HEADER) continue;
        short_rows += rows->record.count > 1 && rows->record.count < named;
        if (n == 0) t->overflows = rows->record.overflows;
        if (n == 0) t->width = gk_clamp(rows->record.count, named, GK_MAX_COLUMNS);
        for (size_t i = 0; i < gk_min(named, rows->record.count); i++)
            gk_profile_add(&t->profiles[i], &rows->fields[i]);
    }
    t->ragged = short_rows >= 3 && short_rows * 10 >= n;
    return status == GK_DONE ? GK_OK : status;
}

/* Returns whether the first line's names also occur as values, as in a bare list of edges between
 * names. */
static bool names_are_values(const file_probe *t) {
    const gk_column_names *header = &t->scan.layout.column_names;
    size_t width = gk_column_names_count(header);
    size_t found = 0;
    for (size_t i = 0; width <= 3 && i < width * width; i++)
        if (gk_kmv_sample_has(&t->profiles[i % width].sample,
                              gk_bytes_of(gk_column_names_at(header, i / width))))
            found |= (size_t)1 << i / width;
    return width > 1 && (found & 3) == 3;
}

static gk_type sure_type(const gk_profile *profile) {
    return gk_profile_doubt(profile, false) ? GK_STRING : gk_profile_type(profile);
}

/* The first line is a row if, in every column of numbers or dates, it has one too. */
static bool lacks_header(file_probe *t) {
    const gk_column_names *header = &t->scan.layout.column_names;
    bool typed = names_are_values(t);
    for (size_t i = 0; i < gk_column_names_count(header); i++) {
        gk_bytes name = gk_bytes_of(gk_column_names_at(header, i));
        if (sure_type(&t->profiles[i]) == GK_STRING ||
            gk_bytes_start_with(name, gk_bytes_of("column_")))
            continue;
        gk_profile_add(&t->profiles[i],
                       &(gk_field){.data = name.data, .size = (uint32_t)name.size});
        gk_type type = sure_type(&t->profiles[i]);
        if (type == GK_STRING) return false;
        typed |= type != GK_BOOL;
    }
    return typed;
}

/* Columns are named in the mapping if the file does not name them, or names two alike. */
static bool name_columns(file_probe *t, bool headerless) {
    const gk_column_names *header = &t->scan.layout.column_names;
    size_t named = headerless ? 0 : gk_column_names_count(header);
    size_t width = headerless || t->overflows ? t->width : named;
    const char **names = gk_arena_alloc(&t->suggestion->arena, width, sizeof *names);
    bool renamed = headerless;
    for (size_t i = 0; names && i < width; i++) {
        const char *given = i < named ? gk_column_names_at(header, i) : "column";
        bool usable = i < named && strlen(given) <= GK_MAX_NAME_SIZE;
        bool fresh = usable && gk_column_names_find_exactly(&t->names, given) == GK_NO_COLUMN;
        names[i] = gk_arena_format(&t->suggestion->arena, fresh ? "%s%.0zu" : "%s_%zu",
                                   usable ? given : "column", fresh ? 0 : i + 1);
        if (!names[i] || !gk_column_names_add(&t->names, gk_bytes_of(names[i]))) return false;
        renamed |= !fresh;
    }
    if (renamed) t->csv.header = names;
    if (renamed) t->csv.header_count = width;
    if (renamed && !headerless) t->csv.skip = t->scan.file.header_line;
    return names != NULL;
}

static const char *stem_of(gk_arena *arena, const char *path) {
    const char *name = basename(path);
    gk_bytes stem = {(const uint8_t *)name, strlen(name)};
    for (const char *dot;
         (dot = memrchr(name, '.', stem.size)) && dot > name && name + stem.size - dot <= 5;)
        stem.size = (size_t)(dot - name);
    return gk_arena_text(arena, stem);
}

static bool is_part_of(const file_probe *t, const gk_words *words, const gk_suggest_table *table) {
    if (table->width != gk_column_names_count(&t->names) ||
        memcmp(words, &table->words, sizeof *words) != 0 || table->csv.skip != t->csv.skip ||
        !table->csv.header != !t->csv.header)
        return false;
    for (size_t i = 0; i < table->width; i++)
        if (gk_column_names_find(&t->names, table->columns[i].name) != i) return false;
    return true;
}

static gk_suggest_table *table_for(file_probe *t, const char *stem) {
    gk_words words = gk_words_of(gk_bytes_of(stem));
    for (size_t i = 0; i < gk_suggest_table_count(t->suggestion); i++)
        if (is_part_of(t, &words, gk_suggest_table_at(t->suggestion, i)))
            return gk_suggest_table_at(t->suggestion, i);
    gk_suggest_table *table = gk_suggest_add_table(t->suggestion, gk_column_names_count(&t->names));
    if (!table) return NULL;
    table->stem = stem;
    table->words = words;
    table->csv = t->csv;
    table->headerless = t->csv.header && t->csv.skip < t->scan.file.header_line;
    table->semicolons = t->scan.layout.dialect.delimiter.data[0] == ';';
    for (size_t i = 0; i < table->width; i++) {
        gk_bytes name = gk_bytes_of(gk_column_names_at(&t->names, i));
        table->columns[i].name = gk_arena_text(&t->suggestion->arena, name);
        table->columns[i].words = gk_words_of(name);
    }
    return t->suggestion->arena.failed ? NULL : table;
}

static gk_status probe_file(file_probe *t, const gk_input *input, gk_error *error) {
    gk_status status = gk_csv_reader_open(&t->scan, input, &t->csv, NULL, error);
    if (!status) status = read_first_rows(t, error);
    if (status) return status;
    if (t->scan.file.guessed_lines) t->csv.skip = t->scan.file.header_line - 1;
    const char *stem = stem_of(&t->suggestion->arena, input->path);
    gk_suggest_table *table = stem && name_columns(t, lacks_header(t)) ? table_for(t, stem) : NULL;
    if (!table) return gk_fail_memory(error, NULL);
    table->csv.rules.may_be_short |= t->ragged;
    for (size_t i = 0; i < GK_LENGTH(gk_input, &table->inputs); i++)
        if (gk_same_file(&GK_ITEMS(gk_input, &table->inputs)[i].file, &input->file)) return GK_OK;
    gk_buf_add(&table->inputs, input, sizeof *input);
    return gk_buf_check(&table->inputs, error);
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
                       "%s is JSON, and suggest reads only CSV; write its mapping by hand",
                       input->name);
    return GK_OK;
}

gk_status gk_suggest_add_file(gk_suggestion *suggestion, const char *path, gk_error *error) {
    gk_input input;
    gk_status status = gk_input_init(&input, path, error);
    if (!status) status = check_kind(&input, error);
    if (status) return status;
    input.path = absolute(&suggestion->arena, path);
    file_probe t = {suggestion,
                    .csv = {.dialect = {.quote = '"', .escape = GK_NO_BYTE}, .guess = true}};
    gk_column_names_init(&t.names, NULL);
    status = probe_file(&t, &input, error);
    gk_csv_reader_close(&t.scan);
    gk_column_names_release(&t.names);
    gk_free(t.profiles);
    return status;
}
