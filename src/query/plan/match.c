/* The order of a MATCH's steps. It is greedy: the next is the one that leaves the fewest rows, and
 * each condition comes as soon as its variables are known. */
#include "query/plan/match.h"

#include <math.h>

#include "query/plan/planner.h"

static gk_variable *variable_at(const gk_match_planner *p, size_t slot) {
    return gk_query_variable(p->match.query, slot);
}

bool gk_planner_ignores(const gk_match_planner *p, size_t slot) {
    return variable_at(p, slot)->uses == variable_at(p, slot)->counts;
}

/* A test of labels is left out if the vertex can only be in key spaces that settle it. */
static bool is_implied(const gk_match_planner *p, const gk_expr *test) {
    const gk_graph *graph = &p->match.query->graph;
    const gk_pattern_vertex *vertex =
        test->kind == GK_EXPR_LABELS ? gk_pattern_vertex_of(&p->match, test->arguments[0]) : NULL;
    const bool *possible = vertex ? p->possible[vertex - p->match.vertices] : NULL;
    for (size_t i = 0; possible && i < graph->schema->key_space_count; i++)
        if (possible[i] &&
            gk_labels_of_space(graph, test->arguments[1], &graph->schema->key_spaces[i]) != GK_TRUE)
            return false;
    return possible;
}

void gk_planner_drop(gk_match_planner *p, gk_condition *condition, const gk_expr *part) {
    condition->placed = true;
    if (part->kind == GK_EXPR_VARIABLE) variable_at(p, part->slot)->uses--;
    for (size_t i = 0; i < part->count; i++)
        gk_planner_drop(p, condition, part->arguments[i]);
}

void gk_planner_drop_unused_paths(gk_match_planner *p) {
    for (gk_condition *at = p->match.conditions;
         at < p->match.conditions + p->match.condition_count; at++)
        if (!at->placed && at->item->name && variable_at(p, at->item->slot)->uses == 0)
            gk_planner_drop(p, at, at->item->expr);
}

void gk_planner_learn(gk_match_planner *p, size_t slot) {
    gk_query_graph *match = &p->match;
    match->known |= gk_slot_bit(match, slot);
    for (gk_condition *at = match->conditions; at < match->conditions + match->condition_count;
         at++) {
        if (!at->placed && !(at->needs & ~match->known) && is_implied(p, at->item->expr))
            gk_planner_drop(p, at, at->item->expr->arguments[0]);
    }
}

void gk_planner_place_conditions(gk_match_planner *p, gk_pipeline *pipeline) {
    gk_query_graph *match = &p->match;
    for (size_t i = 0; i < match->condition_count && !match->query->failure.status; i++) {
        gk_condition *condition = &match->conditions[i];
        const gk_item *item = condition->item;
        if (condition->placed || condition->needs & ~match->known) continue;
        condition->placed = true;
        if (!item->name) {
            gk_add_filter(match->query, pipeline, item->expr);
            continue;
        }
        gk_add_compute(match->query, pipeline, item->slot, item->expr);
        match->known |= gk_slot_bit(match, item->slot);
        i = SIZE_MAX; /* earlier ones may have waited for the path */
    }
}

bool gk_planner_is_done(const gk_match_planner *p) {
    for (size_t i = 0; i < p->match.edge_count; i++)
        if (!p->match.edges[i].placed) return false;
    for (size_t i = 0; i < p->match.vertex_count; i++)
        if (!gk_vertex_is_known(&p->match, &p->match.vertices[i])) return false;
    return true;
}

void gk_planner_expect(gk_match_planner *p, double fanout) {
    p->rows *= fanout;
    if (p->pipeline->last) p->pipeline->last->rows = p->rows;
}

static void describe_access(gk_match_planner *p, const gk_access *access) {
    static const char *const ways[] = {"scan of", "key of", "index of", "scan or hash of", "id"};
    gk_query *query = p->match.query;
    const gk_constraint *range = access->low ? access->low : access->high;
    gk_op_describe(query, p->pipeline, " by %s %s", ways[access->kind],
                   access->space ? access->space->name : "");
    for (size_t i = 0; access->space && i < access->equal_count; i++)
        if (access->equal[i]->field)
            gk_op_describe(query, p->pipeline, ", %s", access->equal[i]->field->name);
    if (range)
        gk_op_describe(query, p->pipeline, ", a range of %s",
                       range->on_key ? "keys" : range->field->name);
}

/* A scan at the end can count its vertices, by the one property that is read of them if there is
 * one. */
static void count_instead_of_listing(const gk_match_planner *p, gk_find *find) {
    const gk_variable *variable = variable_at(p, find->slot);
    for (size_t i = 0; i < find->access_count; i++)
        if (find->accesses[i].kind != GK_ACCESS_SCAN) return;
    if (!gk_planner_is_done(p) || variable->uses != variable->counts + variable->reads ||
        (variable->field && variable->field->in_key))
        return;
    find->demand = p->demand;
    find->field = variable->field;
}

