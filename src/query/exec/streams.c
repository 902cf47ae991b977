/* Operators that pass on the rows of a pipeline inside them, as those come. */
#include "query/exec/operators.h"
#include "query/exec/row_set.h"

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
    for (size_t known = own->seen.count; !(status = gk_pull(query, op->inner, first));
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
