/* The operator for one link of a pattern. */
#include "query/functions.h"
#include "query/plan/match.h"

static bool share_a_type(const gk_route *a, const gk_route *b) {
    for (uint32_t type = a->first_type; type < a->end_type; type++)
        if (a->types[type] && b->types[type]) return true;
    return false;
}

/* The other links that could take the same edge; with `placed`, only those that come before. A
 * shortest path minds no other. */
static gk_slots rivals_of(const gk_match *match, const gk_match_link *link, bool placed) {
    gk_slots slots = {gk_query_alloc(match->query, match->link_count, sizeof(size_t)), 0};
    for (const gk_match_link *other = match->links;
         slots.items && other < match->links + match->link_count; other++)
        if (other != link && (other->placed || !placed) && !other->pattern->choice &&
            !link->pattern->choice && share_a_type(&link->route, &other->route))
            slots.items[slots.count++] = other->element->variable->slot;
    return slots;
}

/* Drops a direction in which the schema has no such edges, and notes where the others can lead. */
static void narrow(gk_match_planner *p, const gk_match_link *link, size_t end, gk_hop *hop) {
    const gk_schema *schema = p->match.query->graph.schema;
    bool *possible = gk_query_alloc(p->match.query, schema->key_space_count, sizeof *possible);
    for (gk_direction direction = GK_OUT; possible && direction <= GK_IN; direction++) {
        bool any = false;
        for (uint32_t type = hop->route.first_type;
             hop->route.directions[direction] && type < hop->route.end_type; type++) {
            for (size_t i = 0;
                 hop->route.types[type] && i < schema->edge_types[type].connection_count; i++) {
                const gk_connection *connection = &schema->edge_types[type].connections[i];
                const gk_key_space *near = direction == GK_OUT ? connection->from : connection->to;
                const gk_key_space *far = direction == GK_OUT ? connection->to : connection->from;
                if (link->ends[end]->spaces[near - schema->key_spaces] != GK_FALSE)
                    any = possible[far - schema->key_spaces] = true;
            }
        }
        hop->route.directions[direction] = any;
    }
    if (!hop->to_is_known) p->possible[link->ends[!end] - p->match.vertices] = possible;
}

/* Whether an expression is that function of the path that the link lies on. */
static bool is_of_path(const gk_expr *expr, const char *function, const gk_match_link *link) {
    return link->pattern->variable && expr->kind == GK_EXPR_CALL &&
           strcmp(expr->function->name, function) == 0 &&
           expr->arguments[0]->kind == GK_EXPR_VARIABLE &&
           expr->arguments[0]->slot == link->pattern->variable->slot;
}

/* Makes an all(), a none() or a NOT any() over the link's edges or vertices a test at each step.
 * That settles the condition, unless it is about a path with more links. */
static void take_guard(gk_match_planner *p, const gk_match_link *link, gk_condition *condition,
                       gk_route *route) {
    const gk_expr *test = condition->item->expr;
    const gk_expr *loop = test->kind == GK_EXPR_NOT ? test->arguments[0] : test;
    if (loop == test ? loop->kind != GK_EXPR_ALL && loop->kind != GK_EXPR_NONE
                     : loop->kind != GK_EXPR_ANY)
        return;
    const gk_expr *list = loop->arguments[0];
    bool own = list->kind == GK_EXPR_VARIABLE && list->slot == link->element->variable->slot;
    bool of_vertices = is_of_path(list, "nodes", link);
    if (!(own || of_vertices || is_of_path(list, "relationships", link)) ||
        gk_match_needs(&p->match, loop->arguments[1]) & ~p->match.known)
        return;
    gk_path_test *guard = gk_query_alloc(p->match.query, 1, sizeof *guard);
    if (!guard) return;
    *guard = (gk_path_test){route->guards, loop, of_vertices};
    route->guards = guard;
    if (own || !link->pattern->elements->next->next->next) gk_planner_drop(p, condition, list);
}

