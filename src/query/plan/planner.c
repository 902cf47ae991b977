#include "query/plan/planner.h"

#include <math.h>

#include "query/aggregate.h"
#include "query/exec/group.h"
#include "query/exec/operators.h"
#include "query/plan/estimate.h"
#include "query/plan/match.h"
#include "query/plan/projection.h"
#include "query/procedures/operator.h"

/* Returns the demand of a clause that groups its rows, by aggregates or by DISTINCT. */
static gk_row_demand demand_of_groups(const gk_clause *clause) {
    gk_row_demand demand = GK_DISTINCT_ROWS;
    for (const gk_item *item = clause->aggregates; item; item = item->next) {
        gk_aggregate_kind kind = gk_aggregate_kind_of(item->expr);
        if (kind == GK_MIN || kind == GK_MAX || gk_aggregate_is_distinct(item->expr)) continue;
        if (kind > GK_AVG) return GK_EACH_ROW;
        demand = GK_COUNTED_ROWS;
    }
    return demand;
}

/* Returns the demand on a MATCH's rows; `last` is that on its statement's. The first clause that
 * groups decides, unless chance, SKIP or LIMIT tells the rows apart before it. */
static gk_row_demand demand_on(const gk_clause *match, gk_row_demand last) {
    const gk_clause *clause = match;
    bool keeps_weights = true;
    for (; clause && !clause->aggregates && !clause->distinct; clause = clause->next) {
        if (clause->is_random || clause->skip || clause->limit) return GK_EACH_ROW;
        keeps_weights &= clause->kind != GK_CALL && !clause->order;
    }
    if (clause && clause->is_random) return GK_EACH_ROW;
    gk_row_demand demand = clause ? demand_of_groups(clause) : last;
    return demand == GK_COUNTED_ROWS && !keeps_weights ? GK_EACH_ROW : demand;
}

static gk_pipeline plan_statement(gk_prepared *query, const gk_statement *statement,
                                  gk_row_demand demand);

/* Returns the slots of an optional clause that later ones may read. */
static gk_slots kept_slots(gk_prepared *query, const gk_clause *clause) {
    gk_slots kept = {
        gk_prepared_alloc(query, clause->end_slot - clause->first_slot, sizeof(size_t)), 0};
    for (const gk_item *column = clause->body ? clause->body->columns : NULL; kept.items && column;
         column = column->next)
        kept.items[kept.count++] = column->slot;
    for (size_t slot = clause->first_slot;
         kept.items && !clause->body && slot < clause->patterns_end; slot++)
        if (gk_variable_at(query, slot)->uses) kept.items[kept.count++] = slot;
    return kept;
}

/* Plans a MATCH or a CALL in a pipeline of its own, since either may be optional. */
static void plan_source(gk_prepared *query, const gk_clause *clause, gk_row_demand demand,
                        gk_pipeline *pipeline) {
    gk_pipeline own = {0};
    double rows = gk_pipeline_rows(pipeline);
    if (clause->kind == GK_CALL) {
        own = plan_statement(query, clause->body, GK_EACH_ROW);
        own.cost *= rows;
    } else if (clause->kind == GK_PROCEDURE) {
        gk_add_procedure_call(query, &own, clause);
    } else {
        gk_plan_match(query, clause, demand, rows, &own);
    }
    if (clause->optional)
        gk_add_optional(query, pipeline, own, kept_slots(query, clause));
    else
        gk_pipeline_join(pipeline, own);
    double given = gk_pipeline_rows(&own) * (clause->kind == GK_CALL ? rows : 1);
    if (pipeline->last && (clause->optional || clause->kind == GK_CALL))
        pipeline->last->rows = fmax(given, rows);
}

static void plan_unwind(gk_prepared *query, const gk_item *item, gk_pipeline *pipeline) {
    double rows = fmin(gk_pipeline_rows(pipeline) * gk_estimate_length(query, item->expr), 1e30);
    gk_add_unwind(query, pipeline, item->slot, item->expr);
    if (!query->failure.status) pipeline->last->rows = pipeline->last->listed = rows;
}

static gk_pipeline plan_clauses(gk_prepared *query, const gk_statement *branch,
                                gk_row_demand last_demand) {
    gk_pipeline pipeline = {0};
    for (const gk_clause *clause = branch->clauses; clause && !query->failure.status;
         clause = clause->next) {
        query->compiler.offset = clause->offset;
        if (clause->kind == GK_MATCH || clause->kind == GK_CALL || clause->kind == GK_PROCEDURE)
            plan_source(query, clause,
                        clause->kind == GK_MATCH ? demand_on(clause, last_demand) : GK_EACH_ROW,
                        &pipeline);
        else if (clause->kind == GK_UNWIND)
            plan_unwind(query, clause->items, &pipeline);
        else if (clause->kind == GK_LET)
            for (const gk_item *item = clause->items; item; item = item->next)
                gk_add_compute(query, &pipeline, item->slot, item->expr);
        else
            gk_plan_projection(query, clause, branch->first_slot, &pipeline);
        if (clause->where) gk_add_filter(query, &pipeline, clause->where);
    }
    return pipeline;
}

/* A UNION, and a statement that returns a variable from outside it, need an operator that copies
 * their results to the slots of the columns. */
static gk_pipeline plan_statement(gk_prepared *query, const gk_statement *statement,
                                  gk_row_demand demand) {
    gk_pipeline pipeline = {0};
    size_t count = 0;
    bool in_place = !statement->next;
    for (const gk_item *item = statement->returned; item; item = item->next)
        in_place &= item->slot >= statement->first_slot;
    if (in_place) return plan_clauses(query, statement, demand);
    for (const gk_statement *branch = statement; branch; branch = branch->next)
        count++;
    gk_pipeline *branches = gk_prepared_alloc(query, count, sizeof *branches);
    count = 0;
    for (const gk_statement *branch = statement; branches && branch; branch = branch->next)
        branches[count++] = plan_clauses(query, branch, GK_EACH_ROW);
    gk_add_union(query, &pipeline, statement, branches, count);
    if (statement->distinct) gk_add_distinct(query, &pipeline, statement->columns, true);
    return pipeline;
}

void gk_plan(gk_prepared *query, const gk_statement *statement) {
    query->plan = plan_statement(query, statement, GK_EACH_ROW);
    for (gk_subquery *subquery = query->subqueries; subquery; subquery = subquery->next)
        subquery->plan = plan_statement(query, subquery->body,
                                        subquery->kind == GK_ROW_COUNT ? GK_COUNTED_ROWS
                                        : subquery->kind == GK_ANY_ROW ? GK_DISTINCT_ROWS
                                                                       : GK_EACH_ROW);
}
