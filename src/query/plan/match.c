#include "query/plan/match.h"

#include "query/exec/count.h"
#include "query/exec/expand.h"
#include "query/exec/find.h"
#include "query/exec/operators.h"
#include "query/exec/repeat.h"
#include "query/exec/shortest_path.h"
#include "query/pattern_functions.h"
#include "query/plan/estimate.h"
#include "query/plan/join_order.h"
#include "query/plan/pattern_plan.h"
#include "query/plan/pruning.h"
#include "query/plan/sample.h"

/* Trails of up to so many edges are quicker to list than their ends are to search for. */
enum { FEW_HOPS = 3 };

/* A list of up to so many edges is cheap to make. */
enum { SHORT_LIST = 8 };

typedef struct {
    gk_query_graph match;
    gk_pipeline *pipeline;
    gk_row_demand demand;
    bool **possible;          /* by vertex: the key spaces that it can be in; NULL for any */
    gk_slot_set have_columns; /* the slots that some operator sets for the clauses behind */
    bool may_repeat;          /* Two rows may have the same vertex. */
} planner;

static bool **possible_of(const planner *p, const gk_pattern_vertex *vertex) {
    return &p->possible[vertex - p->match.vertices];
}

/* Returns whether a test of labels holds in every key space that its vertex can be in. */
static bool is_implied(const planner *p, const gk_expr *test) {
    const gk_graph *graph = &p->match.query->graph;
    const gk_pattern_vertex *vertex =
        test->kind == GK_EXPR_LABELS ? gk_pattern_vertex_of(&p->match, test->arguments[0]) : NULL;
    const bool *possible = vertex ? *possible_of(p, vertex) : NULL;
    for (size_t i = 0; possible && i < graph->schema->key_space_count; i++)
        if (possible[i] &&
            gk_labels_of_space(graph, test->arguments[1], &graph->schema->key_spaces[i]) != GK_TRUE)
            return false;
    return possible;
}

static bool is_ready(const gk_query_graph *match, const gk_condition *condition) {
    return !condition->placed && !(condition->needs & ~match->known);
}

/* Records that the next operator sets this slot, and drops the tests of labels that are then
 * implied. */
static void mark_known(planner *p, size_t slot) {
    gk_query_graph *match = &p->match;
    match->known |= gk_slot_bit(match, slot);
    for (gk_condition *at = match->conditions; at < match->conditions + match->condition_count;
         at++)
        if (is_ready(match, at) && is_implied(p, at->item->expr))
            gk_drop_condition(match, at, at->item->expr->arguments[0]);
}

/* Adds an operator for each condition and path whose variables are known. With `in_pattern`, the
 * conditions are only those that come before a selector. */
static void place_ready(planner *p, gk_pipeline *pipeline, bool in_pattern) {
    gk_query_graph *match = &p->match;
    for (size_t i = 0; i < match->condition_count && !match->query->failure.status; i++) {
        gk_condition *condition = &match->conditions[i];
        const gk_item *item = condition->item;
        if (!is_ready(match, condition) || (in_pattern && !item->is_in_pattern)) continue;
        condition->placed = true;
        if (!item->name) {
            gk_add_filter(match->query, pipeline, item->expr);
            continue;
        }
        gk_add_compute(match->query, pipeline, item->slot, item->expr);
        match->known |= gk_slot_bit(match, item->slot);
        p->have_columns |= gk_slot_bit(match, item->slot);
        i = SIZE_MAX; /* earlier ones may have waited for the path */
    }
}

static void place_conditions(planner *p, gk_pipeline *pipeline) {
    place_ready(p, pipeline, false);
}

/* Returns the key spaces that a known vertex can be in, once its labels have been tested. */
static bool *spaces_of(const planner *p, const gk_pattern_vertex *vertex) {
    size_t count = p->match.query->graph.schema->key_space_count;
    const bool *possible = *possible_of(p, vertex);
    bool *spaces = gk_prepared_alloc(p->match.query, count, sizeof *spaces);
    for (size_t i = 0; spaces && i < count; i++)
        spaces[i] = vertex->spaces[i] != GK_FALSE && (!possible || possible[i]);
    return spaces;
}