static void plan_find(gk_match_planner *p, const gk_pattern_vertex *vertex) {
    gk_query_graph *match = &p->match;
    const gk_schema *schema = match->query->graph.schema;
    size_t room = 1;
    for (size_t i = 0; i < schema->key_space_count; i++)
        room += vertex->spaces[i] != GK_FALSE;
    gk_access *accesses = gk_query_alloc(match->query, room, sizeof *accesses);
    bool *possible = gk_query_alloc(match->query, schema->key_space_count, sizeof *possible);
    if (!accesses || !possible) return;
    gk_find find = {vertex->variable->slot, accesses,
                    gk_choose_access(match, vertex, NULL, accesses),
                    .weight_slot = match->clause->weight_slot};
    if (!find.access_count) p->possible[vertex - match->vertices] = possible;
    for (size_t i = 0; p->possible[vertex - match->vertices] && i < schema->key_space_count; i++)
        if ((possible[i] = vertex->spaces[i] != GK_FALSE))
            gk_choose_access(match, vertex, &schema->key_spaces[i], &accesses[find.access_count++]);
    double rows = gk_estimate_selectivity(match, vertex) * vertex->count;
    gk_planner_learn(p, find.slot);
    count_instead_of_listing(p, &find);
    gk_add_find(match->query, p->pipeline, &find);
    gk_planner_expect(p, rows);
    gk_op_describe(match->query, p->pipeline, "%.*s", GK_SHOWN(vertex->variable->source));
    for (size_t i = 0; i < find.access_count; i++)
        describe_access(p, &accesses[i]);
}

/* A vertex at a loose end is better left for last, where its edges need only be counted. */
static double cost_of_finding(const gk_match_planner *p, const gk_pattern_vertex *vertex) {
    const gk_variable *variable = variable_at(p, vertex->variable->slot);
    size_t tests = 0;
    for (size_t i = 0; i < p->match.condition_count; i++) {
        const gk_expr *test = p->match.conditions[i].item->expr;
        tests += test->kind == GK_EXPR_LABELS &&
                 gk_pattern_vertex_of(&p->match, test->arguments[0]) == vertex;
    }
    double cost = 0.1 * gk_estimate_search(&p->match, vertex) +
                  0.9 * gk_estimate_selectivity(&p->match, vertex) * vertex->count;
    return p->demand != GK_EACH_ROW && vertex->edges == 1 &&
                   variable->uses == variable->counts + tests
               ? 100 * cost
               : cost;
}

typedef struct {
    gk_pattern_edge *edge;
    size_t end;
    double cost;
} choice;

/* Between two known vertices the side with fewer edges is the better start. */
static choice choose_edge(gk_query_graph *match, bool shortest) {
    choice best = {.cost = INFINITY};
    for (gk_pattern_edge *edge = match->edges; edge < match->edges + match->edge_count; edge++) {
        for (size_t end = 0;
             end < 2 && !edge->placed && (edge->pattern->choice != GK_EVERY_PATH) == shortest;
             end++) {
            if (!gk_vertex_is_known(match, edge->ends[end])) continue;
            double cost = gk_estimate_fanout(match, edge, end);
            if (gk_vertex_is_known(match, edge->ends[!end]))
                cost += 1e-6 * (gk_estimate_degree(match, edge, end, GK_OUT) +
                                gk_estimate_degree(match, edge, end, GK_IN));
            if (!best.edge || cost < best.cost) best = (choice){edge, end, cost};
        }
    }
    return best;
}

/* A second search multiplies the rows, so while there is a link to follow it must be a sure one. */
static bool plan_step(gk_match_planner *p) {
    gk_query_graph *match = &p->match;
    choice next = choose_edge(match, false);
    const gk_pattern_vertex *start = NULL;
    double least = next.edge ? 1.01 : INFINITY;
    for (const gk_pattern_vertex *vertex = match->vertices;
         vertex < match->vertices + match->vertex_count; vertex++) {
        double cost = gk_vertex_is_known(match, vertex) ? INFINITY : cost_of_finding(p, vertex);
        if (cost < least) start = vertex, least = cost;
    }
    if (!start && !next.edge) next = choose_edge(match, true);
    if (start)
        plan_find(p, start);
    else if (next.edge)
        gk_plan_hop(p, next.edge, next.end);
    return start || next.edge;
}

/* What comes from an earlier clause may be null, or anything. */
static void check_earlier(gk_match_planner *p, const gk_expr *variable, size_t slot, gk_type type) {
    if (slot < p->match.clause->first_slot && !variable_at(p, slot)->not_null)
        gk_add_require(p->match.query, p->pipeline, variable, slot, type);
}

void gk_plan_match(gk_query *query, const gk_clause *clause, gk_row_demand demand,
                   gk_pipeline *pipeline) {
    gk_match_planner p = {.pipeline = pipeline, .demand = demand, .rows = 1};
    gk_query_graph *match = &p.match;
    if (!gk_query_graph_init(match, query, clause) ||
        !(p.possible = gk_query_alloc(query, match->vertex_count, sizeof(bool *))))
        return;
    for (const gk_pattern_vertex *vertex = match->vertices;
         vertex < match->vertices + match->vertex_count; vertex++)
        check_earlier(&p, vertex->variable, vertex->variable->slot, GK_VERTEX);
    for (const gk_pattern_edge *edge = match->edges; edge < match->edges + match->edge_count;
         edge++)
        check_earlier(&p, edge->element->variable, edge->element->same_as,
                      edge->element->repeats ? GK_LIST : GK_EDGE);
    gk_planner_drop_unused_paths(&p);
    do
        gk_planner_place_conditions(&p, pipeline);
    while (!query->failure.status && gk_eval_tick(&query->eval) && plan_step(&p));
    match->known = ~(gk_slot_set)0;
    gk_planner_place_conditions(&p, pipeline);
}
