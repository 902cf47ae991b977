/* The operators that follow an edge of a pattern from a vertex that is known. */
#ifndef GK_QUERY_HOP_H
#define GK_QUERY_HOP_H

#include "query/edges.h"
#include "query/operators.h"

/* What becomes of a pattern's rows. */
typedef enum {
    GK_EACH_ROW,
    GK_COUNTED,    /* rows that are alike may come as one, with their number in a slot */
    GK_ANY_OF_THEM /* or as one without it */
} gk_demand;

typedef struct {
    const gk_pattern_part *element;
    gk_route route;
    size_t from; /* slots */
    size_t edge;
    size_t to;
    bool to_is_known;
    bool reversed;   /* it goes from right to left, and its list of edges is needed */
    gk_slots others; /* edges, and lists of them, that it must not take again */
    uint64_t least;
    uint64_t most;
    gk_demand demand; /* GK_EACH_ROW unless nothing tells its rows apart */
    size_t weight_slot;
} gk_hop;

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
