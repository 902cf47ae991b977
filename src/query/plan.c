/* Statements and clauses, in the order in which they are written. */
#include "query/plan.h"

#include "query/aggregate.h"

/* What the clauses from this one on make of the rows before them; `last` is that on the rows that
 * they give. Chance would tell any two apart. */
static gk_demand demand_of(const gk_clause *clause, gk_demand last) {
    for (; clause && !clause->aggregates && !clause->distinct; clause = clause->next) {
        if (clause->is_random || clause->skip || clause->limit) return GK_EACH_ROW;
        if (last == GK_COUNTED) last = GK_EACH_ROW;
        if (clause->next && clause->next->aggregates)
            return demand_of(clause->next, last) == GK_ANY_OF_THEM ? GK_ANY_OF_THEM : GK_EACH_ROW;
    }
    if (!clause || clause->is_random) return clause ? GK_EACH_ROW : last;
    gk_demand demand = GK_ANY_OF_THEM;
    for (const gk_item *item = clause->aggregates; item; item = item->next) {
        gk_aggregate_kind kind = gk_aggregate_kind_of(item->expr);
        if (kind == GK_MIN || kind == GK_MAX || gk_aggregate_is_distinct(item->expr)) continue;
        if (kind != GK_COUNT_OF) return GK_EACH_ROW;
        demand = GK_COUNTED;
    }
    return demand;
}

static gk_pipeline plan_statement(gk_query *query, const gk_statement *statement, gk_demand demand,
                                  size_t *weight_slot);

/* MATCH and CALL are planned apart, since either may be optional. */
static void plan_source(gk_query *query, const gk_clause *clause, gk_demand demand,
                        gk_pipeline *pipeline) {
    gk_pipeline own = {0};
    if (clause->kind == GK_CALL)
        own = plan_statement(query, clause->body, GK_EACH_ROW, NULL);
    else
        gk_plan_match(query, clause, demand, &own);
    if (clause->optional)
        gk_add_optional(query, pipeline, own, clause);
    else
        gk_pipeline_join(pipeline, own);
}

/* Returns the slot of the weights of its rows, or GK_NO_SLOT. */
static size_t plan_clauses(gk_query *query, const gk_statement *branch, gk_demand last_demand,
                           gk_pipeline *pipeline) {
    size_t weight_slot = GK_NO_SLOT;
    for (const gk_clause *clause = branch->clauses; clause && !query->failure.status;
         clause = clause->next) {
        gk_demand demand = clause->is_random ? GK_EACH_ROW : demand_of(clause->next, last_demand);
        query->compiler.offset = clause->offset;
        if (clause->kind == GK_MATCH || clause->kind == GK_CALL)
            plan_source(query, clause, demand, pipeline);
        else if (clause->kind == GK_UNWIND)
            gk_add_unwind(query, pipeline, clause->items->slot, clause->items->expr);
        else
            gk_plan_projection(query, clause, branch->first_slot, weight_slot, pipeline);
        if (clause->where) gk_add_filter(query, pipeline, clause->where);
        weight_slot =
            clause->kind == GK_MATCH && demand == GK_COUNTED ? clause->weight_slot : GK_NO_SLOT;
    }
    return weight_slot;
}

static gk_pipeline plan_statement(gk_query *query, const gk_statement *statement, gk_demand demand,
                                  size_t *weight_slot) {
    gk_pipeline pipeline = {0};
    size_t count = 0;
    bool in_place = !statement->next;
    for (const gk_item *item = statement->returned; item; item = item->next)
        in_place &= item->slot >= statement->first_slot;
    size_t weights = in_place ? plan_clauses(query, statement, demand, &pipeline) : GK_NO_SLOT;
    if (weight_slot) *weight_slot = weights;
    if (in_place) return pipeline;
    for (const gk_statement *branch = statement; branch; branch = branch->next)
        count++;
    gk_pipeline *branches = gk_query_alloc(query, count, sizeof *branches);
    count = 0;
    for (const gk_statement *branch = statement; branches && branch; branch = branch->next)
        plan_clauses(query, branch, GK_EACH_ROW, &branches[count++]);
    gk_add_union(query, &pipeline, statement, branches, count);
    if (statement->distinct) gk_add_distinct(query, &pipeline, statement->columns);
    return pipeline;
}

void gk_plan(gk_query *query, const gk_statement *statement) {
    query->plan = plan_statement(query, statement, GK_EACH_ROW, NULL);
    for (gk_subquery *subquery = query->subqueries; subquery; subquery = subquery->next) {
        gk_demand demand = subquery->kind == GK_ROW_COUNT ? GK_COUNTED
                           : subquery->kind == GK_ANY_ROW ? GK_ANY_OF_THEM
                                                          : GK_EACH_ROW;
        subquery->plan = plan_statement(query, subquery->body, demand, &subquery->weight_slot);
    }
}
