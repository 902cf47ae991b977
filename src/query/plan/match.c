#include "query/plan/match.h"

#include <math.h>

#include "expr/eval/call.h"
#include "query/exec/find.h"
#include "query/exec/operators.h"
#include "query/exec/shortest_path.h"
#include "query/plan/estimate.h"

typedef struct {
    gk_query_graph match;
    gk_pipeline *pipeline;
    gk_row_demand demand;
    bool **possible; /* by vertex: the key spaces that it can be in; NULL for any */
    double rows;     /* an estimate, after the operators so far */
} planner;

static gk_variable *variable_at(const planner *p, size_t slot) {
    return gk_query_variable(p->match.query, slot);
}

/* Returns whether a variable is used for nothing but count(). */
static bool is_unused(const planner *p, size_t slot) {
    return variable_at(p, slot)->uses == variable_at(p, slot)->counts;
}

/* Returns whether a test of labels holds in every key space that its vertex can be in. */
static bool is_implied(const planner *p, const gk_expr *test) {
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

/* Leaves a condition out, and takes back the uses of the variables in `part` of it. */
static void drop_condition(planner *p, gk_condition *condition, const gk_expr *part) {
    condition->placed = true;
    if (part->kind == GK_EXPR_VARIABLE) variable_at(p, part->slot)->uses--;
    for (size_t i = 0; i < part->count; i++)
        drop_condition(p, condition, part->arguments[i]);
}

static void drop_unused_paths(planner *p) {
    for (gk_condition *at = p->match.conditions;
         at < p->match.conditions + p->match.condition_count; at++)
        if (!at->placed && at->item->name && variable_at(p, at->item->slot)->uses == 0)
            drop_condition(p, at, at->item->expr);
}

/* Records that the next operator sets this slot, and drops the tests of labels that are then
 * implied. */
static void mark_known(planner *p, size_t slot) {
    gk_query_graph *match = &p->match;
    match->known |= gk_slot_bit(match, slot);
    for (gk_condition *at = match->conditions; at < match->conditions + match->condition_count;
         at++) {
        if (!at->placed && !(at->needs & ~match->known) && is_implied(p, at->item->expr))
            drop_condition(p, at, at->item->expr->arguments[0]);
    }
}

/* Adds an operator for each condition and path whose variables are known. */
static void place_conditions(planner *p, gk_pipeline *pipeline) {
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

/* Returns whether every vertex and edge has its operator. */
static bool is_done(const planner *p) {
    for (size_t i = 0; i < p->match.edge_count; i++)
        if (!p->match.edges[i].placed) return false;
    for (size_t i = 0; i < p->match.vertex_count; i++)
        if (!gk_vertex_is_known(&p->match, &p->match.vertices[i])) return false;
    return true;
}

/* Updates the estimate, given that the last operator makes this many rows of each. */
static void apply_fanout(planner *p, double fanout) {
    p->rows *= fanout;
    if (p->pipeline->last) p->pipeline->last->rows = p->rows;
}

static bool share_a_type(const gk_edge_filter *a, const gk_edge_filter *b) {
    for (uint32_t type = a->first_type; type < a->end_type; type++)
        if (a->types[type] && b->types[type]) return true;
    return false;
}

/* Returns the slots of the other pattern edges that could match the same edge; with `placed`, only
 * of those that come before. A shortest path may share edges with any other. */
static gk_slots overlapping_edges(const gk_query_graph *match, const gk_pattern_edge *edge,
                                  bool placed) {
    gk_slots slots = {gk_query_alloc(match->query, match->edge_count, sizeof(size_t)), 0};
    for (const gk_pattern_edge *other = match->edges;
         slots.items && other < match->edges + match->edge_count; other++)
        if (other != edge && (other->placed || !placed) && !other->pattern->choice &&
            !edge->pattern->choice && share_a_type(&edge->filter, &other->filter))
            slots.items[slots.count++] = other->element->variable->slot;
    return slots;
}

/* Drops a direction in which the schema has no such edges, and notes where the others can lead. */
static void narrow(planner *p, const gk_pattern_edge *edge, size_t end, gk_hop *hop) {
    const gk_schema *schema = p->match.query->graph.schema;
    bool *possible = gk_query_alloc(p->match.query, schema->key_space_count, sizeof *possible);
    for (gk_direction direction = GK_OUT; possible && direction <= GK_IN; direction++) {
        bool any = false;
        for (uint32_t type = hop->filter.first_type;
             hop->filter.directions[direction] && type < hop->filter.end_type; type++) {
            for (size_t i = 0;
                 hop->filter.types[type] && i < schema->edge_types[type].connection_count; i++) {
                const gk_connection *connection = &schema->edge_types[type].connections[i];
                const gk_key_space *near = direction == GK_OUT ? connection->from : connection->to;
                const gk_key_space *far = direction == GK_OUT ? connection->to : connection->from;
                if (edge->ends[end]->spaces[near - schema->key_spaces] != GK_FALSE)
                    any = possible[far - schema->key_spaces] = true;
            }
        }
        hop->filter.directions[direction] = any;
    }
    if (!hop->to_is_known) p->possible[edge->ends[!end] - p->match.vertices] = possible;
}

/* Returns whether an expression is a call of that function on the path that the edge lies on. */
static bool is_of_path(const gk_expr *expr, const char *function, const gk_pattern_edge *edge) {
    return edge->pattern->variable && expr->kind == GK_EXPR_CALL &&
           strcmp(expr->function->name, function) == 0 &&
           expr->arguments[0]->kind == GK_EXPR_VARIABLE &&
           expr->arguments[0]->slot == edge->pattern->variable->slot;
}

/* Turns an all(), a none() or a NOT any() over the edges or vertices of a repeating edge into a
 * test at each step. That replaces the condition, unless it is about a path with further pattern
 * edges. */
static void push_down_predicate(planner *p, const gk_pattern_edge *edge, gk_condition *condition,
                                gk_edge_filter *filter) {
    const gk_expr *test = condition->item->expr;
    const gk_expr *loop = test->kind == GK_EXPR_NOT ? test->arguments[0] : test;
    if (loop == test ? loop->kind != GK_EXPR_ALL && loop->kind != GK_EXPR_NONE
                     : loop->kind != GK_EXPR_ANY)
        return;
    const gk_expr *list = loop->arguments[0];
    bool own = list->kind == GK_EXPR_VARIABLE && list->slot == edge->element->variable->slot;
    bool of_vertices = is_of_path(list, "nodes", edge);
    if (!(own || of_vertices || is_of_path(list, "relationships", edge)) ||
        gk_needed_slots(&p->match, loop->arguments[1]) & ~p->match.known)
        return;
    gk_path_predicate *predicate = gk_query_alloc(p->match.query, 1, sizeof *predicate);
    if (!predicate) return;
    *predicate = (gk_path_predicate){filter->predicates, loop, of_vertices};
    filter->predicates = predicate;
    filter->with_ids |= !of_vertices;
    if (own || !edge->pattern->elements->next->next->next) drop_condition(p, condition, list);
}

/* Lowers the hop's greatest length by a condition such as length(p) < 5. */
static void push_down_length(const gk_pattern_edge *edge, const gk_expr *test, gk_hop *hop) {
    gk_comparison comparison = (gk_comparison)test->arguments[1]->value.as.integer;
    const gk_expr *limit = test->arguments[2];
    if (is_of_path(test->arguments[0], "length", edge) && limit->kind == GK_EXPR_LITERAL &&
        limit->value.type == GK_INT &&
        (comparison == GK_EQUAL || comparison == GK_LESS || comparison == GK_AT_MOST))
        hop->max_hops =
            gk_min(hop->max_hops, limit->value.as.integer > 0
                                      ? (uint64_t)limit->value.as.integer - (comparison == GK_LESS)
                                      : 0);
}

/* Uses the conditions on a whole path to end a walk early. */
static void prune(planner *p, const gk_pattern_edge *edge, gk_hop *hop) {
    for (size_t i = 0; i < p->match.condition_count; i++) {
        gk_condition *condition = &p->match.conditions[i];
        if (condition->item->expr->kind == GK_EXPR_COMPARE)
            push_down_length(edge, condition->item->expr, hop);
        else if (!condition->placed)
            push_down_predicate(p, edge, condition, &hop->filter);
    }
    drop_unused_paths(p);
}

/* Adds the cheapest operator that gives all that the query needs of the edges. */
static void add_operator(planner *p, const gk_pattern_edge *edge, gk_hop *hop) {
    gk_query *query = p->match.query;
    gk_pipeline tests = {0};
    bool unseen = is_unused(p, hop->edge) && edge->element->same_as == GK_NO_SLOT &&
                  !overlapping_edges(&p->match, edge, false).count;
    bool only_ends = unseen && p->demand == GK_DISTINCT_ROWS && hop->min_hops <= 1;
    const gk_variable *variable = variable_at(p, hop->edge);
    /* A shortest path looks at many more edges than it gives, and finds the ids of those alone. */
    if (!edge->pattern->choice)
        hop->filter.with_ids |= variable->uses > variable->counts + variable->type_reads ||
                                edge->element->same_as != GK_NO_SLOT;
    if (edge->pattern->choice) {
        if (edge->element->same_as != GK_NO_SLOT)
            gk_query_fail(query, edge->element->variable->offset,
                          "the edges of a shortest path need a new name");
        place_conditions(p, &tests);
        gk_add_shortest(query, p->pipeline, hop, edge->pattern->choice, tests);
    } else if (!edge->element->repeats) {
        if (unseen && is_done(p) && (hop->to_is_known || is_unused(p, hop->to)))
            hop->demand = p->demand;
        gk_add_expand(query, p->pipeline, hop);
    } else if (only_ends && hop->to_is_known) {
        gk_add_shortest(query, p->pipeline, hop, GK_ONE_SHORTEST, tests);
    } else {
        (only_ends ? gk_add_reach : gk_add_trails)(query, p->pipeline, hop);
    }
}

/* Plans following an edge from its left end, if `end` is 0, or from its right. */
static void plan_hop(planner *p, gk_pattern_edge *edge, size_t end) {
    gk_query_graph *match = &p->match;
    const gk_pattern_part *element = edge->element;
    if (edge->pattern->choice) end = 0;
    double fanout = edge->pattern->choice ? 1 : gk_estimate_fanout(match, edge, end);
    gk_hop hop = {element,
                  edge->filter,
                  edge->ends[end]->variable->slot,
                  element->variable->slot,
                  edge->ends[!end]->variable->slot,
                  .to_is_known = gk_vertex_is_known(match, edge->ends[!end]),
                  .others = overlapping_edges(match, edge, true),
                  .min_hops = element->min_hops,
                  .max_hops = element->max_hops,
                  .weight_slot = match->clause->weight_slot};
    hop.reversed = end && (element->same_as != GK_NO_SLOT || !is_unused(p, hop.edge));
    for (gk_direction direction = GK_OUT; direction <= GK_IN; direction++)
        hop.filter.directions[direction] = gk_pattern_edge_goes(edge, end, direction);
    if (element->repeats)
        prune(p, edge, &hop);
    else if (!edge->pattern->choice)
        narrow(p, edge, end, &hop);
    edge->placed = true;
    mark_known(p, hop.edge);
    mark_known(p, hop.to);
    add_operator(p, edge, &hop);
    apply_fanout(p, fanout);
    gk_op_describe(match->query, p->pipeline, "%.*s%.*s%.*s from the %s",
                   GK_SHOWN(edge->ends[0]->variable->source), GK_SHOWN(element->variable->source),
                   GK_SHOWN(edge->ends[1]->variable->source), end ? "right" : "left");
}

static void describe_access(planner *p, const gk_access *access) {
    static const char *const ways[] = {"scan of", "key of", "index of", "scan or hash of", "id"};
    gk_query *query = p->match.query;
    const gk_property_filter *range = access->low ? access->low : access->high;
    gk_op_describe(query, p->pipeline, " by %s %s", ways[access->kind],
                   access->space ? access->space->name : "");
    for (size_t i = 0; access->space && i < access->equal_count; i++)
        if (access->equal[i]->field)
            gk_op_describe(query, p->pipeline, ", %s", access->equal[i]->field->name);
    if (range)
        gk_op_describe(query, p->pipeline, ", a range of %s",
                       range->on_key ? "keys" : range->field->name);
}

/* Makes a scan that is the last step count its vertices instead of listing them. If one property is
 * read of them, it counts by that. */
static void count_instead_of_listing(const planner *p, gk_find *find) {
    const gk_variable *variable = variable_at(p, find->slot);
    for (size_t i = 0; i < find->access_count; i++)
        if (find->accesses[i].kind != GK_ACCESS_SCAN) return;
    if (!is_done(p) || variable->uses != variable->counts + variable->reads ||
        (variable->field && variable->field->in_key))
        return;
    find->demand = p->demand;
    find->field = variable->field;
}

static void plan_find(planner *p, const gk_pattern_vertex *vertex) {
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
    mark_known(p, find.slot);
    count_instead_of_listing(p, &find);
    gk_add_find(match->query, p->pipeline, &find);
    apply_fanout(p, rows);
    gk_op_describe(match->query, p->pipeline, "%.*s", GK_SHOWN(vertex->variable->source));
    for (size_t i = 0; i < find.access_count; i++)
        describe_access(p, &accesses[i]);
}

/* Returns the cost of starting at a vertex. One at the end of a chain is better left for last,
 * where its edges need only be counted. */
static double cost_of_finding(const planner *p, const gk_pattern_vertex *vertex) {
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

/* Chooses the cheapest edge to follow from a known vertex. Between two known vertices, the side
 * with fewer edges is the better start. */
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

/* Plans the next step, and returns false if there is none. A second search multiplies the rows, so
 * while there is an edge to follow, a search is chosen only if it should find at most one
 * vertex. */
static bool plan_step(planner *p) {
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
        plan_hop(p, next.edge, next.end);
    return start || next.edge;
}

/* Adds a check of a variable from an earlier clause, which may be null or of any type. */
static void check_earlier(planner *p, const gk_expr *variable, size_t slot, gk_type type) {
    if (slot < p->match.clause->first_slot && !variable_at(p, slot)->not_null)
        gk_add_require(p->match.query, p->pipeline, variable, slot, type);
}

void gk_plan_match(gk_query *query, const gk_clause *clause, gk_row_demand demand,
                   gk_pipeline *pipeline) {
    planner p = {.pipeline = pipeline, .demand = demand, .rows = 1};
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
    drop_unused_paths(&p);
    do
        place_conditions(&p, pipeline);
    while (!query->failure.status && gk_eval_tick(&query->eval) && plan_step(&p));
    match->known = ~(gk_slot_set)0;
    place_conditions(&p, pipeline);
}
