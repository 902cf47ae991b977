#include "query/exec/shortest_path.h"

#include "query/exec/bfs.h"
#include "query/exec/path_search.h"
#include "query/exec/trail.h"

typedef struct {
    gk_path_search_op base;
    gk_edge_filter backwards;
    gk_path_choice choice;
} shortest_op;

typedef struct {
    gk_path_search_state base;
    const shortest_op *op;
    const gk_hop *hop;
    gk_id start;
    gk_id goal;
    gk_bfs near;
    gk_bfs far;
    gk_trail trail;
    uint64_t length;
    bool deeper;    /* the walk should extend the current trail */
    bool found;     /* a trail of this length has passed the tests */
    bool cut_short; /* some trail could have gone on if the length were greater */
    bool far_is_full;
} shortest_state;

static size_t frontier(const gk_bfs *bfs) {
    return gk_bfs_size(bfs) - bfs->done;
}

/* Chooses the search with the smaller frontier, unless that has a hub and the other has not. */
static gk_status choose_side(gk_executor *worker, gk_bfs *const *searches, size_t *side) {
    *side = frontier(searches[1]) < frontier(searches[0]);
    uint64_t enough = GK_HUB_DEGREE + GK_EDGES_FOR_SEARCH * frontier(searches[!*side]);
    for (;; enough *= 8) {
        uint64_t count;
        gk_status status = gk_bfs_count_edges(worker, searches[*side], enough, &count);
        if (status || count < enough) return status;
        *side = !*side;
        if ((status = gk_bfs_count_edges(worker, searches[*side], enough, &count)) ||
            count < enough)
            return status;
        *side = !*side;
    }
}

static gk_status meet(gk_executor *worker, shortest_state *own) {
    uint64_t radii[2] = {0};
    gk_bfs *searches[] = {&own->near, &own->far};
    for (bool met = false; !met; own->length++) {
        size_t side;
        if (!frontier(&own->near) || !frontier(&own->far) || own->length == own->hop->max_hops)
            return GK_DONE;
        gk_status status = choose_side(worker, searches, &side);
        size_t old = gk_bfs_size(searches[side]);
        if (!status) status = gk_bfs_fill(worker, searches[side], ++radii[side]);
        if (status) return status;
        for (; !met && old < gk_bfs_size(searches[side]); old++)
            met = gk_bfs_distance(searches[!side], gk_bfs_at(searches[side], old)->vertex) !=
                  GK_UNREACHED;
    }
    own->far.towards = &own->near;
    own->far.span = own->length;
    return gk_bfs_fill(worker, &own->far, own->length);
}

static gk_status find_cycle(gk_executor *worker, shortest_state *own) {
    gk_status status = GK_OK;
    for (uint64_t radius = 1;
         !status && radius < own->far.cycle && radius <= own->hop->max_hops && frontier(&own->far);
         radius++)
        status = gk_bfs_fill(worker, &own->far, radius);
    own->length = own->far.cycle;
    return status || (own->length != GK_UNREACHED && own->length <= own->hop->max_hops) ? status
                                                                                        : GK_DONE;
}

static void start_walk(gk_executor *worker, shortest_state *own) {
    gk_trail_start(worker, &own->trail, &own->hop->filter, own->start);
    own->deeper = own->length > 0;
    own->found = own->cut_short = false;
}

static gk_status find_length(gk_executor *worker, shortest_state *own) {
    const gk_value *slots = worker->eval.slots;
    own->start = slots[own->hop->from].as.vertex;
    own->goal = slots[own->hop->to].as.vertex;
    own->length = 0;
    own->far_is_full = false;
    gk_status status = own->hop->min_hops > own->hop->max_hops
                           ? GK_DONE
                           : gk_edge_filter_test(worker, &own->hop->filter, &slots[own->hop->from]);
    if (!status) status = gk_edge_filter_test(worker, &own->hop->filter, &slots[own->hop->to]);
    if (!status) status = gk_bfs_start(worker, &own->near, &own->hop->filter, own->start);
    if (!status) status = gk_bfs_start(worker, &own->far, &own->op->backwards, own->goal);
    if (!status && own->start != own->goal) {
        own->near.enough = own->far.enough = GK_UNREACHED;
        return meet(worker, own);
    }
    return status || own->hop->min_hops == 0 ? status : find_cycle(worker, own);
}

