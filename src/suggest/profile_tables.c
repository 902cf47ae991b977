#include "suggest/profile_tables.h"

#include "base/parallel.h"
#include "suggest/type_evidence.h"
#include "value/print.h"

enum { MAX_CANDIDATES = 8, CHUNK_SIZE = 64 * 1024 };

/* One pass over a table. It profiles every column, or if `containment` is not NULL, probes that
 * with the values of the candidate keys. */
typedef struct {
    gk_suggest_table *table;
    gk_containment *containment;
    gk_meter *meter;
    gk_source_cursor cursor;
    gk_buf text;
} table_pass;

/* A float with a fraction is no key and no reference, and its type is known. */
static bool is_wanted(const table_pass *pass, const gk_suggest_column *column) {
    if (pass->containment) return column->candidate;
    return column->given != GK_JSON &&
           !(column->given == GK_FLOAT && column->profile.ruled_out & GK_AS_WHOLE);
}

/* Returns where a file has the table's column with that number. It may be beyond its last. */
static size_t place_of(const gk_suggest_table *table, const gk_source_reader *reader,
                       size_t number) {
    return table->typed ? gk_column_names_find_exactly(reader->columns, table->columns[number].name)
                        : number;
}

/* A typed value is printed, so that it meets the same value in a text file. */
static gk_field as_text(const gk_field *field, gk_buf *text) {
    if (gk_field_is_text(field)) return *field;
    gk_value value = gk_field_value(field);
    text->size = 0;
    gk_print_scalar(text, &value);
    return text->size ? (gk_field){text->data, (uint32_t)text->size, .quoted = true}
                      : gk_absent_field();
}

static void read_column(table_pass *pass, gk_suggest_column *column, const gk_field *fields,
                        size_t count) {
    for (size_t row = 0; row < count; row++) {
        gk_field field = as_text(&fields[row], &pass->text);
        if (pass->containment)
            gk_containment_probe(pass->containment, (uintptr_t)column, gk_profile_identity(&field));
        else
            gk_profile_add(&column->profile, &field);
    }
}

static gk_status read_chunk(table_pass *pass, gk_error *error) {
    gk_suggest_table *table = pass->table;
    gk_status status;
    gk_batch batch;
    while (!(status = gk_source_next(&pass->cursor, &batch, error))) {
        if (!pass->containment) table->rows += batch.count;
        for (size_t i = 0; i < table->width; i++) {
            gk_suggest_column *column = &table->columns[i];
            if (!is_wanted(pass, column)) continue;
            size_t place = place_of(table, pass->cursor.reader, i);
            if (place < batch.width)
                read_column(pass, column, batch.columns[place], batch.count);
            else
                column->profile.empty += batch.count;
        }
    }
    return status == GK_DONE ? gk_buf_check(&pass->text, error) : status;
}

static gk_status read_file(table_pass *pass, gk_source_reader *reader, gk_error *error) {
    const gk_suggest_table *table = pass->table;
    size_t width = gk_column_names_count(reader->columns);
    bool *wanted = gk_alloc(NULL, width, sizeof *wanted);
    if (!wanted) return gk_fail_memory(error, NULL);
    for (size_t i = 0; i < table->width; i++)
        if (place_of(table, reader, i) < width)
            wanted[place_of(table, reader, i)] = is_wanted(pass, &table->columns[i]);
    reader->wanted = wanted;
    gk_status status;
    while (!(status = gk_source_take(reader, &pass->cursor, CHUNK_SIZE, error))) {
        uint64_t rows = pass->cursor.counts.lines.rows;
        status = read_chunk(pass, error);
        if (!status)
            status = gk_meter_add(pass->meter, pass->cursor.counts.lines.rows - rows, 1, error);
        if (status) break;
    }
    gk_free(wanted);
    return status == GK_DONE ? GK_OK : status;
}

static gk_status read_table(gk_suggestion *suggestion, size_t number, gk_containment *containment,
                            gk_error *error) {
    gk_suggest_table *table = gk_suggest_table_at(suggestion, number);
    table_pass pass = {table, containment, .meter = &suggestion->meter};
    gk_source_cursor_init(&pass.cursor, NULL);
    pass.cursor.near_header_is_data = true;
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < GK_LENGTH(gk_input, &table->inputs); i++) {
        gk_source_reader *reader = NULL;
        status =
            gk_source_open(&table->options, &GK_ITEMS(gk_input, &table->inputs)[i], &reader, error);
        if (!status && !reader->empty) status = read_file(&pass, reader, error);
        gk_source_close(reader);
    }
    table->short_rows = pass.cursor.counts.short_rows;
    gk_source_cursor_release(&pass.cursor);
    gk_buf_release(&pass.text);
    return status;
}

