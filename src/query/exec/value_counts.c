/* Counting the values of a column where they lie packed, without a row for each. */
#include "query/exec/find.h"

enum { ENOUGH_SAMPLES = 1024 }; /* with more, a search of them would leave the processor's cache */

typedef struct {
    gk_query *query;
    gk_buf *samples;
    gk_u64_map places; /* by word: the index of its sample, plus one */
    unsigned form;     /* the code and scale of those words */
} sampler;

static void add_sample(gk_buf *samples, gk_id vertex, uint64_t count) {
    if (count) gk_buf_add(samples, &(gk_value_sample){vertex, count}, sizeof(gk_value_sample));
}

static void count_words(sampler *s, const gk_column_reader *chunk, const gk_column *column) {
    unsigned form = (unsigned)column->code << 8 | column->scale;
    size_t lacking = 0;
    if (form != s->form) gk_u64_map_release(&s->places);
    s->form = form;
    for (size_t i = 0; i < column->count && !s->samples->failed; i++) {
        uint64_t word = gk_packed_at(&column->words, i);
        size_t place = gk_u64_map_get(&s->places, word);
        if (place) {
            GK_ITEMS(gk_value_sample, s->samples)[place - 1].count++;
            continue;
        }
        add_sample(s->samples, chunk->first + (column->rows ? column->rows[i] : i), 1);
        gk_u64_map_add(&s->places, word, GK_LENGTH(gk_value_sample, s->samples));
    }
    while (column->rows && lacking < column->count && column->rows[lacking] == lacking)
        lacking++;
    add_sample(s->samples, chunk->first + lacking, chunk->count - column->count);
}

static bool sample_chunk(sampler *s, const gk_property_name *field, gk_span *span) {
    gk_error *error = &s->query->failure;
    gk_column_reader *chunk = NULL;
    gk_column *column = NULL;
    size_t columns = 0;
    gk_value any;
    if (field && gk_column_cache_seek(&s->query->graph.vertices, span->first, &chunk, error))
        return false;
    for (size_t i = 0; chunk && i < chunk->column_count; i++)
        if (chunk->columns[i].name == field->of_vertices && chunk->columns[i].code != GK_LABEL)
            column = &chunk->columns[i], columns++;
    gk_span taken = {span->first,
                     chunk ? gk_min(span->end, chunk->first + chunk->count) : span->end};
    span->first = taken.end;
    bool packed = columns == 1 && gk_type_code_is_word(column->code) &&
                  taken.end - taken.first == chunk->count;
    if (packed && gk_columns_value(chunk, column, taken.first, NULL, &any, error)) return false;
    if (columns == 0)
        add_sample(s->samples, taken.first, taken.end - taken.first);
    else if (packed && column->scale != GK_UNSCALED)
        count_words(s, chunk, column);
    else
        while (taken.first < taken.end)
            add_sample(s->samples, taken.first++, 1);
    return !s->samples->failed || gk_eval_fail_memory(&s->query->eval);
}

bool gk_sample_values(gk_query *query, const gk_property_name *field, gk_span *span,
                      gk_buf *samples) {
    sampler s = {query, samples, .places.budget = &query->budget};
    bool sampled = true;
    do
        sampled = sample_chunk(&s, field, span) && gk_eval_tick(&query->eval);
    while (sampled && gk_u64_map_size(&s.places) && span->first < span->end &&
           GK_LENGTH(gk_value_sample, samples) < ENOUGH_SAMPLES);
    gk_u64_map_release(&s.places);
    return sampled;
}
