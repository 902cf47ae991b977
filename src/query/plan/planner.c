#include "query/plan/planner.h"

#include "query/aggregate.h"
#include "query/exec/operators.h"
#include "query/plan/match.h"
#include "query/plan/projection.h"

/* Returns the demand of a clause that groups its rows, by aggregates or by DISTINCT. */
static gk_row_demand demand_of_groups(const gk_clause *clause) {
    gk_row_demand demand = GK_DISTINCT_ROWS;
    for (const gk_item *item = clause->aggregates; item; item = item->next) {
        gk_aggregate_kind kind = gk_aggregate_kind_of(item->expr);
        if (kind == GK_MIN || kind == GK_MAX || gk_aggregate_is_distinct(item->expr)) continue;
        if (kind != GK_COUNT_OF) return GK_EACH_ROW;
        demand = GK_COUNTED_ROWS;
    }
    return demand;
}

/* Returns the demand on a MATCH's rows; `last` is that on its statement's. The first clause that
 * groups decides, unless chance, SKIP or LIMIT tells the rows apart before it. */
static gk_row_demand demand_on(const gk_clause *match, gk_row_demand last) {
    const gk_clause *clause = match;
    for (; clause && !clause->aggregates && !clause->distinct; clause = clause->next)
        if (clause->is_random || clause->skip || clause->limit) return GK_EACH_ROW;
    if (clause && clause->is_random) return GK_EACH_ROW;
    gk_row_demand demand = clause ? demand_of_groups(clause) : last;
    /* A row's weight is not carried through other clauses. */
    return demand == GK_COUNTED_ROWS && clause != match->next ? GK_EACH_ROW : demand;
}

static gk_pipeline plan_statement(gk_query *query, const gk_statement *statement,
                                  gk_row_demand demand, size_t *weight_slot);

/* Plans a MATCH or a CALL in a pipeline of its own, since either may be optional. */
static void plan_source(gk_query *query, const gk_clause *clause, gk_row_demand demand,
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

/* Plans the clauses of one branch. Returns the slot with the weights of its rows, or GK_NO_SLOT. */
static size_t plan_clauses(gk_query *query, const gk_statement *branch, gk_row_demand last_demand,
                           gk_pipeline *pipeline) {
    size_t weight_slot = GK_NO_SLOT;
    for (const gk_clause *clause = branch->clauses; clause && !query->failure.status;
         clause = clause->next) {
        gk_row_demand demand =
            clause->kind == GK_MATCH ? demand_on(clause, last_demand) : GK_EACH_ROW;
        query->compiler.offset = clause->offset;
        if (clause->kind == GK_MATCH || clause->kind == GK_CALL)
            plan_source(query, clause, demand, pipeline);
        else if (clause->kind == GK_UNWIND)
            gk_add_unwind(query, pipeline, clause->items->slot, clause->items->expr);
        else
            gk_plan_projection(query, clause, branch->first_slot, weight_slot, pipeline);
        if (clause->where) gk_add_filter(query, pipeline, clause->where);
        weight_slot = demand == GK_COUNTED_ROWS ? clause->weight_slot : GK_NO_SLOT;
    }
    return weight_slot;
}

/* A UNION, and a statement that returns a variable from outside it, need an operator that copies
 * their results to the slots of the columns. `weight_slot` may be NULL. */
static gk_pipeline plan_statement(gk_query *query, const gk_statement *statement,
                                  gk_row_demand demand, size_t *weight_slot) {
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
        gk_row_demand demand = subquery->kind == GK_ROW_COUNT ? GK_COUNTED_ROWS
                               : subquery->kind == GK_ANY_ROW ? GK_DISTINCT_ROWS
                                                              : GK_EACH_ROW;
        subquery->plan = plan_statement(query, subquery->body, demand, &subquery->weight_slot);
    }
}
