#include "query/exec/explain.h"

#include <math.h>

#include "base/text.h"
#include "query/exec/pipeline.h"

enum { STEP, DETAIL, ESTIMATE, ROWS, TIME, COLUMNS };

typedef struct {
    gk_op_state base;
    gk_buf values;
    size_t next;
} explain_state;

/* Returns the text on one line, and without a character that has been cut in half. */
static gk_value tidy(gk_arena *arena, gk_bytes text) {
    char *line = gk_arena_alloc(arena, text.size + 1, 1);
    size_t size = 0;
    for (size_t i = 0; line && i < text.size; i++) {
        bool blank = text.data[i] <= ' ';
        if (!blank || (size && line[size - 1] != ' '))
            line[size++] = (char)(blank ? ' ' : text.data[i]);
    }
    return gk_value_from_text(gk_text_trim((gk_bytes){
        (const uint8_t *)line, gk_text_valid_prefix((gk_bytes){(const uint8_t *)line, size})}));
}

/* Adds up what all workers have done in a step. An operator that wraps a pipeline may have a hidden
 * part at the end of that. */
static void measure(gk_query *query, const gk_op *op, gk_value *row) {
    const gk_op *last = op->wraps ? op->inner->last : NULL;
    uint64_t given = 0;
    int64_t nanoseconds = 0;
    for (size_t i = 0; i < gk_executor_count(query); i++) {
        const gk_executor *worker = gk_executor_at(query, i);
        const gk_op_state *state = gk_state_of(worker, op);
        /* Every worker makes the rows before a Split. */
        given = op->is_shared ? gk_max(given, state->given) : given + state->given;
        nanoseconds += state->nanoseconds;
        if (last && last->kind->flags & GK_HIDDEN)
            nanoseconds += ((const gk_op_state *)gk_state_of(worker, last))->nanoseconds;
    }
    row[ROWS] = gk_int((int64_t)given);
    row[TIME] = gk_float(round((double)nanoseconds / 1e3) / 1e3);
}

/* `op` is NULL for the heading of a subquery. */
static void add_row(gk_executor *worker, gk_buf *values, int depth, const gk_op *op,
                    gk_bytes detail) {
    gk_arena *arena = &worker->eval.arena;
    const char *step =
        gk_arena_format(arena, "%*s%s", 2 * depth, "", op ? op->kind->name : "Subquery");
    gk_value row[COLUMNS] = {gk_string(step ? step : ""), tidy(arena, detail)};
    if (op && op->rows >= 0) row[ESTIMATE] = gk_int((int64_t)fmin(ceil(op->rows), 1e18));
    if (op) measure(worker->query, op, row);
    gk_buf_add(values, row, sizeof row);
}

/* Adds a row for each operator. The pipeline that one wraps is shown before it, and what it runs
 * for each row is indented below it. */
static void add_pipeline(gk_executor *worker, gk_buf *values, const gk_pipeline *pipeline,
                         int depth) {
    for (const gk_op *op = pipeline->first; op && !(op->kind->flags & GK_HIDDEN); op = op->after) {
        if (op->wraps) add_pipeline(worker, values, op->inner, depth);
        add_row(worker, values, depth, op, gk_bytes_of(op->detail ? op->detail : ""));
        for (size_t i = 0; !op->wraps && i < op->inner_count; i++)
            add_pipeline(worker, values, &op->inner[i], depth + 1);
    }
}

static gk_status list_steps(gk_executor *worker, const gk_op *op, explain_state *state) {
    const gk_prepared *query = worker->query->prepared;
    gk_status status = query->mode == GK_PROFILE ? GK_OK : GK_DONE;
    gk_rows *unused;
    for (gk_rows *input = &state->base.rows; !status; input = NULL)
        status = gk_pull(worker, op->inner, input, &unused);
    if (status != GK_DONE) return status;
    state->values.budget = worker->budget;
    add_pipeline(worker, &state->values, op->inner, 0);
    for (const gk_subquery *subquery = query->subqueries; subquery; subquery = subquery->next) {
        add_row(worker, &state->values, 0, NULL, subquery->expr->source);
        add_pipeline(worker, &state->values, &subquery->plan, 1);
    }
    return state->values.failed || worker->eval.arena.failed ? gk_executor_fail_memory(worker)
                                                             : GK_OK;
}

static gk_status next(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                      gk_rows **out) {
    explain_state *state = (explain_state *)base;
    gk_status status = first ? list_steps(worker, op, state) : GK_OK;
    if (status || state->next == GK_LENGTH(gk_value, &state->values))
        return status ? status : GK_DONE;
    if (!(*out = gk_rows_repeat(&base->rows, &base->output, 1))) return GK_NO_MEMORY;
    for (size_t i = 0; i < COLUMNS; i++)
        if (!gk_rows_set(
                *out, i,
                gk_rows_constant(*out, &GK_ITEMS(gk_value, &state->values)[state->next++])))
            return GK_NO_MEMORY;
    return GK_OK;
}

static void release(const gk_op *op, gk_op_state *state) {
    (void)op;
    gk_buf_release(&((explain_state *)state)->values);
}

void gk_add_explain(gk_prepared *query) {
    static const gk_op_kind kind = {
        "Explain", sizeof(gk_op), sizeof(explain_state), GK_BY_ROW | GK_HIDDEN, next, release};
    static const char *const names[COLUMNS] = {"step", "detail", "estimated rows", "rows", "ms"};
    size_t count = query->mode == GK_PROFILE ? COLUMNS : ROWS;
    query->columns = gk_prepared_alloc(query, count, sizeof(gk_item));
    if (!gk_op_wrap(query, &query->plan, &kind)) return;
    for (size_t i = 0; i < count; i++)
        query->columns[i] =
            (gk_item){i + 1 < count ? &query->columns[i + 1] : NULL, .name = names[i], .slot = i};
}
