#include "query/plan/projection.h"

#include <math.h>

#include "query/aggregate.h"
#include "query/exec/group.h"
#include "query/exec/operators.h"
#include "query/exec/order_by.h"
#include "query/exec/parallel.h"
#include "query/plan/slots.h"

typedef struct {
    gk_prepared *query;
    const gk_clause *clause;
    size_t first_slot;
} projection;

/* Returns whether an item needs an operator of its own to set its slot. */
static bool is_computed(const projection *p, const gk_item *item) {
    return (!p->clause->aggregates || item->aggregates) &&
           (item->expr->kind != GK_EXPR_VARIABLE || item->expr->slot != item->slot);
}

/* Returns whether an item can wait until after the LIMIT, because nothing before that depends on
 * it. */
static bool comes_late(const projection *p, const gk_item *item) {
    const gk_clause *clause = p->clause;
    if (!clause->limit || (clause->distinct && !clause->aggregates) || item->aggregates ||
        !is_computed(p, item))
        return false;
    for (const gk_item *key = clause->order; key; key = key->next)
        if (gk_reads_slots(key->expr, item->slot, item->slot + 1)) return false;
    for (const gk_item *other = clause->aggregates ? clause->items : NULL; other;
         other = other->next)
        if (gk_reads_slots(other->expr, item->slot, item->slot + 1)) return false;
    return true;
}

/* Returns the slots of the statement that are set before the sort and needed after it. */
static gk_slots carried_slots(const projection *p) {
    const gk_clause *clause = p->clause;
    bool *marks = gk_prepared_alloc(p->query, clause->end_slot, sizeof *marks);
    gk_slots slots = {gk_prepared_alloc(p->query, clause->end_slot - p->first_slot, sizeof(size_t)),
                      0};
    if (!marks || !slots.items) return slots;
    gk_mark_slots(p->query, clause->where, marks);
    for (const gk_item *item = clause->items; item; item = item->next) {
        marks[item->slot] = !comes_late(p, item);
        if (!marks[item->slot]) gk_mark_slots(p->query, item->expr, marks);
    }
    for (size_t slot = p->first_slot; slot < clause->end_slot; slot++)
        if (marks[slot]) slots.items[slots.count++] = slot;
    return slots;
}

static void compute(const projection *p, bool from_aggregates, bool late, gk_pipeline *pipeline) {
    for (const gk_item *item = p->clause->items; item && gk_eval_tick(&p->query->eval);
         item = item->next)
        if (item->aggregates == from_aggregates && is_computed(p, item) &&
            comes_late(p, item) == late)
            gk_add_compute(p->query, pipeline, item->slot, item->expr);
}

static double estimate_groups(const gk_clause *clause, double rows) {
    for (const gk_item *item = clause->items; item; item = item->next)
        if (!item->aggregates) return pow(rows, 0.8);
    return 1;
}

static double estimate_rows(const gk_clause *clause, double rows) {
    if (clause->aggregates || clause->distinct) rows = estimate_groups(clause, rows);
    if (!clause->limit) return rows;
    return fmin(rows, clause->limit->value.type == GK_INT ? (double)clause->limit->value.as.integer
                                                          : 100);
}

/* Counting a variable that cannot be null is counting rows, so it needs no column. */
static void count_rows_instead(gk_prepared *query, const gk_item *aggregates) {
    for (const gk_item *item = aggregates; item; item = item->next) {
        gk_expr *counted = item->expr->arguments[0];
        if (gk_aggregate_kind_of(item->expr) == GK_COUNT_OF &&
            !gk_aggregate_is_distinct(item->expr) && counted->kind == GK_EXPR_VARIABLE &&
            gk_variable_at(query, counted->slot)->not_null)
            *counted =
                (gk_expr){GK_EXPR_LITERAL, .offset = counted->offset, .value = gk_bool(true)};
    }
}

/* Returns whether this clause or a later one takes in all rows, before any LIMIT could stop them.
 */
static bool waits_later(const gk_clause *clause) {
    for (; clause && !clause->aggregates && !clause->order; clause = clause->next)
        if (clause->limit) return false;
    return clause != NULL;
}

/* Lets the threads share a pipeline that is about to end in a sort or a grouping. A subquery's
 * pipeline runs for each outer row, on the thread that has that. */
static void share(const projection *p, size_t expressions, gk_pipeline *pipeline) {
    enum { COST_OF_EXPRESSION = 15 };
    pipeline->cost += gk_pipeline_rows(pipeline) * COST_OF_EXPRESSION * (double)expressions;
    if (p->first_slot == 0) gk_add_split(p->query, pipeline);
}

void gk_plan_projection(gk_prepared *query, const gk_clause *clause, size_t first_slot,
                        gk_pipeline *pipeline) {
    projection p = {query, clause, first_slot};
    size_t width = gk_item_list_length(clause->items);
    double rows = gk_pipeline_rows(pipeline);
    bool streams = !clause->distinct || !waits_later(clause);
    count_rows_instead(query, clause->aggregates);
    if (clause->aggregates && gk_can_group_in_parallel(clause)) share(&p, width, pipeline);
    if (clause->aggregates) gk_add_group(query, pipeline, clause);
    if (clause->aggregates && pipeline->last)
        pipeline->last->rows = pipeline->last->listed = estimate_groups(clause, rows);
    compute(&p, false, false, pipeline);
    compute(&p, true, false, pipeline);
    if (!clause->aggregates && (clause->order || !streams)) share(&p, width, pipeline);
    if (clause->distinct && !clause->aggregates)
        gk_add_distinct(query, pipeline, clause->items, streams);
    if (clause->order)
        gk_add_sort(query, pipeline, clause, carried_slots(&p));
    else if (clause->skip || clause->limit)
        gk_add_slice(query, pipeline, clause);
    if (pipeline->last && pipeline->last->rows < 0 &&
        (clause->aggregates || clause->order || clause->distinct || clause->limit))
        pipeline->last->rows = estimate_rows(clause, rows);
    compute(&p, false, true, pipeline);
}