/* Drops a direction in which the schema has no edges from these key spaces. Returns the key spaces
 * that the others lead to. */
static bool *narrow(const planner *p, const bool *spaces, gk_edge_filter *filter) {
    const gk_schema *schema = p->match.query->graph.schema;
    bool *possible = gk_prepared_alloc(p->match.query, schema->key_space_count, sizeof *possible);
    for (gk_direction direction = GK_OUT; possible && spaces && direction <= GK_IN; direction++) {
        bool any = false;
        for (uint32_t type = filter->first_type;
             filter->directions[direction] && type < filter->end_type; type++) {
            for (size_t i = 0; filter->types[type] && i < schema->edge_types[type].connection_count;
                 i++) {
                const gk_connection *connection = &schema->edge_types[type].connections[i];
                const gk_key_space *near = direction == GK_OUT ? connection->from : connection->to;
                const gk_key_space *far = direction == GK_OUT ? connection->to : connection->from;
                if (spaces[near - schema->key_spaces])
                    any = possible[far - schema->key_spaces] = true;
            }
        }
        filter->directions[direction] = any;
    }
    return possible;
}

static gk_edge_filter filter_from(const gk_pattern_edge *edge, size_t end) {
    gk_edge_filter filter = edge->filter;
    for (gk_direction direction = GK_OUT; direction <= GK_IN; direction++)
        filter.directions[direction] = gk_pattern_edge_goes(edge, end, direction);
    return filter;
}

/* Returns whether an edge is known well enough by its ends: nothing reads it, and it has one type.
 */
static bool is_plain(const gk_query_graph *match, const gk_pattern_edge *edge) {
    return !edge->element->repeats && edge->element->same_as == GK_NO_SLOT &&
           !gk_is_used(match, edge->element->variable) &&
           edge->filter.end_type == edge->filter.first_type + 1;
}

static bool needs_column(const gk_query_graph *match, const gk_pattern_edge *edge) {
    for (gk_edge_set later = edge->rivals & ~match->placed; later; later &= later - 1) {
        const gk_pattern_edge *rival = &match->edges[__builtin_ctzll(later)];
        if (!is_plain(match, edge) || !is_plain(match, rival) ||
            (edge->element->arrow == GK_EITHER_WAY) != (rival->element->arrow == GK_EITHER_WAY))
            return true;
    }
    return gk_is_used(match, edge->element->variable) || edge->element->same_as != GK_NO_SLOT;
}

static void list_rivals(const gk_query_graph *match, const gk_pattern_edge *edge, gk_hop *hop) {
    gk_edge_set earlier = edge->rivals & match->placed;
    gk_rival *rivals =
        gk_prepared_alloc(match->query, (size_t)__builtin_popcountll(earlier), sizeof *rivals);
    for (hop->rivals = rivals; rivals && earlier; earlier &= earlier - 1) {
        const gk_pattern_edge *rival = &match->edges[__builtin_ctzll(earlier)];
        bool leftward = rival->element->arrow == GK_LEFTWARD;
        rivals[hop->rival_count++] = (gk_rival){
            rival->has_column ? rival->element->variable->slot : GK_NO_SLOT,
            rival->ends[leftward]->variable->slot, rival->ends[!leftward]->variable->slot};
    }
}

/* Describes following an edge from one of its ends, and records that it is placed. Its filter has
 * no lanes yet. `spaces` gets those for them. */
