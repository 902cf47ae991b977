#include "query/plan/projection.h"

#include "query/exec/find.h"
#include "query/exec/group.h"
#include "query/exec/operators.h"
#include "query/exec/order_by.h"
#include "query/plan/slots.h"

typedef struct {
    gk_query *query;
    const gk_clause *clause;
    size_t first_slot;
    bool keys_are_set; /* by grouping */
} projection;

/* Returns whether a grouping key is the variable itself, or that property of it if one is named. */
static bool groups_by(const gk_clause *clause, size_t slot, const char *property) {
    for (const gk_item *item = clause->items; item; item = item->next) {
        const gk_expr *expr = item->expr;
        if (property && expr->kind == GK_EXPR_PROPERTY && strcmp(expr->name, property) == 0)
            expr = expr->arguments[0];
        if (!item->aggregates && expr->kind == GK_EXPR_VARIABLE && expr->slot == slot) return true;
    }
    return false;
}

/* Returns whether no two of the vertices can fall into one group. Two floats, points or texts of
 * JSON can differ as keys in the store and yet be the same to grouping. */
static bool tells_apart(const gk_clause *clause, const gk_find *find) {
    const gk_key_space *space = find->access_count == 1 ? find->accesses->space : NULL;
    if (!space || space->hidden_key || !space->key_count)
        return groups_by(clause, find->slot, NULL);
    for (const gk_key_part *part = space->key; part < space->key + space->key_count; part++)
        if (!groups_by(clause, find->slot,
                       part->type == GK_FLOAT || part->type >= GK_POINT ? NULL : part->name))
            return false;
    return true;
}

/* Returns whether there is exactly one group for each vertex from the first operator. */
static bool groups_by_vertex(const projection *p, const gk_pipeline *pipeline) {
    const gk_clause *clause = p->clause;
    const gk_find *find = gk_find_of(pipeline->first);
    if (!find || clause->is_random || !tells_apart(clause, find)) return false;
    for (const gk_item *item = clause->items; item; item = item->next)
        if (!item->aggregates && (gk_reads_slots(item->expr, p->first_slot, find->slot) ||
                                  gk_reads_slots(item->expr, find->slot + 1, clause->first_slot)))
            return false;
    return true;
}

/* Returns whether an item needs an operator of its own to set its slot. */
static bool is_computed(const projection *p, const gk_item *item) {
    return (!p->keys_are_set || item->aggregates) &&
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
    bool *marks = gk_query_alloc(p->query, clause->end_slot, sizeof *marks);
    gk_slots slots = {gk_query_alloc(p->query, clause->end_slot - p->first_slot, sizeof(size_t)),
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

void gk_plan_projection(gk_query *query, const gk_clause *clause, size_t first_slot,
                        size_t weight_slot, gk_pipeline *pipeline) {
    projection p = {query, clause, .first_slot = first_slot};
    p.keys_are_set = clause->aggregates && !groups_by_vertex(&p, pipeline);
    if (p.keys_are_set)
        gk_add_group(query, pipeline, clause, first_slot, weight_slot);
    else if (clause->aggregates)
        gk_add_group_each(query, pipeline, clause, weight_slot);
    compute(&p, false, false, pipeline);
    compute(&p, true, false, pipeline);
    if (clause->distinct && !clause->aggregates) gk_add_distinct(query, pipeline, clause->items);
    if (clause->order)
        gk_add_sort(query, pipeline, clause, carried_slots(&p));
    else if (clause->skip || clause->limit)
        gk_add_slice(query, pipeline, clause);
    compute(&p, false, true, pipeline);
}
