/* The operators that follow an edge of a pattern from a vertex that is known. A trail is a path
 * that takes no edge twice. */
#ifndef GK_QUERY_EXEC_EXPAND_H
#define GK_QUERY_EXEC_EXPAND_H

#include "query/exec/edge_cursor.h"
#include "query/exec/pipeline.h"

/* One edge of a pattern, which may repeat, and the way in which it is followed. */
typedef struct {
    const gk_pattern_part *element;
    gk_edge_filter filter;
    size_t from; /* these three are slots */
    size_t edge;
    size_t to;
    bool to_is_known;
    bool reversed;   /* it goes from right to left, so its list of edges must be reversed */
    gk_slots others; /* the slots of edges, and of lists of them, that it must not take again */
    uint64_t min_hops;
    uint64_t max_hops;
    gk_row_demand demand; /* GK_EACH_ROW unless nothing tells its rows apart */
    size_t weight_slot;
} gk_hop;

/* Returns GK_DONE if another part of the pattern has taken the edge in this row. */
static inline gk_status gk_hop_may_take(gk_query *query, const gk_hop *hop, const gk_edge *edge) {
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < hop->others.count; i++) {
        const gk_value *other = &query->eval.slots[hop->others.items[i]];
        if (other->type == GK_EDGE) status = gk_edges_differ(query, &other->as.edge, edge);
        for (size_t j = 0; !status && other->type == GK_LIST && j < other->as.list.count; j++)
            status = gk_edges_differ(query, &other->as.list.items[j].as.edge, edge);
    }
    return status;
}

/* Returns the vertex at which the hop must end, or GK_ANY_VERTEX. */
static inline gk_id gk_hop_known_end(const gk_hop *hop, const gk_value *slots) {
    return hop->to_is_known ? slots[hop->to].as.vertex : GK_ANY_VERTEX;
}

/* Adds an operator that follows one edge. Unless the demand is GK_EACH_ROW, the first edge stands
 * for them all. */
void gk_add_expand(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop);

/* Adds an operator that gives a row for every trail, depth first. It holds one trail at a time. */
void gk_add_trails(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop);

/* Adds an operator that gives each vertex at which some trail ends, once, breadth first. It holds
 * every vertex that it has reached. `min_hops` must be at most 1, and the end must not be known.
 * The origin comes first if a trail may be empty, and otherwise last, if a cycle leads back to
 * it. */
void gk_add_reach(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop);

#endif
