#include "query/exec/trail.h"

void gk_trail_release(gk_trail *trail) {
    gk_buf_release(&trail->cursors);
    gk_buf_release(&trail->edges);
    gk_u64_map_release(&trail->deep);
}

void gk_trail_start(gk_executor *worker, gk_trail *trail, const gk_edge_filter *filter,
                    gk_id vertex) {
    trail->cursors.budget = trail->edges.budget = trail->deep.budget = worker->budget;
    trail->filter = filter;
    trail->end = vertex;
    trail->cursors.size = trail->edges.size = 0;
    gk_buf_room(&trail->edges, 0);
    gk_u64_map_release(&trail->deep);
}

gk_status gk_trail_may_take(gk_executor *worker, const gk_trail *trail, const gk_edge *edge) {
    /* If the map could not grow when an edge was popped, that edge still seems to be taken. */
    if (gk_u64_map_get(&trail->deep, edge->id) % 2)
        return trail->deep.failed ? gk_executor_fail_memory(worker) : GK_DONE;
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < gk_min(gk_trail_length(trail), GK_SHALLOW); i++)
        status = gk_edges_differ(worker, &gk_trail_edges(trail)[i].as.edge, edge);
    return status;
}

static void toggle_last(gk_trail *trail) {
    size_t length = gk_trail_length(trail);
    if (length > GK_SHALLOW)
        gk_u64_map_add(&trail->deep, gk_trail_edges(trail)[length - 1].as.edge.id, 1);
}

gk_status gk_trail_push(gk_executor *worker, gk_trail *trail, const gk_edge *edge) {
    gk_buf_add(&trail->edges, &(gk_value){GK_EDGE, .as.edge = *edge}, sizeof(gk_value));
    toggle_last(trail);
    return trail->edges.failed || trail->deep.failed ? gk_executor_fail_memory(worker) : GK_OK;
}

void gk_trail_pop(gk_trail *trail) {
    toggle_last(trail);
    trail->edges.size -= sizeof(gk_value);
}

const gk_value *gk_trail_reverse(const gk_trail *trail, gk_buf *room) {
    size_t length = gk_trail_length(trail);
    gk_value *copy = gk_buf_array(room, length, sizeof *copy);
    for (size_t i = 0; copy && i < length; i++)
        copy[i] = gk_trail_edges(trail)[length - 1 - i];
    return copy;
}

gk_status gk_trail_next(gk_executor *worker, gk_trail *trail, const gk_trail_step *step) {
    bool deeper = step->deeper;
    gk_edge_cursor *cursor = deeper ? gk_buf_extend(&trail->cursors, sizeof *cursor) : NULL;
    if (cursor) cursor->runs.chunk.table = NULL;
    if (cursor && !step->among.count)
        gk_edges_start(worker, cursor, trail->filter, trail->end, step->wanted);
    if (cursor && step->among.count &&
        gk_edges_start_guided(worker, cursor, trail->filter, trail->end, step->among))
        return worker->failure.status;
    if (cursor) cursor->with_ids |= gk_trail_needs_ids(trail);
    if (trail->cursors.failed) return gk_executor_fail_memory(worker);
    for (; trail->cursors.size; trail->cursors.size -= sizeof *cursor, deeper = false) {
        gk_edge edge;
        gk_status status;
        if (!deeper) gk_trail_pop(trail);
        cursor = &GK_ITEMS(gk_edge_cursor, &trail->cursors)[gk_trail_length(trail)];
        while (!(status = gk_edges_next(worker, cursor, &edge)))
            if ((status = gk_trail_may_take(worker, trail, &edge)) != GK_DONE) break;
        if (status == GK_DONE) continue;
        if (status) return status;
        trail->end = gk_edge_other(&edge, cursor->vertex);
        return gk_trail_push(worker, trail, &edge);
    }
    return GK_DONE;
}

gk_status gk_trail_identify(gk_executor *worker, gk_trail *trail) {
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < gk_min(gk_trail_length(trail), GK_SHALLOW); i++)
        status = gk_edge_identify(worker, &GK_ITEMS(gk_value, &trail->edges)[i].as.edge);
    return status;
}
