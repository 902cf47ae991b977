#include "query/exec/subquery.h"

#include "value/copy.h"

static bool searches(const gk_pipeline *pipeline) {
    for (const gk_op *op = pipeline->first; op; op = op->after) {
        if (op->kind->flags & GK_SEARCHES) return true;
        for (size_t i = 0; i < op->inner_count; i++)
            if (searches(&op->inner[i])) return true;
    }
    return false;
}

/* Adds a batch's weights to the counts of the rows that it stems from, and gives the last of those.
 */
static bool add_weights(gk_rows *found, const gk_rows *start, uint64_t *counts, size_t *last) {
    gk_pick origins[GK_BATCH_ROWS];
    const gk_values *weights;
    if (!gk_rows_find(found, GK_WEIGHTS, &weights)) return false;
    gk_rows_trace(found, start, origins);
    uint64_t all = 0;
    for (size_t i = 0; i < found->count; i++) {
        all |= counts[origins[i]] += gk_weight_at(weights, i);
        *last = origins[i];
    }
    return all <= INT64_MAX || gk_eval_fail_overflow(&found->worker->eval);
}

/* Once a row has a match, its others are of no use to `any`. If they fill a second batch, the
 * pipeline is given up, and started again at the next row. */
bool gk_count_matches(gk_rows *rows, const gk_pipeline *pipeline, bool any, uint64_t *counts) {
    size_t most = any && searches(pipeline) ? 1 : rows->count;
    memset(counts, 0, rows->count * sizeof *counts);
    for (size_t first = 0, done; first < rows->count; first += done) {
        gk_rows start = gk_rows_slice(rows, rows->arena, first, gk_min(most, rows->count - first));
        gk_rows *found;
        gk_status status;
        size_t last = SIZE_MAX;
        start.is_unweighted = true;
        for (gk_rows *input = &start; !(status = gk_pull(rows->worker, pipeline, input, &found));
             input = NULL) {
            size_t before = last;
            if (!add_weights(found, &start, counts + first, &last)) return false;
            if (any && (last == before || last + 1 == start.count)) break;
        }
        if (status > GK_DONE) return false;
        done = status ? start.count : last + 1;
    }
    return true;
}

/* Collects a subquery's column for one row into a list. */
static bool collect(gk_rows *start, const gk_subquery *subquery, gk_buf *items, gk_value *list) {
    gk_eval *eval = &start->worker->eval;
    gk_rows *found;
    gk_status status;
    items->size = 0;
    for (gk_rows *input = start; !(status = gk_pull(start->worker, &subquery->plan, input, &found));
         input = NULL) {
        const gk_values *column = gk_rows_get(found, subquery->body->columns->slot);
        gk_value *added = gk_buf_extend(items, found->count * sizeof *added);
        if (!column || !added) return gk_eval_fail_memory(eval);
        for (size_t i = 0; i < found->count; i++) {
            gk_values_get(column, i, &added[i]);
            if (!gk_value_deep_copy(&eval->arena, &added[i])) return gk_eval_fail_memory(eval);
        }
    }
    gk_value *kept =
        status == GK_DONE ? gk_eval_list(eval, GK_LENGTH(gk_value, items), list) : NULL;
    if (kept && items->size) memcpy(kept, items->data, items->size);
    return kept && gk_eval_check_size(eval, list);
}

static const gk_values *collect_each(gk_rows *rows, const gk_subquery *subquery) {
    gk_buf items = {.budget = rows->worker->budget};
    gk_values *lists = gk_rows_vector(rows, GK_MIXED);
    for (size_t row = 0; lists && row < rows->count; row++) {
        gk_rows start = gk_rows_slice(rows, rows->arena, row, 1);
        gk_value list = {.type = GK_NULL};
        start.is_unweighted = true;
        if (!collect(&start, subquery, &items, &list) ||
            !gk_values_put(rows->worker, rows->arena, lists, row, &list))
            lists = NULL;
    }
    gk_buf_release(&items);
    return lists ? gk_values_settle(lists, rows->count) : NULL;
}

const gk_values *gk_run_subquery(gk_rows *rows, const gk_subquery *subquery) {
    if (subquery->kind == GK_ALL_VALUES) return collect_each(rows, subquery);
    bool any = subquery->kind == GK_ANY_ROW;
    gk_values *out = gk_rows_vector(rows, any ? GK_BOOL : GK_INT);
    if (!out || !gk_count_matches(rows, &subquery->plan, any, &out->words->bits)) return NULL;
    for (size_t i = 0; any && i < rows->count; i++)
        out->words[i].bits = out->words[i].bits > 0;
    return out;
}
