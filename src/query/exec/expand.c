/* Following one edge. Where nothing tells the rows apart, the first edge stands for them all. */
#include "query/exec/expand.h"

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
    do
        status = gk_edges_next(query, &own->cursor, edge);
    while (!status && ((same && same->id != edge->id) || gk_hop_is_taken(hop, slots, edge->id)));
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
