/* The operators that follow an edge of a pattern from a vertex that is known. */
#ifndef GK_QUERY_EXEC_EXPAND_H
#define GK_QUERY_EXEC_EXPAND_H

#include "query/exec/edge_cursor.h"
#include "query/exec/operators.h"

/* What becomes of a pattern's rows. */
typedef enum {
    GK_EACH_ROW,     /* every one must come */
    GK_COUNTED_ROWS, /* rows that are alike may come as one, with their number in a slot */
    GK_DISTINCT_ROWS /* or as one without it */
} gk_row_demand;

typedef struct {
    const gk_pattern_part *element;
    gk_edge_filter filter;
    size_t from; /* these three are slots */
    size_t edge;
    size_t to;
    bool to_is_known;
    bool reversed;   /* it goes from right to left, and its list of edges is needed */
    gk_slots others; /* edges, and lists of them, that it must not take again */
    uint64_t min_hops;
    uint64_t max_hops;
    gk_row_demand demand; /* GK_EACH_ROW unless nothing tells its rows apart */
    size_t weight_slot;
} gk_hop;

/* Whether another part of the pattern has taken the edge in this row. */
static inline bool gk_hop_is_taken(const gk_hop *hop, const gk_value *slots, gk_id edge) {
    for (size_t i = 0; i < hop->others.count; i++) {
        const gk_value *other = &slots[hop->others.items[i]];
        if (other->type == GK_EDGE && other->as.edge.id == edge) return true;
        for (size_t j = 0; other->type == GK_LIST && j < other->as.list.count; j++)
            if (other->as.list.items[j].as.edge.id == edge) return true;
    }
    return false;
}

/* The vertex at which it must end, or GK_ANY_VERTEX. */
static inline gk_id gk_hop_known_end(const gk_hop *hop, const gk_value *slots) {
    return hop->to_is_known ? slots[hop->to].as.vertex : GK_ANY_VERTEX;
}

/* One edge. */
void gk_add_expand(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop);

/* Every trail of edges. */
void gk_add_trails(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop);

/* Each vertex at which some trail ends, once. `least` is at most 1, and the end is not known. */
void gk_add_reach(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop);

/* Of the trails between two known vertices that get through `tests`, the shortest. */
void gk_add_shortest(gk_query *query, gk_pipeline *pipeline, const gk_hop *hop,
                     gk_path_choice choice, gk_pipeline tests);

#endif
