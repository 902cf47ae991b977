#include "query/plan/join_order.h"

#include <math.h>
#include <stdlib.h>

#include "query/plan/estimate.h"
#include "query/plan/pattern_plan.h"

/* What things cost, for one row or one edge. */
enum {
    SCAN = 1,
    LIST = 3,    /* an edge's end */
    READ = 4,    /* a property that is in a range or a tile */
    MISS = 40,   /* of the processor's cache, at a vertex among many */
    RANGE = 100, /* So many vertices from one search lie together. */
    CACHED_VERTICES = 100000,
    DECODE = 25,     /* a vertex's part of a tile */
    SEARCH = 25,     /* a list of neighbours */
    SEEK = 200,      /* anything in the store */
    DOWNSTREAM = 15, /* what the next clause does with a row */
    WEIGHING = 500,  /* a step, by the planner itself */
    MOST_WEIGHED = 20000
};

static const double most_rows = 1e30;

typedef struct {
    gk_query_graph *match;
    bool may_count;
    gk_buf moves; /* gk_step: a stack of the choices at each depth */
    gk_step *path;
    gk_step *best;
    size_t best_length;
    double best_cost;
    size_t weighed;
} search;

/* The edges and the slots of a part of the pattern. */
typedef struct {
    gk_edge_set edges;
    gk_slot_set slots;
} part;

static gk_slot_set bit_of(const gk_query_graph *match, const gk_pattern_vertex *vertex) {
    return gk_slot_bit(match, vertex->variable->slot);
}

static part part_of_edge(const gk_query_graph *match, const gk_pattern_edge *edge, size_t end) {
    return (part){gk_edge_bit(match, edge), edge->inner | bit_of(match, edge->ends[!end])};
}

static bool stays_within(const gk_query_graph *match, gk_slot_set inside, gk_slot_set start) {
    for (const gk_condition *at = match->conditions;
         at < match->conditions + match->condition_count; at++)
        if (!at->placed && at->needs & inside &&
            (at->item->name || at->is_correlated || at->needs & ~(inside | start)))
            return false;
    return true;
}

/* Returns whether what hangs from an edge is a tree that can be counted from its start alone, and
 * adds that to `tree`. An edge in it may be the same as its own children, and as the edges in
 * `before`, which are at hand when it is counted. */
static bool is_branch(const gk_query_graph *match, const gk_pattern_edge *edge, size_t end,
                      gk_edge_set before, part *tree) {
    const gk_pattern_vertex *far = edge->ends[!end];
    part own = part_of_edge(match, edge, end);
    gk_edge_set children = far->edges & ~own.edges;
    if (edge->element->repeats || edge->pattern->choice || edge->element->same_as != GK_NO_SLOT ||
        edge->is_read_later || far->is_read_later || gk_vertex_is_known(match, far) ||
        tree->slots & bit_of(match, far) || edge->rivals & ~(before | children) ||
        (edge->rivals & before && gk_is_used(match, edge->element->variable)))
        return false;
    part all = {tree->edges | own.edges, tree->slots | own.slots};
    for (gk_edge_set left = children; left; left &= left - 1) {
        const gk_pattern_edge *child = &match->edges[__builtin_ctzll(left)];
        if (!is_branch(match, child, child->ends[0] != far, own.edges, &all)) return false;
    }
    bool is_closed = stays_within(match, all.slots & ~tree->slots, bit_of(match, edge->ends[end]));
    *tree = all;
    return is_closed;
}

/* Applies the conditions that new slots make ready, other than those that are constraints. */
static void apply_conditions(const gk_query_graph *match, gk_slot_set known, gk_slot_set added,
                             gk_step *step) {
    for (const gk_condition *at = match->conditions;
         at < match->conditions + match->condition_count; at++) {
        if (at->placed || !(at->needs & added) || at->needs & ~(known | added)) continue;
        step->cost += step->rows * at->cost;
        step->rows *= at->selectivity;
    }
}

/* A few vertices are looked up, and for many their tiles are decoded. The vertices of the first
 * step come in order, and the others in none. */
static double cost_of_visits(const gk_pattern_vertex *vertex, double visits, double decoding) {
    double miss =
        vertex->found_at == 1 ? 0 : MISS * vertex->count / (vertex->count + CACHED_VERTICES);
    return fmin(visits * SEEK, vertex->count * decoding) + visits * (READ + miss);
}

static gk_step weigh_find(const gk_query_graph *match, gk_pattern_vertex *vertex, double rows) {
    double searched = gk_estimate_search(match, vertex);
    double found = gk_estimate_selectivity(match, vertex) * vertex->count;
    gk_step step = {GK_FIND_VERTEX, vertex, .listed = rows * searched, rows * found};
    if (rows > 1 && gk_is_hashed(match, vertex))
        step.listed = step.rows, step.cost = searched * 2 * DECODE + (rows + step.rows) * SEEK;
    else if (searched < vertex->count)
        step.cost = rows * SEEK + step.listed * (searched < RANGE ? SEEK : SEARCH);
    else
        step.cost = rows * 4 * SEEK +
                    step.listed * (SCAN + READ * (vertex->constraints || vertex->is_read_later));
    apply_conditions(match, match->known, bit_of(match, vertex), &step);
    return step;
}

