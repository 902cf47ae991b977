#include "query/procedures/operator.h"

#include "query/exec/evaluate.h"
#include "query/exec/operators.h"
#include "query/procedures/procedure.h"

typedef struct {
    gk_op op;
    const gk_clause *clause;
} call_op;

typedef struct {
    gk_op_state base;
    gk_buf rows;
    size_t given; /* of those rows */
} call_state;

static bool evaluate_arguments(gk_rows *row, const gk_expr *expr, gk_invocation *call) {
    for (size_t i = 0; i < expr->count; i++) {
        const gk_values *values = gk_evaluate_rows(row, expr->arguments[i]);
        gk_value *argument = &call->arguments[i];
        if (!values) return false;
        gk_values_get(values, 0, argument);
        const char *needs = gk_argument_mismatch(expr->function->signature[i], argument->type);
        if (needs && argument->type != GK_NULL)
            return gk_eval_fail_type(call->eval, expr->function->name, needs, argument);
    }
    return true;
}

static bool invoke(gk_executor *worker, const gk_procedure_call *call, call_state *state) {
    gk_invocation invocation = {call->procedure, worker, &worker->eval, worker->graph.schema,
                                .rows = &state->rows};
    state->rows.budget = worker->budget;
    gk_buf_reset(&state->rows, GK_MIB);
    state->given = 0;
    return evaluate_arguments(&state->base.rows, call->expr, &invocation) &&
           call->procedure->run(&invocation);
}

/* Gives a batch one of the procedure's columns. `first` is that column's value in the first row. */
static bool set_column(gk_rows *out, size_t slot, const gk_value *first, size_t width) {
    gk_values *values = gk_rows_vector(out, GK_MIXED);
    for (size_t row = 0; values && row < out->count; row++)
        if (!gk_values_put(out->worker, out->arena, values, row, &first[row * width])) return false;
    return values && gk_rows_set(out, slot, gk_values_settle(values, out->count));
}

static gk_status next(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                      gk_rows **out) {
    const gk_clause *clause = ((const call_op *)op)->clause;
    call_state *state = (call_state *)base;
    size_t width = clause->call.procedure->width;
    if (first && !invoke(worker, &clause->call, state))
        return gk_executor_fail_in(worker, clause->call.expr);
    size_t count = gk_min(GK_LENGTH(gk_value, &state->rows) / width - state->given, GK_BATCH_ROWS);
    if (!count) return GK_DONE;
    const gk_value *row = GK_ITEMS(gk_value, &state->rows) + state->given * width;
    state->given += count;
    bool made = (*out = gk_rows_repeat(&base->rows, &base->output, count));
    for (const gk_item *item = clause->items; made && item; item = item->next)
        made = set_column(*out, item->slot, row + item->expr->value.as.integer, width);
    return gk_status_of(worker, made);
}

static void release(const gk_op *op, gk_op_state *state) {
    (void)op;
    gk_buf_release(&((call_state *)state)->rows);
}

void gk_add_procedure_call(gk_prepared *query, gk_pipeline *pipeline, const gk_clause *clause) {
    static const gk_op_kind kind = {
        "Procedure", sizeof(call_op), sizeof(call_state), GK_BY_ROW | GK_SEARCHES, next, release};
    call_op *op = gk_op_add(query, pipeline, &kind);
    if (!op) return;
    op->clause = clause;
    query->has_virtual |= clause->call.procedure->gives_virtual;
    gk_op_describe(query, pipeline, "%.*s", GK_SHOWN(clause->call.expr->source));
    if (clause->call.where) gk_add_filter(query, pipeline, clause->call.where);
}
