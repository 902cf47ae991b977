/* Counting the values of a column where they lie packed, without a row for each. */
#include "query/find.h"

enum { WIDEST = 10 }; /* bits; with more, most values of a chunk would differ */

static void add_sample(gk_buf *samples, gk_id vertex, uint64_t count) {
    if (count) gk_buf_add(samples, &(gk_value_sample){vertex, count}, sizeof(gk_value_sample));
}

static void count_words(const gk_column_reader *chunk, const gk_column *column, gk_buf *samples) {
    struct {
        uint16_t count;
        uint16_t last;
    } seen[1 << WIDEST];
    gk_packed words = column->words;
    size_t lacking = 0;
    words.base = 0;
    memset(seen, 0, sizeof *seen << words.width);
    for (size_t i = 0; i < column->count; i++) {
        uint64_t word = gk_packed_at(&words, i);
        seen[word].count++;
        seen[word].last = (uint16_t)i;
    }
    for (size_t word = 0; word <= words.mask; word++)
        if (seen[word].count)
            add_sample(samples,
                       chunk->first +
                           (column->rows ? column->rows[seen[word].last] : seen[word].last),
                       seen[word].count);
    while (column->rows && lacking < column->count && column->rows[lacking] == lacking)
        lacking++;
    add_sample(samples, chunk->first + lacking, chunk->count - column->count);
}

bool gk_sample_values(gk_query *query, const gk_property_name *field, gk_span *span,
                      gk_buf *samples) {
    gk_column_reader *chunk = NULL;
    gk_column *column = NULL;
    size_t columns = 0;
    gk_value any;
    if (field && gk_column_cache_seek(&query->graph.vertices, span->first, &chunk, &query->failure))
        return false;
    for (size_t i = 0; chunk && i < chunk->column_count; i++)
        if (chunk->columns[i].name == field->of_vertices && chunk->columns[i].code != GK_LABEL)
            column = &chunk->columns[i], columns++;
    gk_span taken = {span->first,
                     chunk ? gk_min(span->end, chunk->first + chunk->count) : span->end};
    span->first = taken.end;
    bool packed =
        columns == 1 && gk_code_is_word(column->code) && taken.end - taken.first == chunk->count;
    if (packed && gk_columns_value(chunk, column, taken.first, NULL, &any, &query->failure))
        return false;
    if (columns == 0)
        add_sample(samples, taken.first, taken.end - taken.first);
    else if (packed && column->scale != GK_UNSCALED && column->words.width <= WIDEST)
        count_words(chunk, column, samples);
    else
        while (taken.first < taken.end)
            add_sample(samples, taken.first++, 1);
    return !samples->failed || gk_eval_fail_memory(&query->eval);
}