/* Trails are listed, unless only their ends matter. Then a search reaches each vertex once, or
 * meets another from the far end halfway. */
static void weigh_search(const gk_query_graph *match, double rows, gk_step *step) {
    const gk_pattern_edge *edge = step->edge;
    const gk_pattern_vertex *far = edge->ends[!step->end];
    bool closes = gk_vertex_is_known(match, far);
    double trails = step->listed / fmax(rows, 1e-9) * (closes ? far->count : 1);
    double edges =
        fmin(trails, far->count * fmax(gk_estimate_total_degree(match, edge, step->end), 1));
    double work = trails * 2 * SEARCH;
    if (edge->pattern->choice ||
        (match->needs_only_ends && !edge->rivals && edge->element->min_hops <= 1 &&
         !gk_is_used(match, edge->element->variable))) {
        double share = fmin(1, rows * (closes ? 1 : far->count) / fmax(step->listed, 1e-9));
        work = closes && gk_may_meet(edge) ? sqrt(edges) * SEEK
                                           : edges * READ + fmin(trails, far->count) * 4 * SEARCH;
        step->listed *= share;
        step->rows *= share;
    }
    step->cost = rows * (4 * SEEK + work);
}

static gk_step weigh_hop(const gk_query_graph *match, gk_pattern_edge *edge, size_t end,
                         double rows) {
    const gk_pattern_vertex *far = edge->ends[!end];
    bool closes = gk_vertex_is_known(match, far);
    double degree = gk_estimate_total_degree(match, edge, end);
    double fanout = gk_is_shortest_call(edge) ? 1 : gk_estimate_fanout(match, edge, end);
    gk_step step = {GK_FOLLOW_EDGE, NULL, edge, end, .rows = rows * fanout};
    step.listed = closes ? step.rows : step.rows / fmax(gk_estimate_selectivity(match, far), 1e-12);
    step.cost = cost_of_visits(edge->ends[end], rows, DECODE + 2 * degree) + step.listed * LIST;
    if (edge->element->repeats)
        weigh_search(match, rows, &step);
    else if (closes) /* Rows that share their start share its marks. */
        step.cost += rows * (edge->ends[end]->found_at <= far->found_at ? SEARCH / 2.0 : SEARCH);
    if (!closes && far->constraints)
        step.cost += cost_of_visits(far, step.listed, DECODE);
    else if (!closes && far->is_read_later)
        step.cost += cost_of_visits(far, step.rows, DECODE / 2.0);
    if (gk_needs_ids(match, edge) && degree > 0)
        step.cost += step.listed * (SEARCH * (edge->ends[end]->found_at == 1 ? 1 : 3) +
                                    SEEK * gk_estimate_degree(match, edge, end, GK_IN) / degree);
    apply_conditions(match, match->known, part_of_edge(match, edge, end).slots & ~match->known,
                     &step);
    return step;
}

/* Estimates the counting of a branch. The step's `rows` are the matches that it counts. */
static gk_step weigh_branch(gk_query_graph *match, gk_pattern_edge *edge, size_t end, double rows) {
    const gk_pattern_vertex *far = edge->ends[!end];
    gk_edge_set children = far->edges & ~gk_edge_bit(match, edge);
    double starts = fmax(fmin(rows, edge->ends[end]->count), 1e-9);
    gk_step step = weigh_hop(match, edge, end, starts);
    gk_slot_set known = match->known;
    if (!children && step.rows >= step.listed && !gk_is_used(match, edge->element->variable))
        step.cost = cost_of_visits(edge->ends[end], starts, DECODE);
    match->known |= part_of_edge(match, edge, end).slots;
    double ends = step.rows;
    for (; children && ends > 0; children &= children - 1) {
        gk_pattern_edge *child = &match->edges[__builtin_ctzll(children)];
        gk_step inner = weigh_branch(match, child, child->ends[0] != far, ends);
        step.cost += inner.cost;
        step.rows = fmin(step.rows * inner.rows / ends, most_rows);
    }
    match->known = known;
    step.cost += rows * (edge->rivals ? SEARCH : READ);
    if (children) step.cost += cost_of_visits(edge->ends[end], rows, READ) + starts * SEARCH;
    step.rows *= rows / starts;
    return step;
}

static void add_move(search *own, gk_step step) {
    step.rows = fmin(step.rows, most_rows);
    step.listed = fmin(step.listed, most_rows);
    step.cost = fmin(step.cost, most_rows);
    gk_buf_add(&own->moves, &step, sizeof step);
    own->weighed++;
}

static void add_edge_moves(search *own, double rows, bool shortest) {
    gk_query_graph *match = own->match;
    for (gk_pattern_edge *edge = match->edges; edge < match->edges + match->edge_count; edge++) {
        if (match->placed & gk_edge_bit(match, edge) || gk_is_shortest_call(edge) != shortest ||
            edge->needs & ~match->known)
            continue;
        for (size_t end = 0; end < 2 - (size_t)shortest; end++) {
            if (!gk_vertex_is_known(match, edge->ends[end])) continue;
            if (!own->may_count || !is_branch(match, edge, end, match->placed, &(part){0})) {
                add_move(own, weigh_hop(match, edge, end, rows));
                continue;
            }
            gk_step step = weigh_branch(match, edge, end, rows);
            step.kind = GK_COUNT_BRANCH;
            step.listed = step.rows = fmin(rows, step.rows);
            add_move(own, step);
        }
    }
}