/* A column of Arrow data keeps its type, unless it has ints that only text can hold. */
static void keep_type(gk_suggest_column *column) {
    const gk_profile *profile = &column->profile;
    column->whole = column->given == GK_FLOAT && profile->values && !profile->outliers &&
                    !(profile->ruled_out & GK_AS_WHOLE);
    column->digits = column->given == GK_STRING && gk_profile_type(profile) == GK_INT;
    column->type = column->whole                                  ? GK_INT
                   : column->given == GK_INT && profile->outliers ? GK_STRING
                                                                  : column->given;
}

/* A column that is named as a code or a version is text, even if it holds numbers. One that is
 * named as an id is text unless it holds whole numbers. */
static void choose_type(const gk_suggest_table *table, gk_suggest_column *column) {
    const gk_profile *profile = &column->profile;
    gk_type type = gk_profile_type(profile);
    bool code = gk_words_any(&column->words, " zip postal postcode phone isbn ");
    bool version = gk_words_any(&column->words, " version release ");
    if ((code && type == GK_INT) || ((code || version) && type == GK_FLOAT)) {
        column->type = GK_STRING;
        return;
    }
    column->near_type = code || version ? GK_NULL : gk_profile_near_type(profile);
    column->doubt = gk_profile_doubt(profile, table->semicolons);
    if (!column->doubt && type != GK_STRING && type != GK_INT && !gk_profile_is_whole(profile) &&
        gk_words_end_with(&column->words, GK_ID_WORDS))
        column->doubt = "";
    column->type = column->doubt ? GK_STRING : type;
}

/* A marker holds for the whole source, so one that a column of text has is text everywhere. */
static void choose_types(gk_suggest_table *table) {
    unsigned in_text = 0;
    for (gk_suggest_column *column = table->columns; column < table->columns + table->width;
         column++) {
        choose_type(table, column);
        if (column->type == GK_STRING && column->profile.values)
            in_text |= column->profile.markers & ~1U;
    }
    for (gk_suggest_column *column = table->columns; column < table->columns + table->width;
         column++) {
        if (column->profile.markers & in_text) column->type = GK_STRING;
        table->markers |= column->profile.markers & (column->type == GK_STRING ? 1 : ~0U);
        column->whole = column->type == GK_FLOAT && gk_profile_is_whole(&column->profile);
        if (column->whole) column->type = GK_INT;
    }
}

/* A column that is named like a key may have a few repeats. */
static bool choose_candidates(gk_suggest_table *table) {
    size_t count = 0;
    for (gk_suggest_column *column = table->columns; column < table->columns + table->width;
         column++) {
        bool id = gk_words_end_with(&column->words, GK_ID_WORDS);
        bool named = id && column == table->columns &&
                     (column->words.count == 1 ||
                      gk_words_shared(&table->words, &column->words) == table->words.count);
        column->absent = column->profile.empty +
                         (column->profile.markers & table->markers ? column->profile.marked : 0);
        column->candidate =
            count < MAX_CANDIDATES && !column->absent &&
            (id || (!column->doubt && !column->whole)) &&
            (column->type == GK_STRING || column->type == GK_INT) &&
            (gk_kmv_sample_unique_share(&column->profile.sample) >= (named ? 0.6 : 1) ||
             (named && !table->rows));
        count += column->candidate;
    }
    return count > 0;
}

static gk_status profile_table(void *suggestion, const gk_task *task) {
    return read_table(suggestion, task->number, NULL, task->error);
}

gk_status gk_suggest_profile_tables(gk_suggestion *suggestion, unsigned threads, gk_error *error) {
    gk_status status = gk_meter_start(&suggestion->meter, "finding types", 0, error);
    if (!status)
        status = gk_parallel_for(threads, gk_suggest_table_count(suggestion), profile_table,
                                 suggestion, error);
    if (!status) status = gk_meter_start(&suggestion->meter, "finding references", 0, error);
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++) {
        gk_suggest_table *table = gk_suggest_table_at(suggestion, i);
        if (!table->typed) choose_types(table);
        for (size_t j = 0; table->typed && j < table->width; j++)
            keep_type(&table->columns[j]);
        for (gk_suggest_column *column = table->columns; column < table->columns + table->width;
             column++)
            if (column->type == GK_STRING || column->type == GK_INT)
                gk_containment_add_sample(&suggestion->containment, &column->profile.sample);
    }
    for (size_t i = 0; !status && i < gk_suggest_table_count(suggestion); i++)
        if (choose_candidates(gk_suggest_table_at(suggestion, i)))
            status = read_table(suggestion, i, &suggestion->containment, error);
    if (!status && (suggestion->containment.wanted.failed || suggestion->containment.found.failed))
        return gk_fail_memory(error, NULL);
    return status;
}
