#include "suggest/import.h"

#include <inttypes.h>
#include <stdlib.h>

#include "suggest/naming.h"
#include "suggest/write_mapping.h"

static const char *const id_words[] = {":ID", "~id", NULL};
static const char *const start_words[] = {":START_ID", "~from", NULL};
static const char *const end_words[] = {":END_ID", "~to", NULL};
static const char *const name_words[] = {":LABEL", ":TYPE", "~label", NULL};

static bool has_keyword(const gk_suggest_column *column, const char *const *keywords) {
    for (; *keywords; keywords++) {
        const char *at = strcasestr(column->name, *keywords);
        if (at && (**keywords == ':' || at == column->name) && strchr("({", at[strlen(*keywords)]))
            return true;
    }
    return false;
}

static const gk_suggest_column *find_keyword(const gk_suggest_table *table,
                                             const char *const *keywords) {
    const gk_suggest_column *column;
    for (size_t i = 0; (column = gk_column_at(&table->columns, i)); i++)
        if (has_keyword(column, keywords)) break;
    return column;
}

static bool has_import_header(const gk_suggest_table *table) {
    return table->paths.size && table->kind != GK_TABLE_JSON &&
           (find_keyword(table, id_words) || find_keyword(table, start_words));
}

bool gk_is_import(const gk_suggestion *suggestion) {
    for (size_t i = 0; i < suggestion->input_tables; i++)
        if (has_import_header(gk_table_at(&suggestion->tables, i))) return true;
    return false;
}

typedef struct {
    gk_suggestion *suggestion;
    gk_buf flags; /* gk_setting */
    bool int_ids;
    size_t claimed; /* the tables that are in some group */
} importer;

enum { BY_WORDS = 'W' };

static void add_flag(importer *im, const char *name, const char *value) {
    gk_buf_add(&im->flags, &(gk_setting){name, value}, sizeof(gk_setting));
}

/* Returns the words of an end's id space, or else of a file of vertices that starts or ends the
 * name. */
static gk_words end_words_of(const gk_suggestion *suggestion, const gk_suggest_column *end,
                             bool is_last) {
    const char *space = end ? strchr(end->name, '(') : NULL;
    if (space) return gk_words_of_table(gk_bytes_of(space), 0);
    const gk_words *file = end ? &end->table->words : &(gk_words){0};
    uint32_t tables[GK_MAX_HOLDERS];
    for (size_t size = file->count - (file->count > 0); size > 0; size--)
        if (gk_suggest_find_name(
                suggestion, BY_WORDS,
                gk_words_join(file, is_last ? file->count - size : 0, is_last ? file->count : size)
                    .text,
                tables))
            return gk_table_at(&suggestion->tables, tables[0])->words;
    return (gk_words){.count = 0};
}

/* A file gives the label or the type, unless a column does. */
static const char *name_of(gk_suggestion *suggestion, const gk_suggest_table *table) {
    const gk_suggest_column *start = find_keyword(table, start_words);
    const gk_suggest_column *own = find_keyword(table, name_words);
    if (own && (!table->rows || !gk_column_absent(own))) return NULL;
    if (!start) return gk_label_of(&suggestion->arena, &table->words);
    gk_words from = end_words_of(suggestion, start, false);
    gk_words to = end_words_of(suggestion, find_keyword(table, end_words), true);
    return gk_type_of_file(&suggestion->arena, &table->words, &from, &to);
}

static void add_files(importer *im, const gk_suggest_table *header, const gk_suggest_table *table,
                      gk_buf *value) {
    const gk_suggest_column *cell;
    for (size_t i = 0; i < GK_LENGTH(char *, &table->paths); i++) {
        const char *path = GK_ITEMS(char *, &table->paths)[i];
        gk_buf_format(value, strchr(path, ',') ? "%s'%s'" : "%s%s",
                      table == header && i == 0 ? "" : ",", path);
    }
    for (size_t i = 0; table->rows && (cell = gk_column_at(&header->columns, i)); i++) {
        const gk_suggest_column *column = gk_column_at(&table->columns, i);
        if (has_keyword(cell, id_words) || has_keyword(cell, start_words) ||
            has_keyword(cell, end_words))
            im->int_ids &= column && gk_profile_is_whole(&column->profile) &&
                           column->profile.endings <= 1 && table->kind == GK_TABLE_CSV &&
                           cell->name[0] != '~';
    }
    im->claimed++;
}