static gk_hop take_edge(planner *p, gk_pattern_edge *edge, size_t end, const bool **spaces) {
    gk_query_graph *match = &p->match;
    const gk_pattern_part *element = edge->element;
    gk_hop hop = {element,
                  filter_from(edge, end),
                  edge->ends[end]->variable->slot,
                  element->variable->slot,
                  edge->ends[!end]->variable->slot,
                  .to_is_known = gk_vertex_is_known(match, edge->ends[!end]),
                  .min_hops = element->min_hops,
                  .max_hops = element->max_hops};
    *spaces = element->repeats || edge->pattern->choice ? NULL : spaces_of(p, edge->ends[end]);
    if (element->repeats) gk_prune(match, edge, &hop);
    bool *possible = *spaces ? narrow(p, *spaces, &hop.filter) : NULL;
    if (!hop.to_is_known) *possible_of(p, edge->ends[!end]) = possible;
    list_rivals(match, edge, &hop);
    match->placed |= gk_edge_bit(match, edge);
    match->known |= edge->inner;
    mark_known(p, hop.to);
    hop.gives_edge = edge->has_column = needs_column(match, edge);
    hop.reversed = end && (element->same_as != GK_NO_SLOT || gk_is_used(match, element->variable));
    /* A shortest path looks at many more edges than it gives, and finds the ids of those alone. */
    if (!edge->pattern->choice) hop.filter.with_ids |= gk_needs_ids(match, edge);
    return hop;
}

static void describe_hop(gk_prepared *query, gk_pipeline *pipeline, const gk_pattern_edge *edge,
                         size_t end) {
    for (const gk_pattern_part *at = edge->first; at != edge->element->next->next; at = at->next)
        gk_op_describe(query, pipeline, "%.*s", GK_SHOWN(at->variable->source));
    gk_op_describe(query, pipeline, " from the %s", end ? "right" : "left");
}

/* Returns an edge that will close a cycle at the vertex which is about to be reached, or NULL. */
static const gk_guide *find_guide(const planner *p, const gk_pattern_vertex *reached) {
    const gk_query_graph *match = &p->match;
    for (gk_edge_set left = reached->edges & ~match->placed; left; left &= left - 1) {
        const gk_pattern_edge *edge = &match->edges[__builtin_ctzll(left)];
        size_t end = edge->ends[0] == reached;
        if (edge->element->repeats || edge->pattern->choice || edge->ends[end] == reached ||
            !gk_vertex_is_known(match, edge->ends[end]))
            continue;
        gk_guide *guide = gk_prepared_alloc(match->query, 1, sizeof *guide);
        if (!guide) break;
        *guide = (gk_guide){edge->ends[end]->variable->slot, filter_from(edge, end)};
        gk_edge_filter_add_lanes(match->query, &guide->filter, spaces_of(p, edge->ends[end]),
                                 false);
        return guide;
    }
    return NULL;
}

/* Plans the tests by which a search chooses among trails. A path that they need is made again
 * behind it. */
static gk_pipeline plan_tests(planner *p, const gk_pattern_edge *edge) {
    gk_query_graph *match = &p->match;
    gk_slot_set known = match->known;
    gk_pipeline tests = {0};
    bool has_tests = false;
    place_ready(p, &tests, edge->pattern->choice == GK_SELECTED);
    for (const gk_op *op = tests.first; op; op = op->after)
        has_tests |= gk_is_filter(op);
    for (gk_condition *at = match->conditions; at < match->conditions + match->condition_count;
         at++)
        if (at->item->name && gk_slot_bit(match, at->item->slot) & match->known & ~known)
            at->placed = false;
    match->known = known;
    return has_tests ? tests : (gk_pipeline){0};
}

/* Returns whether it is enough to find each end of an edge once. */
static bool needs_only_ends(const planner *p, const gk_pattern_edge *edge) {
    return !edge->has_column && !edge->rivals && p->demand == GK_DISTINCT_ROWS;
}

