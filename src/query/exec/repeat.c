#include "query/exec/repeat.h"

#include "query/exec/bfs.h"
#include "query/exec/path_search.h"
#include "query/exec/trail.h"

typedef struct {
    gk_path_search_state base;
    gk_trail trail;
    gk_buf reversed;
} trails_state;

/* Returns GK_DONE if the trail may not take its last edge. If the pattern names a list from an
 * earlier clause, the edge must be the next of that list. */
static gk_status check_last_edge(gk_executor *worker, const gk_hop *hop, const gk_trail *trail) {
    size_t length = gk_trail_length(trail);
    if (length == 0) return GK_OK;
    const gk_edge *edge = &gk_trail_edges(trail)[length - 1].as.edge;
    if (hop->element->same_as == GK_NO_SLOT) return gk_hop_may_take(worker, hop, edge);
    const gk_value *list = &worker->eval.slots[hop->element->same_as];
    if (length > list->as.list.count) return GK_DONE;
    const gk_value *given =
        &list->as.list.items[hop->reversed ? list->as.list.count - length : length - 1];
    if (given->type != GK_EDGE || given->as.edge.id != edge->id) return GK_DONE;
    return gk_hop_may_take(worker, hop, edge);
}

static bool is_complete(const gk_value *slots, const gk_hop *hop, const gk_trail *trail) {
    size_t length = gk_trail_length(trail);
    return length >= hop->min_hops &&
           (!hop->to_is_known || trail->end == slots[hop->to].as.vertex) &&
           (hop->element->same_as == GK_NO_SLOT ||
            length == slots[hop->element->same_as].as.list.count);
}

static gk_status give_trail(gk_executor *worker, const gk_hop *hop, trails_state *state) {
    size_t length = gk_trail_length(&state->trail);
    const gk_value *edges = hop->reversed ? gk_trail_reverse(&state->trail, &state->reversed)
                                          : gk_trail_edges(&state->trail);
    if (!edges || state->trail.edges.failed) return gk_executor_fail_memory(worker);
    worker->eval.slots[hop->edge] = gk_list_of(edges, length);
    worker->eval.slots[hop->to] = (gk_value){GK_VERTEX, .as.vertex = state->trail.end};
    return GK_OK;
}

static gk_status trails(gk_executor *worker, const gk_path_search_op *op,
                        gk_path_search_state *base, bool first) {
    trails_state *state = (trails_state *)base;
    const gk_hop *hop = &op->hop;
    const gk_value *slots = worker->eval.slots;
    gk_status start = first ? gk_edge_filter_test(worker, &hop->filter, &slots[hop->from]) : GK_OK;
    if (start) return start;
    state->reversed.budget = worker->budget;
    if (first) gk_trail_start(worker, &state->trail, &hop->filter, slots[hop->from].as.vertex);
    for (bool valid = true;; first = false) {
        size_t length = gk_trail_length(&state->trail);
        gk_trail_step step = {valid && length < hop->max_hops,
                              .wanted = length + 1 == hop->max_hops && hop->to_is_known
                                            ? slots[hop->to].as.vertex
                                            : GK_ANY_VERTEX};
        gk_status status = first ? GK_OK : gk_trail_next(worker, &state->trail, &step);
        if (status) return status;
        if ((status = check_last_edge(worker, hop, &state->trail)) > GK_DONE) return status;
        valid = !status;
        if (valid && is_complete(slots, hop, &state->trail)) return give_trail(worker, hop, state);
    }
}

static void release_trails(const gk_op *op, gk_op_state *state) {
    (void)op;
    gk_trail_release(&((trails_state *)state)->trail);
    gk_buf_release(&((trails_state *)state)->reversed);
}

void gk_add_trails(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop) {
    static const gk_op_kind kind = {"Trails",    sizeof(gk_path_search_op), sizeof(trails_state),
                                    GK_SEARCHES, gk_path_search_next,       release_trails};
    gk_path_search_op *op = gk_op_add(query, pipeline, &kind);
    if (op) gk_path_search_init(op, hop, trails);
}

typedef struct {
    gk_path_search_state base;
    gk_bfs bfs;
    bool gave_origin;
} reach_state;

static gk_status reach(gk_executor *worker, const gk_path_search_op *op, gk_path_search_state *base,
                       bool first) {
    reach_state *state = (reach_state *)base;
    const gk_hop *hop = &op->hop;
    gk_bfs *bfs = &state->bfs;
    const gk_value *origin = &worker->eval.slots[hop->from];
    gk_status status = first ? gk_edge_filter_test(worker, &hop->filter, origin) : GK_OK;
    if (status) return status;
    if (first) {
        status = gk_bfs_start(worker, bfs, &hop->filter, origin->as.vertex);
        state->gave_origin = hop->min_hops == 0;
        bfs->enough = state->gave_origin ? GK_UNREACHED : gk_min(hop->max_hops, GK_UNREACHED - 1);
    }
    if (!status && !(first && state->gave_origin)) status = gk_bfs_grow(worker, bfs, hop->max_hops);
    bool returns = status == GK_DONE && !state->gave_origin && bfs->cycle <= bfs->enough;
    if (status && !returns) return status;
    state->gave_origin |= returns;
    worker->eval.slots[hop->to] = (gk_value){
        GK_VERTEX, .as.vertex = gk_bfs_at(bfs, returns ? 0 : gk_bfs_size(bfs) - 1)->vertex};
    return GK_OK;
}

static void release_reach(const gk_op *op, gk_op_state *state) {
    (void)op;
    gk_bfs_release(&((reach_state *)state)->bfs);
}

void gk_add_reach(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop) {
    static const gk_op_kind kind = {"Reach",     sizeof(gk_path_search_op), sizeof(reach_state),
                                    GK_SEARCHES, gk_path_search_next,       release_reach};
    gk_path_search_op *op = gk_op_add(query, pipeline, &kind);
    if (op) gk_path_search_init(op, hop, reach);
}
