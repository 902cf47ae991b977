/* Chooses the order in which a pattern's vertices and edges are matched.
 *
 * It searches the orders depth first, the most promising step first, and drops one as soon as it
 * costs more than the best so far. It stops once the search has taken longer than the best plan
 * should, so a lookup is planned in one pass. Costs are rough nanoseconds. */
#ifndef GK_QUERY_PLAN_JOIN_ORDER_H
#define GK_QUERY_PLAN_JOIN_ORDER_H

#include "query/plan/query_graph.h"

typedef struct {
    /* A branch is an edge with all that hangs from it, whose matches are only counted. */
    enum { GK_FIND_VERTEX, GK_FOLLOW_EDGE, GK_COUNT_BRANCH } kind;
    gk_pattern_vertex *vertex;
    gk_pattern_edge *edge;
    size_t end;    /* of the edge, from which it is followed: 0 for the left */
    double listed; /* the rows that it gives */
    double rows;   /* those that pass the conditions behind it */
    double cost;
} gk_step;

/* Gives the steps, in the query's arena, and returns their number. `rows` reach the pattern. With
 * `may_count`, they need not all be listed. */
size_t gk_order_steps(gk_query_graph *match, double rows, bool may_count, const gk_step **steps);

#endif