/* Gives the current trail as a row, or returns GK_DONE if it fails the tests. */
static gk_status offer(gk_executor *worker, shortest_state *own) {
    gk_value edges = gk_list_of(gk_trail_edges(&own->trail), own->length);
    if (own->trail.edges.failed) return gk_executor_fail_memory(worker);
    if (own->length < own->hop->min_hops) return GK_DONE;
    gk_status status = gk_trail_identify(worker, &own->trail);
    if (status) return status;
    if (!own->hop->element->repeats) edges = *edges.as.list.items;
    worker->eval.slots[own->hop->edge] = edges;
    status = gk_path_search_test(worker, &own->op->base, &own->base);
    worker->eval.slots[own->hop->edge] = edges;
    own->found |= !status;
    return status;
}

/* Finds the next trail of the current length. */
static gk_status walk(gk_executor *worker, shortest_state *own) {
    gk_trail *trail = &own->trail;
    for (;;) {
        uint64_t steps = own->length - gk_trail_length(trail);
        gk_trail_step step = {own->deeper, .wanted = steps == 1 ? own->goal : GK_ANY_VERTEX};
        /* On a shortest trail between two vertices, each step comes one nearer to the goal. */
        if (own->deeper && steps > 1 && own->far.towards)
            step.among = gk_bfs_level(&own->far, steps - 1);
        own->cut_short |= own->deeper && steps == 1;
        gk_status status = gk_trail_next(worker, trail, &step);
        if (status) return status;
        uint64_t left = own->length - gk_trail_length(trail);
        uint64_t distance = gk_bfs_distance(&own->far, trail->end);
        own->deeper = left > 0 && distance <= left;
        own->cut_short |= distance != GK_UNREACHED && distance > left;
        if (left == 0 && (status = offer(worker, own)) != GK_DONE) return status;
    }
}

static gk_status lengthen(gk_executor *worker, shortest_state *own) {
    if (own->found || own->length == own->hop->max_hops || (own->far_is_full && !own->cut_short))
        return GK_DONE;
    gk_status status =
        own->far_is_full ? GK_OK : gk_bfs_start(worker, &own->far, &own->op->backwards, own->goal);
    own->far_is_full = true;
    own->length++;
    start_walk(worker, own);
    return status ? status : gk_bfs_fill(worker, &own->far, own->hop->max_hops);
}

static gk_status next(gk_executor *worker, const gk_path_search_op *op, gk_path_search_state *state,
                      bool first) {
    shortest_state *own = (shortest_state *)state;
    own->op = (const shortest_op *)op;
    own->hop = &op->hop;
    gk_status status = first                                ? find_length(worker, own)
                       : own->op->choice == GK_ONE_SHORTEST ? GK_DONE
                                                            : GK_OK;
    if (status) return status;
    if (first) start_walk(worker, own);
    if (first && own->length == 0 && (status = offer(worker, own)) != GK_DONE) return status;
    while ((status = walk(worker, own)) == GK_DONE && !(status = lengthen(worker, own)))
        continue;
    return status;
}

static void release(const gk_op *op, gk_op_state *state) {
    shortest_state *own = (shortest_state *)state;
    (void)op;
    gk_bfs_release(&own->near);
    gk_bfs_release(&own->far);
    gk_trail_release(&own->trail);
    gk_arena_release(&own->base.tested);
}

void gk_add_shortest(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop,
                     gk_path_choice choice, gk_pipeline tests) {
    static const gk_op_kind kind = {"Shortest",  sizeof(shortest_op), sizeof(shortest_state),
                                    GK_SEARCHES, gk_path_search_next, release};
    shortest_op *op = gk_op_nest(query, pipeline, &kind, tests);
    if (!op) return;
    gk_path_search_init(&op->base, hop, next);
    op->choice = choice;
    op->backwards = hop->filter;
    op->backwards.directions[GK_OUT] = hop->filter.directions[GK_IN];
    op->backwards.directions[GK_IN] = hop->filter.directions[GK_OUT];
    gk_edge_filter_add_lanes(query, &op->backwards, NULL, false);
}