/* Adds an operator that matches an edge by its automaton. */
static void plan_automaton(planner *p, gk_pattern_edge *edge, size_t end) {
    gk_prepared *query = p->match.query;
    const gk_pattern *pattern = edge->pattern;
    const bool *spaces;
    gk_pattern_plan plan;
    if (!gk_compile_pattern(&p->match, edge, end, &plan)) return;
    gk_hop hop = take_edge(p, edge, end, &spaces);
    if (pattern->choice)
        gk_add_selected_trails(query, p->pipeline, &hop, &plan, pattern->count, pattern->in_groups,
                               plan_tests(p, edge));
    else if (needs_only_ends(p, edge) && hop.max_hops > FEW_HOPS)
        gk_add_selected_trails(query, p->pipeline, &hop, &plan, NULL, false, (gk_pipeline){0});
    else
        gk_add_pattern_trails(query, p->pipeline, &hop, &plan);
    p->have_columns |= edge->inner | gk_slot_bit(&p->match, hop.to);
}

/* Adds the cheapest operator that gives all that the query needs of an edge. */
static void plan_one_edge(planner *p, gk_pattern_edge *edge, size_t end) {
    gk_prepared *query = p->match.query;
    const bool *spaces;
    gk_hop hop = take_edge(p, edge, end, &spaces);
    bool only_ends = needs_only_ends(p, edge) && hop.min_hops <= 1;
    bool takes_all = edge->pattern->choice == GK_ALL_SHORTEST || edge->pattern->in_groups;
    gk_add_edge_conditions(query, edge->element, &hop.filter);
    gk_edge_filter_add_lanes(query, &hop.filter, spaces, false);
    if (edge->pattern->choice)
        gk_add_shortest(query, p->pipeline, &hop, takes_all ? GK_ALL_SHORTEST : GK_ONE_SHORTEST,
                        plan_tests(p, edge));
    else if (edge->element->repeats && only_ends && hop.to_is_known)
        gk_add_shortest(query, p->pipeline, &hop, GK_ONE_SHORTEST, (gk_pipeline){0});
    else if (edge->element->repeats)
        (only_ends ? gk_add_reach : gk_add_trails)(query, p->pipeline, &hop);
    else if (hop.to_is_known && !hop.gives_edge)
        gk_add_count_edges(query, p->pipeline, &hop, p->demand);
    else
        gk_add_expand(query, p->pipeline, &hop,
                      hop.to_is_known || edge->element->same_as != GK_NO_SLOT
                          ? NULL
                          : find_guide(p, edge->ends[!end]));
    p->have_columns |=
        gk_slot_bit(&p->match, hop.to) | (hop.gives_edge ? gk_slot_bit(&p->match, hop.edge) : 0);
}

/* Returns whether long lists of edges would be made for ends that a condition then drops. An
 * automaton tests the end first. */
static bool has_filtered_end(const gk_query_graph *match, const gk_pattern_edge *edge, size_t end) {
    const gk_pattern_part *element = edge->element;
    gk_slot_set far = gk_slot_bit(match, edge->ends[!end]->variable->slot) & ~match->known;
    if (!far || element->max_hops <= SHORT_LIST || element->same_as != GK_NO_SLOT ||
        !gk_is_used(match, element->variable))
        return false;
    for (const gk_condition *at = match->conditions;
         at < match->conditions + match->condition_count; at++)
        if (!at->placed && !at->item->name && (at->needs & ~match->known) == far) return true;
    return false;
}

/* Returns whether only the ends of long trails matter, of which the shortest may be too short. */
static bool reaches_far(const planner *p, const gk_pattern_edge *edge) {
    const gk_pattern_part *element = edge->element;
    return element->min_hops > 1 && element->max_hops > FEW_HOPS &&
           element->same_as == GK_NO_SLOT && !gk_is_used(&p->match, element->variable) &&
           needs_only_ends(p, edge);
}

static void plan_hop(planner *p, gk_pattern_edge *edge, size_t end) {
    bool is_selected = edge->pattern->choice == GK_SELECTED;
    bool meets =
        is_selected && gk_may_meet(edge) && gk_vertex_is_known(&p->match, edge->ends[!end]);
    if (meets) end = 0;
    bool is_plain_edge = gk_is_shortest_call(edge) ||
                         (!is_selected && gk_is_one_edge(edge) &&
                          !has_filtered_end(&p->match, edge, end) && !reaches_far(p, edge));
    (meets || is_plain_edge ? plan_one_edge : plan_automaton)(p, edge, end);
    p->may_repeat = true;
    describe_hop(p->match.query, p->pipeline, edge, end);
}

