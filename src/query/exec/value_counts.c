#include "query/exec/value_counts.h"

#include "base/u64_map.h"

enum { ENOUGH_COUNTS = 1024 }; /* with more, a search of them would leave the processor's cache */

typedef struct {
    gk_query *query;
    gk_buf *counts;
    gk_u64_map positions; /* by word: the index of its count, plus one */
    gk_type_code type;    /* of those words; GK_NULL until there is one */
    gk_arena arena;
} counter;

static void add_count(gk_buf *counts, gk_id vertex, uint64_t count) {
    if (count) gk_buf_add(counts, &(gk_value_count){vertex, count}, sizeof(gk_value_count));
}

static void count_word(counter *c, gk_id vertex, uint64_t word) {
    size_t position = gk_u64_map_get(&c->positions, word);
    if (position) {
        GK_ITEMS(gk_value_count, c->counts)[position - 1].count++;
        return;
    }
    add_count(c->counts, vertex, 1);
    gk_u64_map_add(&c->positions, word, GK_LENGTH(gk_value_count, c->counts));
}

/* Only words of one type are counted together, and the vertices that have no value. */
static void count_vector(counter *c, gk_id first, size_t count, const gk_vector *values) {
    gk_value_count lacking = {0};
    for (size_t i = 0; i < count && !c->counts->failed; i++) {
        gk_type_code type = values->types[i];
        if (!c->type && gk_type_code_is_word(type)) c->type = type;
        if (type == GK_NULL)
            lacking.vertex = lacking.count++ ? lacking.vertex : first + i;
        else if (type == c->type)
            count_word(c, first + i, values->words[i]);
        else
            add_count(c->counts, first + i, 1);
    }
    add_count(c->counts, lacking.vertex, lacking.count);
}

/* Counts vertices of one chunk. They are read only if their values may be words. */
static bool count_batch(counter *c, const gk_property_name *field, gk_span *span) {
    gk_error *error = &c->query->failure;
    gk_column_reader *chunk = NULL;
    gk_id first = span->first;
    bool any = false;
    bool words = false;
    if (field && gk_column_cache_seek(&c->query->graph.vertices, first, &chunk, error))
        return false;
    for (size_t i = 0; chunk && i < chunk->column_count; i++) {
        const gk_column *column = &chunk->columns[i];
        any |= column->name == field->of_vertices && column->code != GK_LABEL;
        words |= column->name == field->of_vertices && gk_type_code_is_word(column->code);
    }
    size_t count = (chunk ? gk_min(span->end, chunk->first + chunk->count) : span->end) - first;
    if (any) count = gk_min(count, GK_BATCH_ROWS);
    span->first += count;
    if (!any) add_count(c->counts, first, count);
    for (size_t i = 0; any && !words && i < count; i++)
        add_count(c->counts, first + i, 1);
    if (words) {
        gk_vector values;
        gk_arena_reset(&c->arena);
        if (!gk_vector_allocate(&values, count, &c->arena))
            return gk_eval_fail_memory(&c->query->eval);
        if (gk_columns_read_vector(chunk, (gk_column_key){field->of_vertices, false}, first, count,
                                   &c->arena, &values, error))
            return false;
        count_vector(c, first, count, &values);
    }
    return !c->counts->failed || gk_eval_fail_memory(&c->query->eval);
}

bool gk_count_values(gk_query *query, const gk_property_name *field, gk_span *span,
                     gk_buf *counts) {
    counter c = {query, counts, .positions.budget = &query->budget, .arena.budget = &query->budget};
    bool counted = true;
    do
        counted = count_batch(&c, field, span) && gk_eval_tick(&query->eval);
    while (counted && gk_u64_map_size(&c.positions) && span->first < span->end &&
           GK_LENGTH(gk_value_count, counts) < ENOUGH_COUNTS);
    gk_u64_map_release(&c.positions);
    gk_arena_release(&c.arena);
    return counted;
}
