/* The operator for one link of a pattern. */
#include "query/functions.h"
#include "query/plan/match.h"

static bool share_a_type(const gk_edge_filter *a, const gk_edge_filter *b) {
    for (uint32_t type = a->first_type; type < a->end_type; type++)
        if (a->types[type] && b->types[type]) return true;
    return false;
}

/* The other links that could take the same edge; with `placed`, only those that come before. A
 * shortest path minds no other. */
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
static void narrow(gk_match_planner *p, const gk_pattern_edge *edge, size_t end, gk_hop *hop) {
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

/* Whether an expression is that function of the path that the link lies on. */
static bool is_of_path(const gk_expr *expr, const char *function, const gk_pattern_edge *edge) {
    return edge->pattern->variable && expr->kind == GK_EXPR_CALL &&
           strcmp(expr->function->name, function) == 0 &&
           expr->arguments[0]->kind == GK_EXPR_VARIABLE &&
           expr->arguments[0]->slot == edge->pattern->variable->slot;
}

/* Makes an all(), a none() or a NOT any() over the link's edges or vertices a test at each step.
 * That settles the condition, unless it is about a path with more links. */
static void push_down_predicate(gk_match_planner *p, const gk_pattern_edge *edge,
                                gk_condition *condition, gk_edge_filter *filter) {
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
    if (own || !edge->pattern->elements->next->next->next) gk_planner_drop(p, condition, list);
}

/* From length(p) < 5 and the like. */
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

/* Conditions on a whole path can end a walk early. */
static void prune(gk_match_planner *p, const gk_pattern_edge *edge, gk_hop *hop) {
    for (size_t i = 0; i < p->match.condition_count; i++) {
        gk_condition *condition = &p->match.conditions[i];
        if (condition->item->expr->kind == GK_EXPR_COMPARE)
            push_down_length(edge, condition->item->expr, hop);
        else if (!condition->placed)
            push_down_predicate(p, edge, condition, &hop->filter);
    }
    gk_planner_drop_unused_paths(p);
}

/* The less is asked of the edges, the cheaper the operator that will do. */
static void add_operator(gk_match_planner *p, const gk_pattern_edge *edge, gk_hop *hop) {
    gk_query *query = p->match.query;
    gk_pipeline tests = {0};
    bool unseen = gk_planner_ignores(p, hop->edge) && edge->element->same_as == GK_NO_SLOT &&
                  !overlapping_edges(&p->match, edge, false).count;
    bool only_ends = unseen && p->demand == GK_DISTINCT_ROWS && hop->min_hops <= 1;
    if (edge->pattern->choice) {
        if (edge->element->same_as != GK_NO_SLOT)
            gk_query_fail(query, edge->element->variable->offset,
                          "the edges of a shortest path need a new name");
        gk_planner_place_conditions(p, &tests);
        gk_add_shortest(query, p->pipeline, hop, edge->pattern->choice, tests);
    } else if (!edge->element->repeats) {
        if (unseen && gk_planner_is_done(p) && (hop->to_is_known || gk_planner_ignores(p, hop->to)))
            hop->demand = p->demand;
        gk_add_expand(query, p->pipeline, hop);
    } else if (only_ends && hop->to_is_known) {
        gk_add_shortest(query, p->pipeline, hop, GK_ONE_SHORTEST, tests);
    } else {
        (only_ends ? gk_add_reach : gk_add_trails)(query, p->pipeline, hop);
    }
}

void gk_plan_hop(gk_match_planner *p, gk_pattern_edge *edge, size_t end) {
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
    hop.reversed = end && (element->same_as != GK_NO_SLOT || !gk_planner_ignores(p, hop.edge));
    for (gk_direction direction = GK_OUT; direction <= GK_IN; direction++)
        hop.filter.directions[direction] = gk_pattern_edge_goes(edge, end, direction);
    if (element->repeats)
        prune(p, edge, &hop);
    else if (!edge->pattern->choice)
        narrow(p, edge, end, &hop);
    edge->placed = true;
    gk_planner_learn(p, hop.edge);
    gk_planner_learn(p, hop.to);
    add_operator(p, edge, &hop);
    gk_planner_expect(p, fanout);
    gk_op_describe(match->query, p->pipeline, "%.*s%.*s%.*s from the %s",
                   GK_SHOWN(edge->ends[0]->variable->source), GK_SHOWN(element->variable->source),
                   GK_SHOWN(edge->ends[1]->variable->source), end ? "right" : "left");
}