static void plan_branch(planner *p, gk_pattern_edge *edge, size_t end, bool remembers,
                        gk_pipeline *pipeline) {
    gk_query_graph *match = &p->match;
    const gk_pattern_vertex *far = edge->ends[!end];
    const bool *spaces;
    gk_hop hop = take_edge(p, edge, end, &spaces);
    bool goes_on = far->edges & ~match->placed;
    for (size_t i = 0; i < match->condition_count; i++)
        goes_on |= is_ready(match, &match->conditions[i]);
    gk_edge_filter_add_lanes(match->query, &hop.filter, spaces, !goes_on);
    if (goes_on) {
        gk_pipeline branch = {0};
        gk_hop alone = hop;
        alone.rival_count = 0;
        gk_add_expand(match->query, &branch, &alone, NULL);
        place_conditions(p, &branch);
        for (gk_edge_set left = far->edges & ~match->placed; left; left &= left - 1) {
            gk_pattern_edge *child = &match->edges[__builtin_ctzll(left)];
            plan_branch(p, child, child->ends[0] != far, true, &branch);
        }
        gk_add_count_branch(match->query, pipeline, &hop, p->demand, branch, remembers);
    } else {
        gk_add_count_edges(match->query, pipeline, &hop, p->demand);
    }
    describe_hop(match->query, pipeline, edge, end);
}

static void describe_access(planner *p, const gk_access *access, const char *before) {
    static const char *const ways[] = {"scan of", "key of", "index of", "scan or hash of", "id"};
    gk_prepared *query = p->match.query;
    const gk_property_filter *range = access->low ? access->low : access->high;
    for (size_t i = 0; i < access->branch_count; i++)
        describe_access(p, &access->branches[i], i ? " or" : before);
    if (access->kind == GK_ACCESS_UNION) return;
    gk_op_describe(query, p->pipeline, "%s by %s %s", before, ways[access->kind],
                   access->space ? access->space->name : "");
    for (size_t i = 0; access->space && i < access->equal_count; i++)
        if (access->equal[i]->field)
            gk_op_describe(query, p->pipeline, ", %s", access->equal[i]->field->name);
    if (range)
        gk_op_describe(query, p->pipeline, ", a range of %s",
                       range->on_key ? "keys" : range->field->name);
}

/* Returns a test of a vertex for labels from an expression that can be evaluated now, or NULL. */
static const gk_expr *dynamic_label_of(const gk_query_graph *match,
                                       const gk_pattern_vertex *vertex) {
    for (size_t i = 0; i < match->condition_count; i++) {
        const gk_expr *test = match->conditions[i].item->expr;
        if (gk_is_dynamic_label(test) &&
            gk_pattern_vertex_of(match, test->arguments[0]) == vertex &&
            !(gk_needed_slots(match, test->arguments[1]) & ~match->known))
            return test;
    }
    return NULL;
}