/* From length(p) < 5 and the like. */
static void take_limit(const gk_match_link *link, const gk_expr *test, gk_hop *hop) {
    gk_comparison comparison = (gk_comparison)test->arguments[1]->value.as.integer;
    const gk_expr *limit = test->arguments[2];
    if (is_of_path(test->arguments[0], "length", link) && limit->kind == GK_EXPR_LITERAL &&
        limit->value.type == GK_INT &&
        (comparison == GK_EQUAL || comparison == GK_LESS || comparison == GK_AT_MOST))
        hop->most =
            gk_min(hop->most, limit->value.as.integer > 0
                                  ? (uint64_t)limit->value.as.integer - (comparison == GK_LESS)
                                  : 0);
}

/* Conditions on a whole path can end a walk early. */
static void prune(gk_match_planner *p, const gk_match_link *link, gk_hop *hop) {
    for (size_t i = 0; i < p->match.condition_count; i++) {
        gk_condition *condition = &p->match.conditions[i];
        if (condition->item->expr->kind == GK_EXPR_COMPARE)
            take_limit(link, condition->item->expr, hop);
        else if (!condition->placed)
            take_guard(p, link, condition, &hop->route);
    }
    gk_planner_drop_unused_paths(p);
}

/* The less is asked of the edges, the cheaper the operator that will do. */
static void add_operator(gk_match_planner *p, const gk_match_link *link, gk_hop *hop) {
    gk_query *query = p->match.query;
    gk_pipeline tests = {0};
    bool unseen = gk_planner_ignores(p, hop->edge) && link->element->same_as == GK_NO_SLOT &&
                  !rivals_of(&p->match, link, false).count;
    bool only_ends = unseen && p->demand == GK_ANY_OF_THEM && hop->least <= 1;
    if (link->pattern->choice) {
        if (link->element->same_as != GK_NO_SLOT)
            gk_query_fail(query, link->element->variable->offset,
                          "the edges of a shortest path need a new name");
        gk_planner_place_conditions(p, &tests);
        gk_add_shortest(query, p->pipeline, hop, link->pattern->choice, tests);
    } else if (!link->element->repeats) {
        if (unseen && gk_planner_is_done(p) && (hop->to_is_known || gk_planner_ignores(p, hop->to)))
            hop->demand = p->demand;
        gk_add_expand(query, p->pipeline, hop);
    } else if (only_ends && hop->to_is_known) {
        gk_add_shortest(query, p->pipeline, hop, GK_ONE_SHORTEST, tests);
    } else {
        (only_ends ? gk_add_reach : gk_add_trails)(query, p->pipeline, hop);
    }
}

void gk_plan_hop(gk_match_planner *p, gk_match_link *link, size_t end) {
    gk_match *match = &p->match;
    const gk_pattern_part *element = link->element;
    if (link->pattern->choice) end = 0;
    double growth = link->pattern->choice ? 1 : gk_estimate_growth(match, link, end);
    gk_hop hop = {element,
                  link->route,
                  link->ends[end]->variable->slot,
                  element->variable->slot,
                  link->ends[!end]->variable->slot,
                  .to_is_known = gk_match_knows(match, link->ends[!end]),
                  .others = rivals_of(match, link, true),
                  .least = element->least,
                  .most = element->most,
                  .weight_slot = match->clause->weight_slot};
    hop.reversed = end && (element->same_as != GK_NO_SLOT || !gk_planner_ignores(p, hop.edge));
    for (gk_direction direction = GK_OUT; direction <= GK_IN; direction++)
        hop.route.directions[direction] = gk_link_goes(link, end, direction);
    if (element->repeats)
        prune(p, link, &hop);
    else if (!link->pattern->choice)
        narrow(p, link, end, &hop);
    link->placed = true;
    gk_planner_learn(p, hop.edge);
    gk_planner_learn(p, hop.to);
    add_operator(p, link, &hop);
    gk_planner_expect(p, growth);
    gk_op_describe(match->query, p->pipeline, "%.*s%.*s%.*s from the %s",
                   GK_SHOWN(link->ends[0]->variable->source), GK_SHOWN(element->variable->source),
                   GK_SHOWN(link->ends[1]->variable->source), end ? "right" : "left");
}
