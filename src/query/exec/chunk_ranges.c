#include "query/exec/chunk_ranges.h"

#include "expr/eval/compare.h"

/* Returns -1 if all the range's values are below the given one, 1 if all are above it, and 0 if
 * neither is sure. */
static int compare_range(gk_type_code code, const gk_value_range *range, const gk_value *value) {
    if (code == GK_STRING && value->type == GK_STRING) {
        uint8_t text[GK_RANGE_TEXT_SIZE] = {0};
        if (value->as.string.size)
            memcpy(text, value->as.string.data, gk_min(value->as.string.size, sizeof text));
        return (memcmp(range->least_text, text, sizeof text) > 0) -
               (memcmp(range->greatest_text, text, sizeof text) < 0);
    }
    if (code == value->type && gk_type_has_time(value->type))
        return ((int64_t)range->least > value->as.datetime.seconds) -
               ((int64_t)range->greatest < value->as.datetime.seconds);
    if (!gk_type_code_is_word(code)) return 0;
    gk_value least = gk_value_from_word(code, range->least);
    gk_value greatest = gk_value_from_word(code, range->greatest);
    return (gk_compare(GK_GREATER, &least, value) == GK_TRUE) -
           (gk_compare(GK_LESS, &greatest, value) == GK_TRUE);
}

static gk_status may_hold(gk_executor *worker, gk_column_reader *chunk,
                          const gk_scan_bound *bound) {
    gk_relation relation = bound->constraint->relation;
    for (gk_column *column = chunk->columns; column < chunk->columns + chunk->column_count;
         column++) {
        const gk_value_range *range;
        if (column->name != bound->constraint->field->of_vertices || column->code == GK_LABEL)
            continue;
        gk_status status = gk_columns_range(chunk, column, &range, &worker->failure);
        if (status || !range) return status;
        int side = compare_range(column->code, range, &bound->value);
        if (!side || relation == (side < 0 ? GK_UP_TO : GK_FROM)) return GK_OK;
    }
    return GK_DONE;
}

bool gk_skip_chunks(gk_executor *worker, const gk_scan_bound *bounds, size_t count, gk_span *span,
                    gk_id *end) {
    for (*end = span->end; span->first < span->end; span->first = *end) {
        gk_column_reader *chunk;
        if (!gk_eval_tick(&worker->eval) ||
            gk_column_cache_seek(&worker->graph.vertices, span->first, &chunk, &worker->failure))
            return false;
        *end = gk_min(span->end, chunk->first + chunk->count);
        gk_status status = GK_OK;
        for (size_t i = 0; !status && i < count; i++)
            status = may_hold(worker, chunk, &bounds[i]);
        if (status != GK_DONE) return !status;
    }
    return true;
}
