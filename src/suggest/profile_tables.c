#include "suggest/profile_tables.h"

#include "base/parallel.h"
#include "source/csv/row_reader.h"

enum { MAX_CANDIDATES = 8 };

/* Profiles every column, or if `containment` is not NULL, probes it with the values of the
 * candidate keys. */
static gk_status read_table(gk_suggest_table *table, gk_containment *containment, gk_error *error) {
    gk_status status = GK_OK;
    for (size_t file = 0; !status && file < GK_LENGTH(gk_input, &table->inputs); file++) {
        gk_csv_reader scan;
        status = gk_csv_reader_open(&scan, &GK_ITEMS(gk_input, &table->inputs)[file], &table->csv,
                                    NULL, error);
        size_t width = gk_min(table->width, gk_column_names_count(&scan.layout.column_names));
        while (!status && !(status = gk_csv_reader_next(&scan, error))) {
            bool counts = !containment && gk_csv_row_is_data(&scan.rows);
            table->rows += counts;
            table->short_rows += counts && scan.rows.record.count < width;
            for (size_t i = 0; gk_csv_row_is_data(&scan.rows) && i < width; i++) {
                gk_suggest_column *column = &table->columns[i];
                if (!containment)
                    gk_profile_add(&column->profile, &scan.rows.fields[i]);
                else if (column->candidate)
                    gk_containment_probe(containment, (uintptr_t)column,
                                         gk_profile_identity(&scan.rows.fields[i]));
            }
        }
        gk_csv_reader_close(&scan);
        if (status == GK_DONE) status = GK_OK;
    }
    return status;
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
    return read_table(gk_suggest_table_at(suggestion, task->number), NULL, task->error);
}

gk_status gk_suggest_profile_tables(gk_suggestion *suggestion, unsigned threads, gk_error *error) {
    gk_status status = gk_parallel_for(threads, gk_suggest_table_count(suggestion), profile_table,
                                       suggestion, error);
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++) {
        gk_suggest_table *table = gk_suggest_table_at(suggestion, i);
        choose_types(table);
        for (gk_suggest_column *column = table->columns; column < table->columns + table->width;
             column++)
            if (column->type == GK_STRING || column->type == GK_INT)
                gk_containment_add_sample(&suggestion->containment, &column->profile.sample);
    }
    for (size_t i = 0; !status && i < gk_suggest_table_count(suggestion); i++)
        if (choose_candidates(gk_suggest_table_at(suggestion, i)))
            status =
                read_table(gk_suggest_table_at(suggestion, i), &suggestion->containment, error);
    if (!status && (suggestion->containment.wanted.failed || suggestion->containment.found.failed))
        return gk_fail_memory(error, NULL);
    return status;
}
