#include "query/exec/value_counts.h"

#include "base/u64_map.h"

enum { ENOUGH_COUNTS = 1024 }; /* with more, a search of them would leave the processor's cache */

typedef struct {
    gk_query *query;
    gk_buf *counts;
    gk_u64_map positions; /* by packed word: the index of its count, plus one */
    unsigned form;        /* the code and scale of those words */
} counter;

static void add_count(gk_buf *counts, gk_id vertex, uint64_t count) {
    if (count) gk_buf_add(counts, &(gk_value_count){vertex, count}, sizeof(gk_value_count));
}

static void count_words(counter *c, const gk_column_reader *chunk, const gk_column *column) {
    unsigned form = (unsigned)column->code << 8 | column->scale;
    size_t lacking = 0;
    if (form != c->form) gk_u64_map_release(&c->positions);
    c->form = form;
    for (size_t i = 0; i < column->count && !c->counts->failed; i++) {
        uint64_t word = gk_packed_at(&column->words, i);
        size_t position = gk_u64_map_get(&c->positions, word);
        if (position) {
            GK_ITEMS(gk_value_count, c->counts)[position - 1].count++;
            continue;
        }
        add_count(c->counts, chunk->first + (column->rows ? column->rows[i] : i), 1);
        gk_u64_map_add(&c->positions, word, GK_LENGTH(gk_value_count, c->counts));
    }
    while (column->rows && lacking < column->count && column->rows[lacking] == lacking)
        lacking++;
    add_count(c->counts, chunk->first + lacking, chunk->count - column->count);
}

static bool count_chunk(counter *c, const gk_property_name *field, gk_span *span) {
    gk_error *error = &c->query->failure;
    gk_column_reader *chunk = NULL;
    gk_column *column = NULL;
    size_t columns = 0;
    gk_value any;
    if (field && gk_column_cache_seek(&c->query->graph.vertices, span->first, &chunk, error))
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
        add_count(c->counts, taken.first, taken.end - taken.first);
    else if (packed && column->scale != GK_UNSCALED)
        count_words(c, chunk, column);
    else
        while (taken.first < taken.end)
            add_count(c->counts, taken.first++, 1);
    return !c->counts->failed || gk_eval_fail_memory(&c->query->eval);
}

bool gk_count_values(gk_query *query, const gk_property_name *field, gk_span *span,
                     gk_buf *counts) {
    counter c = {query, counts, .positions.budget = &query->budget};
    bool counted = true;
    do
        counted = count_chunk(&c, field, span) && gk_eval_tick(&query->eval);
    while (counted && gk_u64_map_size(&c.positions) && span->first < span->end &&
           GK_LENGTH(gk_value_count, counts) < ENOUGH_COUNTS);
    gk_u64_map_release(&c.positions);
    return counted;
}
