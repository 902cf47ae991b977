/* The query graph of one MATCH, on which the planner works: the vertices and edges of its patterns,
 * its conditions, and the constraints that those put on each vertex. A constraint only guides a
 * search: the condition that it came from is still tested. */
#ifndef GK_QUERY_PLAN_QUERY_GRAPH_H
#define GK_QUERY_PLAN_QUERY_GRAPH_H

#include "query/exec/access_path.h"
#include "query/exec/edge_cursor.h"

/* A set of the slots of the clause's patterns. Bit 0 is the clause's first slot. */
__extension__ typedef unsigned __int128 gk_slot_set;

typedef struct {
    const gk_expr *variable;
    gk_truth *spaces; /* by key space: whether all, none or some vertices have the labels */
    const gk_property_filter *constraints;
    double count; /* an estimate of the vertices that have the labels */
    size_t edges; /* the pattern edges that end here */
} gk_pattern_vertex;

typedef struct {
    const gk_pattern_part *element;
    const gk_pattern *pattern;
    gk_pattern_vertex *ends[2]; /* left and right */
    gk_edge_filter filter;      /* as seen from the left */
    bool placed;                /* it has its operator */
} gk_pattern_edge;

typedef struct {
    const gk_item *item;
    gk_slot_set needs;
    bool placed; /* it has its operator, or needs none */
} gk_condition;

typedef struct {
    gk_query *query;
    const gk_clause *clause;
    gk_pattern_vertex *vertices;
    size_t vertex_count;
    gk_pattern_edge *edges;
    size_t edge_count;
    gk_condition *conditions;
    size_t condition_count;
    gk_slot_set known; /* the slots that the operators so far set */
} gk_query_graph;

/* Builds the graph of a bound MATCH, in the query's arena. */
bool gk_query_graph_init(gk_query_graph *match, gk_query *query, const gk_clause *clause);

/* Returns the set of one slot, which is empty if the slot is not of the clause's patterns. */
gk_slot_set gk_slot_bit(const gk_query_graph *match, size_t slot);

/* Returns the slots that an expression uses, or all of them if it depends on chance. */
gk_slot_set gk_needed_slots(const gk_query_graph *match, const gk_expr *expr);

/* Returns the vertex whose variable the expression is, or NULL. */
gk_pattern_vertex *gk_pattern_vertex_of(const gk_query_graph *match, const gk_expr *expr);

static inline bool gk_vertex_is_known(const gk_query_graph *match,
                                      const gk_pattern_vertex *vertex) {
    return !(gk_slot_bit(match, vertex->variable->slot) & ~match->known);
}

/* Returns whether the pattern edge allows this direction, as seen from one of its ends. */
static inline bool gk_pattern_edge_goes(const gk_pattern_edge *edge, size_t end,
                                        gk_direction direction) {
    return edge->filter.directions[end ? !direction : direction];
}

#endif