/* A header without rows is followed by the files that have its name. */
static void add_group(importer *im, const gk_suggest_table *table) {
    gk_suggestion *suggestion = im->suggestion;
    const char *name = name_of(suggestion, table);
    uint32_t parts[GK_MAX_HOLDERS];
    gk_buf value = {0};
    if (name) gk_buf_format(&value, "%s=", name);
    add_files(im, table, table, &value);
    size_t count = table->rows ? 0
                               : gk_suggest_find_name(suggestion, BY_WORDS,
                                                      gk_words_phrase(&table->words).text, parts);
    while (count--)
        if (!has_import_header(gk_table_at(&suggestion->tables, parts[count])))
            add_files(im, table, gk_table_at(&suggestion->tables, parts[count]), &value);
    add_flag(im, find_keyword(table, start_words) ? "relationships" : "nodes",
             gk_arena_text(&suggestion->arena, gk_buf_bytes(&value)));
    suggestion->failed |= value.failed;
    gk_buf_release(&value);
}

static gk_status choose_flags(importer *im, gk_error *error) {
    gk_suggestion *suggestion = im->suggestion;
    const gk_suggest_table *table;
    const gk_suggest_table *first = NULL;
    const gk_suggest_table *other = NULL;
    for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++)
        gk_suggest_index_name(suggestion, BY_WORDS, gk_words_phrase(&table->words).text, i);
    for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++) {
        if (has_import_header(table)) add_group(im, table);
        if (has_import_header(table) && !first) first = table;
        if (!has_import_header(table) && !(other && !other->headerless)) other = table;
    }
    if (first && other && im->claimed < suggestion->input_tables)
        return gk_fail(error, GK_INVALID,
                       "%s has a header for neo4j-admin or Neptune, and %s has not; suggest a "
                       "mapping for each kind of file by itself",
                       GK_ITEMS(gk_input, &first->inputs)->name,
                       GK_ITEMS(gk_input, &other->inputs)->name);
    if (im->int_ids) add_flag(im, "id-type", "integer");
    for (size_t i = 0; (table = gk_table_at(&suggestion->tables, i)); i++) {
        if (table->width < 2 || table->kind != GK_TABLE_CSV) continue;
        if (table->delimiter != ',')
            add_flag(im, "delimiter", gk_arena_format(&suggestion->arena, "%c", table->delimiter));
        if (table->options.csv.encoding)
            add_flag(im, "input-encoding", table->options.csv.encoding);
        break;
    }
    suggestion->failed |= im->flags.failed;
    return gk_suggestion_check(suggestion, error);
}

static gk_status try_import(importer *im, gk_mapping **mapping, gk_trial *trial, gk_error *error) {
    gk_mapping_options options = {.temp_dir = im->suggestion->options.temp_dir};
    gk_mapping_free(*mapping);
    *mapping = NULL;
    gk_status status = gk_buf_check(&im->flags, error);
    if (!status)
        status = gk_mapping_import(GK_ITEMS(gk_setting, &im->flags),
                                   GK_LENGTH(gk_setting, &im->flags), &options, mapping, error);
    return status ? status : gk_run_dry(im->suggestion, *mapping, trial, error);
}

static uint64_t count_dangling(const gk_report *report) {
    uint64_t count = 0;
    for (size_t i = 0; i < report->problem_count; i++)
        count += strcmp(report->problems[i].kind, "dangling") == 0 ? report->problems[i].count : 0;
    return count;
}

gk_status gk_write_import(gk_suggestion *suggestion, gk_writer *w, gk_trial *trial,
                          gk_error *error) {
    importer im = {suggestion, .int_ids = true};
    gk_mapping *mapping = NULL;
    char *text = NULL;
    gk_status status = choose_flags(&im, error);
    if (!status) status = try_import(&im, &mapping, trial, error);
    uint64_t dangling = status ? 0 : count_dangling(trial->report);
    if (dangling) add_flag(&im, "create-missing-nodes", NULL);
    if (dangling) status = try_import(&im, &mapping, trial, error);
    if (!status) status = gk_mapping_print(mapping, w->folder, &text, error);
    if (!status) {
        gk_buf_add_text(&w->out, GK_SUGGESTED_BY);
        gk_write_remark(w, "The headers are neo4j-admin's or Neptune's, so `graphkiln build "
                           "--nodes ... --relationships ...` reads these files too.");
        if (dangling)
            gk_write_warning(
                w, "%" PRIu64 " reference%s: no row has their key. Those vertices are made.",
                dangling, dangling == 1 ? " dangles" : "s dangle");
        gk_write_bad_rows(w, trial->report->bad_rows,
                          trial->report->problem_count ? trial->report->problems->first->message
                                                       : "");
        gk_buf_add_text(&w->out, text + strcspn(text, "\n"));
    }
    free(text);
    gk_mapping_free(mapping);
    gk_buf_release(&im.flags);
    return status ? status : gk_buf_check(&w->out, error);
}
