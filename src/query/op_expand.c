/* Following edges: one, any number, or only to see where they lead. */
#include "query/ball.h"
#include "query/hop.h"
#include "query/trail.h"

static bool holds_edge(const gk_value *edges, gk_id id) {
    if (edges->type == GK_EDGE) return edges->as.edge.id == id;
    for (size_t i = 0; i < edges->as.list.count; i++)
        if (edges->as.list.items[i].as.edge.id == id) return true;
    return false;
}

static bool is_taken(const gk_value *slots, const gk_hop *hop, gk_id edge) {
    for (size_t i = 0; i < hop->others.count; i++)
        if (holds_edge(&slots[hop->others.items[i]], edge)) return true;
    return false;
}

static gk_id known_end(const gk_value *slots, const gk_hop *hop) {
    return hop->to_is_known ? slots[hop->to].as.vertex : GK_ANY_VERTEX;
}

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
        gk_edges_start(&own->cursor, &hop->route, from,
                       same && !hop->to_is_known ? gk_edge_other(same, from)
                                                 : known_end(slots, hop));
    else if (hop->demand != GK_EACH_ROW)
        return GK_DONE;
    do
        status = gk_edges_next(query, &own->cursor, edge);
    while (!status && ((same && same->id != edge->id) || is_taken(slots, hop, edge->id)));
    if (status) return status;
    slots[hop->edge].type = GK_EDGE;
    gk_query_set_vertex(query, hop->to, gk_edge_other(edge, from));
    if (hop->demand != GK_COUNTED) return GK_OK;
    uint64_t count = 1;
    status = gk_edges_count(query, &own->cursor, &count);
    gk_set_int(&slots[hop->weight_slot], (int64_t)count);
    return status;
}

void gk_add_expand(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop) {
    static const gk_op_kind kinds[] = {
        [GK_EACH_ROW] = {"Expand", sizeof(expand_op), expand, NULL},
        [GK_COUNTED] = {"CountEdges", sizeof(expand_op), expand, NULL},
        [GK_ANY_OF_THEM] = {"AnyEdge", sizeof(expand_op), expand, NULL}};
    expand_op *op = gk_op_add(query, pipeline, &kinds[hop->demand]);
    if (op) op->hop = *hop;
}

typedef struct {
    gk_op op;
    gk_hop hop;
    gk_trail trail;
    gk_buf reversed;
} trails_op;

/* Whether the last edge is one that may be there. A list from an earlier clause leaves no choice.
 */
static bool may_end_so(const gk_value *slots, const trails_op *own) {
    const gk_hop *hop = &own->hop;
    size_t length = gk_trail_length(&own->trail);
    if (length == 0) return true;
    gk_id edge = gk_trail_edges(&own->trail)[length - 1].as.edge.id;
    if (hop->element->same_as == GK_NO_SLOT) return !is_taken(slots, hop, edge);
    const gk_value *list = &slots[hop->element->same_as];
    if (length > list->as.list.count) return false;
    const gk_value *given =
        &list->as.list.items[hop->reversed ? list->as.list.count - length : length - 1];
    return given->type == GK_EDGE && given->as.edge.id == edge && !is_taken(slots, hop, edge);
}

static bool is_complete(const gk_value *slots, const trails_op *own) {
    const gk_hop *hop = &own->hop;
    size_t length = gk_trail_length(&own->trail);
    return length >= hop->least && (!hop->to_is_known || own->trail.end == known_end(slots, hop)) &&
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
    gk_status start = first ? gk_route_admits(query, &hop->route, &slots[hop->from]) : GK_OK;
    if (start) return start;
    if (first) gk_trail_start(&own->trail, slots[hop->from].as.vertex);
    for (bool sound = true;; first = false) {
        size_t length = gk_trail_length(&own->trail);
        gk_id wanted = length + 1 == hop->most ? known_end(slots, hop) : GK_ANY_VERTEX;
        gk_status status =
            first ? GK_OK : gk_trail_next(query, &own->trail, sound && length < hop->most, wanted);
        if (status) return status;
        sound = may_end_so(slots, own);
        if (sound && is_complete(slots, own)) return give_trail(query, own);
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
    gk_trail_init(&op->trail, &op->hop.route, &query->budget);
}

typedef struct {
    gk_op op;
    gk_hop hop;
    gk_ball ball;
    bool gave_origin;
} reach_op;

static gk_status reach(gk_query *query, gk_op *op, bool first) {
    reach_op *own = (reach_op *)op;
    const gk_hop *hop = &own->hop;
    gk_ball *ball = &own->ball;
    const gk_value *origin = &query->eval.slots[hop->from];
    gk_status status = first ? gk_route_admits(query, &hop->route, origin) : GK_OK;
    if (status) return status;
    if (first) status = gk_ball_start(query, ball, origin->as.vertex);
    if (first) own->gave_origin = hop->least == 0;
    if (!status && !(first && own->gave_origin)) status = gk_ball_grow(query, ball, hop->most);
    bool returns =
        status == GK_DONE && !own->gave_origin && ball->cycle != GK_FAR && ball->cycle <= hop->most;
    if (status && !returns) return status;
    own->gave_origin |= returns;
    gk_query_set_vertex(query, hop->to,
                        gk_ball_at(ball, returns ? 0 : gk_ball_size(ball) - 1)->vertex);
    return GK_OK;
}

static void release_reach(gk_op *op) {
    gk_ball_release(&((reach_op *)op)->ball);
}

void gk_add_reach(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop) {
    static const gk_op_kind kind = {"Reach", sizeof(reach_op), reach, release_reach};
    reach_op *op = gk_op_add(query, pipeline, &kind);
    if (!op) return;
    op->hop = *hop;
    gk_ball_init(&op->ball, &op->hop.route, &query->budget);
}