static void plan_find(planner *p, const gk_pattern_vertex *vertex) {
    gk_query_graph *match = &p->match;
    const gk_schema *schema = match->query->graph.schema;
    size_t room = 1;
    for (size_t i = 0; i < schema->key_space_count; i++)
        room += vertex->fits[i];
    gk_access *accesses = gk_prepared_alloc(match->query, room, sizeof *accesses);
    if (!accesses) return;
    gk_find find = {vertex->variable->slot, accesses,
                    gk_choose_access(match, vertex, NULL, accesses), vertex->constraints,
                    dynamic_label_of(match, vertex)};
    uint64_t count = 0;
    if (!find.access_count) *possible_of(p, vertex) = vertex->fits;
    for (size_t i = 0; *possible_of(p, vertex) && i < schema->key_space_count; i++) {
        if (!vertex->fits[i]) continue;
        gk_choose_access(match, vertex, &schema->key_spaces[i], &accesses[find.access_count++]);
        count += schema->key_spaces[i].count;
    }
    mark_known(p, find.slot);
    if (p->demand == GK_COUNTED_ROWS && !vertex->edges && !gk_is_used(match, vertex->variable)) {
        gk_add_known_count(match->query, p->pipeline, count);
    } else {
        gk_add_find(match->query, p->pipeline, &find);
        p->may_repeat |= p->have_columns != 0;
        p->have_columns |= gk_slot_bit(match, find.slot);
    }
    gk_op_describe(match->query, p->pipeline, "%.*s", GK_SHOWN(vertex->variable->source));
    for (size_t i = 0; i < find.access_count; i++)
        describe_access(p, &accesses[i], "");
}

static void plan_step(planner *p, const gk_step *step) {
    if (step->kind == GK_FIND_VERTEX)
        plan_find(p, step->vertex);
    else if (step->kind == GK_FOLLOW_EDGE)
        plan_hop(p, step->edge, step->end);
    else
        plan_branch(p, step->edge, step->end, p->may_repeat, p->pipeline);
    if (p->match.query->failure.status) return;
    gk_op *op = p->pipeline->last;
    bool is_counted =
        step->vertex && !(p->have_columns & gk_slot_bit(&p->match, step->vertex->variable->slot));
    op->listed = is_counted ? 0 : step->listed;
    op->rows = is_counted ? -1 : step->rows;
    p->pipeline->cost += is_counted ? 0 : step->cost;
    place_conditions(p, p->pipeline);
}

/* Returns whether the pattern is one edge that is only counted, between whole key spaces. */
static bool asks_for_edge_count(const planner *p) {
    const gk_query_graph *match = &p->match;
    const gk_pattern_edge *edge = match->edges;
    if (p->demand != GK_COUNTED_ROWS || match->edge_count != 1 || match->vertex_count != 2 ||
        edge->ends[0] == edge->ends[1] || edge->element->repeats || edge->pattern->choice ||
        edge->element->arrow == GK_EITHER_WAY || edge->element->same_as != GK_NO_SLOT ||
        gk_is_used(match, edge->element->variable))
        return false;
    for (const gk_condition *at = match->conditions;
         at < match->conditions + match->condition_count; at++)
        if (!at->placed && (at->item->expr->kind != GK_EXPR_LABELS ||
                            !gk_pattern_vertex_of(match, at->item->expr->arguments[0])))
            return false;
    for (const gk_pattern_vertex *vertex = match->vertices; vertex < match->vertices + 2;
         vertex++) {
        if (vertex->is_read_later || gk_vertex_is_known(match, vertex)) return false;
        for (size_t i = 0; i < match->query->graph.schema->key_space_count; i++)
            if (vertex->fits[i] && vertex->spaces[i] != GK_TRUE) return false;
    }
    return true;
}

/* The schema has the number of edges between each two key spaces. */
static void plan_edge_count(planner *p) {
    gk_query_graph *match = &p->match;
    const gk_schema *schema = match->query->graph.schema;
    const gk_pattern_edge *edge = match->edges;
    size_t start = edge->element->arrow == GK_LEFTWARD;
    uint64_t count = 0;
    for (uint32_t type = edge->filter.first_type; type < edge->filter.end_type; type++)
        for (size_t i = 0;
             edge->filter.types[type] && i < schema->edge_types[type].connection_count; i++) {
            const gk_connection *at = &schema->edge_types[type].connections[i];
            if (edge->ends[start]->fits[at->from - schema->key_spaces] &&
                edge->ends[!start]->fits[at->to - schema->key_spaces])
                count += at->count;
        }
    for (size_t i = 0; i < match->condition_count; i++)
        match->conditions[i].placed = true;
    gk_add_known_count(match->query, p->pipeline, count);
    describe_hop(match->query, p->pipeline, edge, start);
}

