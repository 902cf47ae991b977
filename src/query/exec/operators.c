#include "query/exec/operators.h"

#include "expr/eval/arithmetic.h"
#include "expr/eval/call.h"
#include "query/exec/row_set.h"

typedef struct {
    gk_op op;
    const gk_expr *expr;
    size_t slot;
    gk_type type;
    gk_value list; /* this and the rest are for UNWIND */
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

/* Prepares to count through a valid call of range(), without making its list. For any other
 * expression it sets the step to 0, which leaves the list to the evaluator. */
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

/* Gives each item of a list. Null has no items, and any other value counts as a list of one. */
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

typedef struct {
    gk_op op;
    const gk_clause *clause;
    bool ended;
    uint64_t left;
} clause_op;

static gk_status optional(gk_query *query, gk_op *op, bool first) {
    clause_op *own = (clause_op *)op;
    gk_status status = !first && own->ended ? GK_DONE : gk_pull(query, op->inner, first);
    own->ended = status == GK_DONE;
    if (!first || !own->ended) return status;
    for (size_t slot = own->clause->first_slot; slot < own->clause->end_slot; slot++)
        gk_set_null(&query->eval.slots[slot]);
    return GK_OK;
}

void gk_add_optional(gk_query *query, gk_pipeline *pipeline, gk_pipeline inner,
                     const gk_clause *clause) {
    static const gk_op_kind kind = {"Optional", sizeof(clause_op), optional, NULL};
    clause_op *op = gk_op_nest(query, pipeline, &kind, inner);
    if (op) op->clause = clause;
}

static bool take_count(gk_query *query, const gk_expr *expr, const char *who, uint64_t *count) {
    gk_value value;
    if (!expr) return true;
    if (!gk_evaluate(&query->eval, expr, &value)) return false;
    if (value.type == GK_INT && value.as.integer >= 0)
        return *count = (uint64_t)value.as.integer, true;
    gk_eval_fail_type(&query->eval, who, "an int of 0 or more", &value);
    return !gk_query_fail_in(query, expr);
}

bool gk_slice_bounds(gk_query *query, const gk_clause *clause, uint64_t *skip, uint64_t *limit) {
    *skip = 0;
    *limit = INT64_MAX;
    return take_count(query, clause->skip, "SKIP", skip) &&
           take_count(query, clause->limit, "LIMIT", limit);
}

static gk_status slice(gk_query *query, gk_op *op, bool first) {
    clause_op *own = (clause_op *)op;
    uint64_t skip = 0;
    if (first && !gk_slice_bounds(query, own->clause, &skip, &own->left))
        return query->failure.status;
    if (own->left == 0) return GK_DONE;
    own->left--;
    gk_status status = gk_pull(query, op->inner, first);
    for (; !status && skip > 0; skip--)
        status = gk_pull(query, op->inner, false);
    return status;
}

void gk_add_slice(gk_query *query, gk_pipeline *pipeline, const gk_clause *clause) {
    static const gk_op_kind kind = {"Slice", sizeof(clause_op), slice, NULL};
    clause_op *op = gk_op_wrap(query, pipeline, &kind);
    if (op) op->clause = clause;
    if (clause->skip) gk_op_describe(query, pipeline, "SKIP %.*s ", GK_SHOWN(clause->skip->source));
    if (clause->limit)
        gk_op_describe(query, pipeline, "LIMIT %.*s", GK_SHOWN(clause->limit->source));
}

typedef struct {
    gk_op op;
    const gk_statement *statement;
    const gk_statement *branch;
    size_t number;
} union_op;

static gk_status next_of_union(gk_query *query, gk_op *op, bool first) {
    union_op *own = (union_op *)op;
    if (first) own->branch = own->statement, own->number = 0;
    gk_status status = gk_pull(query, &op->inner[own->number], first);
    while (status == GK_DONE && (own->branch = own->branch->next))
        status = gk_pull(query, &op->inner[++own->number], true);
    const gk_item *column = own->statement->columns;
    for (const gk_item *item = status ? NULL : own->branch->returned; item;
         item = item->next, column = column->next)
        if (column->slot != item->slot)
            gk_query_set(query, column->slot, &query->eval.slots[item->slot]);
    return status;
}

void gk_add_union(gk_query *query, gk_pipeline *pipeline, const gk_statement *statement,
                  gk_pipeline *branches, size_t count) {
    static const gk_op_kind kinds[] = {{"Subquery", sizeof(union_op), next_of_union, NULL},
                                       {"Union", sizeof(union_op), next_of_union, NULL}};
    union_op *op = gk_op_add(query, pipeline, &kinds[count > 1]);
    if (!op) return;
    op->statement = statement;
    op->op.inner = branches;
    op->op.inner_count = count;
}

typedef struct {
    gk_op op;
    const gk_item *items;
    gk_value *row;
    gk_row_set seen;
} distinct_op;

static void release_distinct(gk_op *op) {
    gk_row_set_release(&((distinct_op *)op)->seen);
}

static gk_status distinct(gk_query *query, gk_op *op, bool first) {
    distinct_op *own = (distinct_op *)op;
    gk_status status;
    if (first) release_distinct(op);
    for (size_t known = gk_row_set_count(&own->seen); !(status = gk_pull(query, op->inner, first));
         first = false) {
        gk_value *value = own->row;
        for (const gk_item *item = own->items; item; item = item->next)
            *value++ = query->eval.slots[item->slot];
        size_t number = gk_row_set_add(&own->seen, own->row);
        if (number >= known) return number == GK_NO_ROW ? gk_query_fail_memory(query) : GK_OK;
    }
    return status;
}

void gk_add_distinct(gk_query *query, gk_pipeline *pipeline, const gk_item *items) {
    static const gk_op_kind kind = {"Distinct", sizeof(distinct_op), distinct, release_distinct};
    distinct_op *op = gk_op_wrap(query, pipeline, &kind);
    if (!op) return;
    op->items = items;
    op->row = gk_query_alloc(query, gk_item_list_length(items), sizeof *op->row);
    gk_row_set_init(&op->seen, gk_item_list_length(items), 0, &query->budget);
}
