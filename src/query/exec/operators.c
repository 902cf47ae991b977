/* Operators that work on one row at a time. */
#include "query/exec/operators.h"
#include "expr/eval/arithmetic.h"
#include "expr/eval/call.h"

typedef struct {
    gk_op op;
    const gk_expr *expr;
    size_t slot;
    gk_type type;
    gk_value list; /* from here on, for unwinding */
    uint64_t next;
    uint64_t count;
    int64_t range[3]; /* first, last and step, if the list is not made */
} row_op;

static row_op *add(gk_query *query, gk_pipeline *pipeline, const gk_op_kind *kind, size_t slot,
                   const gk_expr *expr) {
    row_op *op = gk_op_add(query, pipeline, kind);
    if (!op) return NULL;
    op->slot = slot;
    op->expr = expr;
    gk_op_describe(query, pipeline, "%.*s", GK_SHOWN(expr->source));
    return op;
}

static gk_status filter(gk_query *query, gk_op *op, bool first) {
    gk_truth truth = GK_FALSE;
    const gk_expr *test = ((row_op *)op)->expr;
    if (!first || gk_evaluate_truth(&query->eval, test, &truth))
        return truth == GK_TRUE ? GK_OK : GK_DONE;
    return gk_query_fail_in(query, test);
}

void gk_add_filter(gk_query *query, gk_pipeline *pipeline, const gk_expr *test) {
    static const gk_op_kind kind = {"Filter", sizeof(row_op), filter, NULL};
    add(query, pipeline, &kind, GK_NO_SLOT, test);
}

static gk_status compute(gk_query *query, gk_op *op, bool first) {
    const row_op *own = (row_op *)op;
    if (!first) return GK_DONE;
    query->versions[own->slot]++;
    return gk_evaluate(&query->eval, own->expr, &query->eval.slots[own->slot])
               ? GK_OK
               : query->failure.status;
}

void gk_add_compute(gk_query *query, gk_pipeline *pipeline, size_t slot, const gk_expr *expr) {
    static const gk_op_kind kind = {"Compute", sizeof(row_op), compute, NULL};
    add(query, pipeline, &kind, slot, expr);
}

static gk_status require(gk_query *query, gk_op *op, bool first) {
    const row_op *own = (row_op *)op;
    const gk_value *value = &query->eval.slots[own->slot];
    if (!first || value->type == GK_NULL) return GK_DONE;
    if (value->type == own->type) return GK_OK;
    gk_eval_fail_type(&query->eval, "this part of a pattern",
                      own->type == GK_VERTEX ? "a vertex"
                      : own->type == GK_EDGE ? "an edge"
                                             : "a list of edges",
                      value);
    return gk_query_fail_in(query, own->expr);
}

void gk_add_require(gk_query *query, gk_pipeline *pipeline, const gk_expr *variable, size_t slot,
                    gk_type type) {
    static const gk_op_kind kind = {"Require", sizeof(row_op), require, NULL};
    row_op *op = add(query, pipeline, &kind, slot, variable);
    if (op) op->type = type;
}

/* A sound call of range() is counted through, and any other left to the evaluator. */
static bool start_range(gk_eval *eval, row_op *own) {
    const gk_expr *call = own->expr;
    int64_t *range = own->range;
    range[2] = call->kind == GK_EXPR_CALL && strcmp(call->function->name, "range") == 0;
    for (size_t i = 0; range[2] && i < call->count; i++) {
        gk_value argument;
        if (!gk_evaluate(eval, call->arguments[i], &argument)) return false;
        range[i] = argument.as.integer;
        if (argument.type != GK_INT) range[2] = 0;
    }
    if (range[2]) own->count = gk_range_length(range[0], range[1], range[2]);
    return true;
}

/* What is no list counts as a list of itself. */
static gk_status unwind(gk_query *query, gk_op *op, bool first) {
    row_op *own = (row_op *)op;
    const gk_value *list = &own->list;
    if (first) {
        if (!start_range(&query->eval, own) ||
            (!own->range[2] && !gk_evaluate(&query->eval, own->expr, &own->list)))
            return query->failure.status;
        if (!own->range[2])
            own->count = list->type == GK_LIST ? list->as.list.count : list->type != GK_NULL;
        own->next = 0;
    }
    if (own->next == own->count) return GK_DONE;
    uint64_t at = own->next++;
    if (own->range[2])
        gk_set_int(&query->eval.slots[own->slot],
                   (int64_t)((uint64_t)own->range[0] + at * (uint64_t)own->range[2]));
    else
        gk_query_set(query, own->slot, list->type == GK_LIST ? &list->as.list.items[at] : list);
    return GK_OK;
}

void gk_add_unwind(gk_query *query, gk_pipeline *pipeline, size_t slot, const gk_expr *list) {
    static const gk_op_kind kind = {"Unwind", sizeof(row_op), unwind, NULL};
    add(query, pipeline, &kind, slot, list);
}
