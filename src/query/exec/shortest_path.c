#include "query/exec/shortest_path.h"

#include "query/exec/bfs.h"
#include "query/exec/trail.h"

typedef struct {
    gk_op op;
    gk_hop hop;
    gk_edge_filter backwards;
    gk_path_choice choice;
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
} shortest_op;

static size_t frontier(const gk_bfs *bfs) {
    return gk_bfs_size(bfs) - bfs->done;
}

static gk_status meet(gk_query *query, shortest_op *own) {
    uint64_t radii[2] = {0};
    gk_bfs *searches[] = {&own->near, &own->far};
    for (bool met = false; !met; own->length++) {
        size_t side = frontier(&own->far) < frontier(&own->near);
        if (!frontier(searches[side]) || own->length == own->hop.max_hops) return GK_DONE;
        size_t old = gk_bfs_size(searches[side]);
        gk_status status = gk_bfs_fill(query, searches[side], ++radii[side]);
        if (status) return status;
        for (; !met && old < gk_bfs_size(searches[side]); old++)
            met = gk_bfs_distance(searches[!side], gk_bfs_at(searches[side], old)->vertex) !=
                  GK_UNREACHED;
    }
    own->far.towards = &own->near;
    own->far.span = own->length;
    return gk_bfs_fill(query, &own->far, own->length);
}

static gk_status find_cycle(gk_query *query, shortest_op *own) {
    gk_status status = GK_OK;
    for (uint64_t radius = 1;
         !status && radius < own->far.cycle && radius <= own->hop.max_hops && frontier(&own->far);
         radius++)
        status = gk_bfs_fill(query, &own->far, radius);
    own->length = own->far.cycle;
    return status || (own->length != GK_UNREACHED && own->length <= own->hop.max_hops) ? status
                                                                                       : GK_DONE;
}

static void start_walk(shortest_op *own) {
    gk_trail_start(&own->trail, own->start);
    own->deeper = own->length > 0;
    own->found = own->cut_short = false;
}

static gk_status find_length(gk_query *query, shortest_op *own) {
    const gk_value *slots = query->eval.slots;
    own->start = slots[own->hop.from].as.vertex;
    own->goal = slots[own->hop.to].as.vertex;
    own->length = 0;
    own->far_is_full = false;
    gk_status status = own->hop.min_hops > own->hop.max_hops
                           ? GK_DONE
                           : gk_edge_filter_test(query, &own->hop.filter, &slots[own->hop.from]);
    if (!status) status = gk_edge_filter_test(query, &own->hop.filter, &slots[own->hop.to]);
    if (!status) status = gk_bfs_start(query, &own->near, own->start);
    if (!status) status = gk_bfs_start(query, &own->far, own->goal);
    if (!status && own->start != own->goal) return meet(query, own);
    return status || own->hop.min_hops == 0 ? status : find_cycle(query, own);
}

/* Gives the current trail as a row, or returns GK_DONE if it fails the tests. */
static gk_status offer(gk_query *query, shortest_op *own) {
    gk_value edges = {GK_LIST, .as.list = {gk_trail_edges(&own->trail), own->length, GK_NULL}};
    gk_arena mark = query->eval.arena;
    if (own->trail.edges.failed) return gk_query_fail_memory(query);
    if (own->length < own->hop.min_hops) return GK_DONE;
    gk_status status = gk_trail_identify(query, &own->trail);
    if (status) return status;
    gk_query_set(query, own->hop.edge, own->hop.element->repeats ? &edges : edges.as.list.items);
    status = gk_pull(query, own->op.inner, true);
    if (status) gk_arena_rewind(&query->eval.arena, &mark);
    own->found |= !status;
    return status;
}

/* Finds the next trail of the current length. */
static gk_status walk(gk_query *query, shortest_op *own) {
    gk_trail *trail = &own->trail;
    for (;;) {
        gk_id wanted = gk_trail_length(trail) + 1 == own->length ? own->goal : GK_ANY_VERTEX;
        own->cut_short |= own->deeper && wanted != GK_ANY_VERTEX;
        gk_status status = gk_trail_next(query, trail, own->deeper, wanted);
        if (status) return status;
        uint64_t left = own->length - gk_trail_length(trail);
        uint64_t distance = gk_bfs_distance(&own->far, trail->end);
        own->deeper = left > 0 && distance <= left;
        own->cut_short |= distance != GK_UNREACHED && distance > left;
        if (left == 0 && (status = offer(query, own)) != GK_DONE) return status;
    }
}

static gk_status lengthen(gk_query *query, shortest_op *own) {
    if (own->found || own->length == own->hop.max_hops || (own->far_is_full && !own->cut_short))
        return GK_DONE;
    gk_status status = own->far_is_full ? GK_OK : gk_bfs_start(query, &own->far, own->goal);
    own->far_is_full = true;
    own->length++;
    start_walk(own);
    return status ? status : gk_bfs_fill(query, &own->far, own->hop.max_hops);
}

static gk_status next(gk_query *query, gk_op *op, bool first) {
    shortest_op *own = (shortest_op *)op;
    gk_status status = first                            ? find_length(query, own)
                       : own->choice == GK_ONE_SHORTEST ? GK_DONE
                                                        : GK_OK;
    if (status) return status;
    if (first) start_walk(own);
    if (first && own->length == 0 && (status = offer(query, own)) != GK_DONE) return status;
    while ((status = walk(query, own)) == GK_DONE && !(status = lengthen(query, own)))
        continue;
    return status;
}

static void release(gk_op *op) {
    shortest_op *own = (shortest_op *)op;
    gk_bfs_release(&own->near);
    gk_bfs_release(&own->far);
    gk_trail_release(&own->trail);
}

void gk_add_shortest(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop,
                     gk_path_choice choice, gk_pipeline tests) {
    static const gk_op_kind kind = {"Shortest", sizeof(shortest_op), next, release};
    shortest_op *op = gk_op_nest(query, pipeline, &kind, tests);
    if (!op) return;
    op->hop = *hop;
    op->choice = choice;
    op->backwards = hop->filter;
    op->backwards.directions[GK_OUT] = hop->filter.directions[GK_IN];
    op->backwards.directions[GK_IN] = hop->filter.directions[GK_OUT];
    gk_bfs_init(&op->near, &op->hop.filter, &query->budget);
    gk_bfs_init(&op->far, &op->backwards, &query->budget);
    gk_trail_init(&op->trail, &op->hop.filter, &query->budget);
}
