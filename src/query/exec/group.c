#include "query/exec/group.h"

#include "query/aggregate.h"
#include "query/exec/row_set.h"

typedef struct {
    gk_op op;
    const gk_clause *clause;
    const gk_item *keyed; /* the clause's items, or NULL if it has only one group at a time */
    size_t first_slot;
    size_t weight_slot;
    gk_value *keys;
    gk_row_set groups;
    gk_row_set *seen; /* by aggregate, for DISTINCT: a value, and with keys its group */
    size_t aggregate_count;
    size_t next;
} group_op;

static uint8_t *accumulators_of(const group_op *own, size_t group) {
    return (uint8_t *)(gk_row_set_at(&own->groups, group) + own->groups.width);
}

static bool accumulate(gk_query *query, group_op *own, const gk_expr *aggregate, gk_row_set *seen,
                       size_t group, void *so_far) {
    gk_value row[2];
    uint64_t times = gk_weight(query, own->weight_slot);
    if (!gk_evaluate(&query->eval, aggregate->arguments[0], row)) return false;
    if (row->type == GK_NULL) return true;
    if (gk_aggregate_is_distinct(aggregate)) {
        size_t known = gk_row_set_count(seen);
        gk_set_int(&row[1], (int64_t)group);
        if (gk_row_set_add(seen, row) == GK_NO_ROW) return gk_eval_fail_memory(&query->eval);
        times = gk_row_set_count(seen) - known;
    }
    return !times ||
           gk_aggregate_add(&query->eval, aggregate, so_far, row, times, &own->groups.arena) ||
           !gk_query_fail_in(query, aggregate);
}

static bool take_row(gk_query *query, group_op *own) {
    gk_value *key = own->keys;
    for (const gk_item *item = own->keyed; item; item = item->next)
        if (!item->aggregates && !gk_evaluate(&query->eval, item->expr, key++)) return false;
    size_t group = own->groups.width ? gk_row_set_add(&own->groups, own->keys) : 0;
    if (group == GK_NO_ROW) return gk_eval_fail_memory(&query->eval);
    uint8_t *so_far = accumulators_of(own, group);
    gk_row_set *seen = own->seen;
    for (const gk_item *item = own->clause->aggregates; item; item = item->next) {
        if (!accumulate(query, own, item->expr, seen++, group, so_far)) return false;
        so_far += gk_aggregate_size(item->expr);
    }
    return true;
}

static void release(gk_op *op) {
    group_op *own = (group_op *)op;
    gk_row_set_release(&own->groups);
    for (size_t i = 0; i < own->aggregate_count; i++)
        gk_row_set_release(&own->seen[i]);
}

/* A clause without keys has one group, even of no rows. */
static gk_status take_all(gk_query *query, group_op *own) {
    gk_row_set_clear(&own->groups);
    for (size_t i = 0; i < own->aggregate_count; i++)
        gk_row_set_clear(&own->seen[i]);
    own->next = 0;
    gk_status status = gk_pull(query, own->op.inner, true);
    if (own->groups.width == 0 && (!status || own->keyed) &&
        gk_row_set_add(&own->groups, own->keys) == GK_NO_ROW && status <= GK_DONE)
        return gk_query_fail_memory(query);
    while (!status)
        status =
            take_row(query, own) ? gk_pull(query, own->op.inner, false) : query->failure.status;
    return status == GK_DONE ? GK_OK : status;
}

static gk_status next(gk_query *query, gk_op *op, bool first) {
    group_op *own = (group_op *)op;
    gk_status status = first ? take_all(query, own) : GK_OK;
    if (status || own->next == gk_row_set_count(&own->groups)) return status ? status : GK_DONE;
    const gk_value *key = gk_row_set_at(&own->groups, own->next);
    uint8_t *all = accumulators_of(own, own->next++);
    for (const gk_item *item = own->keyed; item; key += !item->aggregates, item = item->next)
        if (!item->aggregates && item->slot >= own->first_slot)
            gk_query_set(query, item->slot, key);
    for (const gk_item *item = own->clause->aggregates; item; item = item->next) {
        gk_value result;
        gk_aggregate_finish(&query->eval, item->expr, (void *)all, &result);
        gk_query_set(query, item->slot, &result);
        all += gk_aggregate_size(item->expr);
    }
    return GK_OK;
}

static const gk_op_kind kind = {"Aggregate", sizeof(group_op), next, release};

static void set_up(gk_query *query, gk_pipeline *pipeline, group_op *op, const gk_clause *clause,
                   size_t weight_slot) {
    size_t width = 0;
    size_t extra = 0;
    op->clause = clause;
    op->weight_slot = weight_slot;
    op->keys = gk_query_alloc(query, gk_item_list_length(clause->items), sizeof *op->keys);
    op->seen = gk_query_alloc(query, gk_item_list_length(clause->aggregates), sizeof *op->seen);
    for (const gk_item *item = clause->items; item; item = item->next) {
        width += op->keyed && !item->aggregates;
        gk_op_describe(query, pipeline, "%.*s%s", GK_SHOWN(item->expr->source),
                       item->next ? ", " : "");
    }
    for (const gk_item *item = clause->aggregates; op->seen && item; item = item->next) {
        extra += gk_aggregate_size(item->expr);
        gk_row_set_init(&op->seen[op->aggregate_count++], 1 + (width > 0), 0, &query->budget);
    }
    gk_row_set_init(&op->groups, width, extra, &query->budget);
}

void gk_add_group(gk_query *query, gk_pipeline *pipeline, const gk_clause *clause,
                  size_t first_slot, size_t weight_slot) {
    group_op *op = gk_op_wrap(query, pipeline, &kind);
    if (!op) return;
    op->keyed = clause->items;
    op->first_slot = first_slot;
    set_up(query, pipeline, op, clause, weight_slot);
}

void gk_add_group_each(gk_query *query, gk_pipeline *pipeline, const gk_clause *clause,
                       size_t weight_slot) {
    group_op *op = gk_op_nest(query, pipeline, &kind, gk_pipeline_cut(pipeline));
    if (op) set_up(query, pipeline, op, clause, weight_slot);
}