static int compare_moves(const void *a, const void *b) {
    const gk_step *x = a;
    const gk_step *y = b;
    double difference = x->cost - y->cost + (x->rows - y->rows) * 2 * DOWNSTREAM;
    if (difference != 0) return difference < 0 ? -1 : 1;
    if (x->kind != y->kind) return (int)y->kind - (int)x->kind;
    return x->vertex            ? (int)(x->vertex - y->vertex)
           : x->edge != y->edge ? (int)(x->edge - y->edge)
                                : (int)x->end - (int)y->end;
}

/* Pushes the possible steps, the most promising first. A shortest path comes after all else, since
 * its conditions may need any of that. */
static void add_moves(search *own, double rows) {
    gk_query_graph *match = own->match;
    size_t first = GK_LENGTH(gk_step, &own->moves);
    add_edge_moves(own, rows, false);
    bool may_follow = GK_LENGTH(gk_step, &own->moves) > first;
    for (gk_pattern_vertex *vertex = match->vertices;
         vertex < match->vertices + match->vertex_count; vertex++)
        if (!gk_vertex_is_known(match, vertex) && (!may_follow || vertex->constraints))
            add_move(own, weigh_find(match, vertex, rows));
    if (GK_LENGTH(gk_step, &own->moves) == first) add_edge_moves(own, rows, true);
    size_t count = GK_LENGTH(gk_step, &own->moves) - first;
    if (count > 1)
        qsort(GK_ITEMS(gk_step, &own->moves) + first, count, sizeof(gk_step), compare_moves);
}

static void take_step(gk_query_graph *match, const gk_step *step, size_t depth) {
    gk_pattern_vertex *found = step->vertex ? step->vertex : step->edge->ends[!step->end];
    part added = {0, bit_of(match, found)};
    if (!gk_vertex_is_known(match, found)) found->found_at = depth + 1;
    if (step->kind == GK_FOLLOW_EDGE) added = part_of_edge(match, step->edge, step->end);
    if (step->kind == GK_COUNT_BRANCH)
        added.slots = 0, is_branch(match, step->edge, step->end, match->placed, &added);
    match->known |= added.slots;
    match->placed |= added.edges;
}

/* Tries the orders that depart from the most promising step at most `detours` times. The choice
 * of the first step is no detour. */
static void explore(search *own, size_t depth, double rows, double cost, unsigned detours) {
    gk_query_graph *match = own->match;
    gk_slot_set known = match->known;
    gk_edge_set placed = match->placed;
    size_t first = GK_LENGTH(gk_step, &own->moves);
    add_moves(own, rows);
    size_t end = GK_LENGTH(gk_step, &own->moves);
    if (first == end && cost + rows * DOWNSTREAM < own->best_cost) {
        own->best_cost = cost + rows * DOWNSTREAM;
        memcpy(own->best, own->path, (own->best_length = depth) * sizeof *own->path);
    }
    for (size_t i = first; i < end && gk_eval_tick(&match->query->eval); i++) {
        bool is_detour = i > first && depth > 0;
        if (i > first && ((is_detour && !detours) || own->weighed > MOST_WEIGHED ||
                          (double)own->weighed * WEIGHING > own->best_cost))
            break;
        const gk_step *step =
            memcpy(&own->path[depth], &GK_ITEMS(gk_step, &own->moves)[i], sizeof *step);
        if (cost + step->cost >= own->best_cost) continue;
        take_step(match, step, depth);
        explore(own, depth + 1, step->rows, cost + step->cost, detours - is_detour);
        match->known = known;
        match->placed = placed;
        for (gk_pattern_vertex *at = match->vertices; at < match->vertices + match->vertex_count;
             at++)
            if (!gk_vertex_is_known(match, at)) at->found_at = 0;
    }
    own->moves.size = first * sizeof(gk_step);
}

size_t gk_order_steps(gk_query_graph *match, double rows, bool may_count, const gk_step **steps) {
    size_t most = match->vertex_count + match->edge_count;
    search own = {match, may_count, .moves.budget = &match->query->budget, .best_cost = INFINITY};
    own.path = gk_prepared_alloc(match->query, 2 * most, sizeof(gk_step));
    if (!own.path) return 0;
    *steps = own.best = own.path + most;
    for (unsigned detours = 0; detours <= (match->vertex_count > 1 ? 2 : 0); detours += 2)
        if (!detours ||
            (own.weighed < MOST_WEIGHED && (double)own.weighed * WEIGHING < own.best_cost / 16))
            explore(&own, 0, fmin(rows, most_rows), 0, detours);
    if (own.moves.failed) gk_eval_fail_memory(&match->query->eval);
    gk_buf_release(&own.moves);
    return match->query->failure.status ? 0 : own.best_length;
}