/* If the schema has no place for one of its vertices, a pattern is estimated to cost nothing in any
 * order. So no row may enter it. */
static void stop_if_impossible(planner *p) {
    static const gk_expr never = {GK_EXPR_LITERAL, .value.type = GK_BOOL,
                                  .source = {(const uint8_t *)"false", 5}};
    bool is_possible = true;
    for (size_t i = 0; i < p->match.vertex_count; i++)
        is_possible &= !p->match.vertices[i].edges || p->match.vertices[i].count > 0;
    if (!is_possible) gk_add_filter(p->match.query, p->pipeline, &never);
}

static void plan_steps(planner *p, double rows) {
    gk_query_graph *match = &p->match;
    const gk_step *steps = NULL;
    stop_if_impossible(p);
    match->needs_only_ends = p->demand == GK_DISTINCT_ROWS;
    gk_sample_constraints(match);
    size_t count = gk_order_steps(match, rows, p->demand != GK_EACH_ROW, &steps);
    for (size_t i = 0; i < count && !match->query->failure.status; i++)
        plan_step(p, &steps[i]);
}

/* Adds a check of a variable from an earlier clause, which may be null or of any type. */
static void check_earlier(planner *p, const gk_expr *variable, size_t slot, gk_type type) {
    if (slot < p->match.clause->first_slot && !gk_variable_at(p->match.query, slot)->not_null)
        gk_add_require(p->match.query, p->pipeline, variable, slot, type);
}

/* A variable that is only counted has no column, but count() must tell it from a null. */
static void add_count_marker(planner *p, const gk_expr *variable) {
    gk_prepared *query = p->match.query;
    const gk_variable *own = gk_variable_at(query, variable->slot);
    if (!own->counts || own->not_null ||
        !(gk_slot_bit(&p->match, variable->slot) & ~p->have_columns))
        return;
    gk_expr *truth = gk_prepared_alloc(query, 1, sizeof *truth);
    if (!truth) return;
    *truth = (gk_expr){GK_EXPR_LITERAL, .value = gk_bool(true), .source = variable->source};
    gk_add_compute(query, p->pipeline, variable->slot, truth);
}

void gk_plan_match(gk_prepared *query, const gk_clause *clause, gk_row_demand demand, double rows,
                   gk_pipeline *pipeline) {
    planner p = {.pipeline = pipeline, .demand = demand, .may_repeat = clause->first_slot > 0};
    gk_query_graph *match = &p.match;
    if (!gk_query_graph_init(match, query, clause) ||
        !(p.possible = gk_prepared_alloc(query, match->vertex_count, sizeof(bool *))))
        return;
    const gk_pattern_vertex *last_vertex = match->vertices + match->vertex_count;
    for (const gk_pattern_vertex *vertex = match->vertices; vertex < last_vertex; vertex++) {
        check_earlier(&p, vertex->variable, vertex->variable->slot, GK_VERTEX);
        *possible_of(&p, vertex) = vertex->earlier_spaces;
    }
    for (const gk_pattern_edge *edge = match->edges; edge < match->edges + match->edge_count;
         edge++)
        check_earlier(&p, edge->element->variable, edge->element->same_as,
                      edge->element->repeats ? GK_LIST : GK_EDGE);
    gk_prune_groups(match);
    mark_known(&p, GK_NO_SLOT);
    place_conditions(&p, pipeline);
    if (asks_for_edge_count(&p))
        plan_edge_count(&p);
    else
        plan_steps(&p, rows);
    match->known = ~(gk_slot_set)0;
    place_conditions(&p, pipeline);
    for (const gk_pattern_vertex *vertex = match->vertices; vertex < last_vertex; vertex++)
        add_count_marker(&p, vertex->variable);
    for (const gk_pattern_edge *edge = match->edges; edge < match->edges + match->edge_count;
         edge++)
        add_count_marker(&p, edge->element->variable);
}
