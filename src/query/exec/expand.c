#include "query/exec/expand.h"

#include "query/exec/bfs.h"
#include "query/exec/trail.h"

typedef struct {
    gk_op op;
    gk_hop hop;
    gk_edge_cursor cursor;
} expand_op;

static gk_status expand(gk_query *query, gk_op *op, bool first) {
    expand_op *own = (expand_op *)op;
    const gk_hop *hop = &own->hop;
    gk_value *slots = query->eval.slots;
    gk_id from = slots[hop->from].as.vertex;
    const gk_edge *same =
        hop->element->same_as == GK_NO_SLOT ? NULL : &slots[hop->element->same_as].as.edge;
    gk_edge *edge = &slots[hop->edge].as.edge;
    gk_status status;
    if (first)
        gk_edges_start(&own->cursor, &hop->filter, from,
                       same && !hop->to_is_known ? gk_edge_other(same, from)
                                                 : gk_hop_known_end(hop, slots));
    else if (hop->demand != GK_EACH_ROW)
        return GK_DONE;
    while (!(status = gk_edges_next(query, &own->cursor, edge)))
        if ((!same || same->id == edge->id) &&
            (status = gk_hop_may_take(query, hop, edge)) != GK_DONE)
            break;
    if (status) return status;
    slots[hop->edge].type = GK_EDGE;
    gk_query_set_vertex(query, hop->to, gk_edge_other(edge, from));
    if (hop->demand != GK_COUNTED_ROWS) return GK_OK;
    uint64_t count = 1;
    status = gk_edges_count(query, &own->cursor, &count);
    gk_set_int(&slots[hop->weight_slot], (int64_t)count);
    return status;
}

void gk_add_expand(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop) {
    static const gk_op_kind kinds[] = {
        [GK_EACH_ROW] = {"Expand", sizeof(expand_op), expand, NULL},
        [GK_COUNTED_ROWS] = {"CountEdges", sizeof(expand_op), expand, NULL},
        [GK_DISTINCT_ROWS] = {"AnyEdge", sizeof(expand_op), expand, NULL}};
    expand_op *op = gk_op_add(query, pipeline, &kinds[hop->demand]);
    if (op) op->hop = *hop;
}

typedef struct {
    gk_op op;
    gk_hop hop;
    gk_trail trail;
    gk_buf reversed;
} trails_op;

/* Returns GK_DONE if the trail may not take its last edge. If the pattern names a list from an
 * earlier clause, the edge must be the next of that list. */
static gk_status may_end_so(gk_query *query, const trails_op *own) {
    const gk_hop *hop = &own->hop;
    size_t length = gk_trail_length(&own->trail);
    if (length == 0) return GK_OK;
    const gk_edge *edge = &gk_trail_edges(&own->trail)[length - 1].as.edge;
    if (hop->element->same_as == GK_NO_SLOT) return gk_hop_may_take(query, hop, edge);
    const gk_value *list = &query->eval.slots[hop->element->same_as];
    if (length > list->as.list.count) return GK_DONE;
    const gk_value *given =
        &list->as.list.items[hop->reversed ? list->as.list.count - length : length - 1];
    if (given->type != GK_EDGE || given->as.edge.id != edge->id) return GK_DONE;
    return gk_hop_may_take(query, hop, edge);
}

static bool is_complete(const gk_value *slots, const trails_op *own) {
    const gk_hop *hop = &own->hop;
    size_t length = gk_trail_length(&own->trail);
    return length >= hop->min_hops &&
           (!hop->to_is_known || own->trail.end == gk_hop_known_end(hop, slots)) &&
           (hop->element->same_as == GK_NO_SLOT ||
            length == slots[hop->element->same_as].as.list.count);
}

static gk_status give_trail(gk_query *query, trails_op *own) {
    size_t length = gk_trail_length(&own->trail);
    const gk_value *edges = gk_trail_edges(&own->trail);
    gk_value *copy = own->hop.reversed ? gk_buf_array(&own->reversed, length, sizeof *copy) : NULL;
    if (own->reversed.failed || own->trail.edges.failed) return gk_query_fail_memory(query);
    for (size_t i = 0; copy && i < length; i++)
        copy[i] = edges[length - 1 - i];
    gk_query_set(query, own->hop.edge,
                 &(gk_value){GK_LIST, .as.list = {copy ? copy : edges, length, GK_NULL}});
    gk_query_set_vertex(query, own->hop.to, own->trail.end);
    return GK_OK;
}

static gk_status trails(gk_query *query, gk_op *op, bool first) {
    trails_op *own = (trails_op *)op;
    const gk_hop *hop = &own->hop;
    const gk_value *slots = query->eval.slots;
    gk_status start = first ? gk_edge_filter_test(query, &hop->filter, &slots[hop->from]) : GK_OK;
    if (start) return start;
    if (first) gk_trail_start(&own->trail, slots[hop->from].as.vertex);
    for (bool valid = true;; first = false) {
        size_t length = gk_trail_length(&own->trail);
        gk_id wanted = length + 1 == hop->max_hops ? gk_hop_known_end(hop, slots) : GK_ANY_VERTEX;
        gk_status status =
            first ? GK_OK
                  : gk_trail_next(query, &own->trail, valid && length < hop->max_hops, wanted);
        if (status) return status;
        if ((status = may_end_so(query, own)) > GK_DONE) return status;
        valid = !status;
        if (valid && is_complete(slots, own)) return give_trail(query, own);
    }
}

static void release_trails(gk_op *op) {
    gk_trail_release(&((trails_op *)op)->trail);
    gk_buf_release(&((trails_op *)op)->reversed);
}

void gk_add_trails(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop) {
    static const gk_op_kind kind = {"Trails", sizeof(trails_op), trails, release_trails};
    trails_op *op = gk_op_add(query, pipeline, &kind);
    if (!op) return;
    op->hop = *hop;
    op->reversed.budget = &query->budget;
    gk_trail_init(&op->trail, &op->hop.filter, &query->budget);
}

typedef struct {
    gk_op op;
    gk_hop hop;
    gk_bfs bfs;
    bool gave_origin;
} reach_op;

static gk_status reach(gk_query *query, gk_op *op, bool first) {
    reach_op *own = (reach_op *)op;
    const gk_hop *hop = &own->hop;
    gk_bfs *bfs = &own->bfs;
    const gk_value *origin = &query->eval.slots[hop->from];
    gk_status status = first ? gk_edge_filter_test(query, &hop->filter, origin) : GK_OK;
    if (status) return status;
    if (first) status = gk_bfs_start(query, bfs, origin->as.vertex);
    if (first) own->gave_origin = hop->min_hops == 0;
    if (!status && !(first && own->gave_origin)) status = gk_bfs_grow(query, bfs, hop->max_hops);
    bool returns = status == GK_DONE && !own->gave_origin && bfs->cycle != GK_UNREACHED &&
                   bfs->cycle <= hop->max_hops;
    if (status && !returns) return status;
    own->gave_origin |= returns;
    gk_query_set_vertex(query, hop->to, gk_bfs_at(bfs, returns ? 0 : gk_bfs_size(bfs) - 1)->vertex);
    return GK_OK;
}

static void release_reach(gk_op *op) {
    gk_bfs_release(&((reach_op *)op)->bfs);
}

void gk_add_reach(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop) {
    static const gk_op_kind kind = {"Reach", sizeof(reach_op), reach, release_reach};
    reach_op *op = gk_op_add(query, pipeline, &kind);
    if (!op) return;
    op->hop = *hop;
    gk_bfs_init(&op->bfs, &op->hop.filter, &query->budget);
}
