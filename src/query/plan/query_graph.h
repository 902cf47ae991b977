/* The planner's picture of one MATCH: its vertices, the links between them, and its conditions. */
#ifndef GK_QUERY_PLAN_QUERY_GRAPH_H
#define GK_QUERY_PLAN_QUERY_GRAPH_H

#include "query/exec/find.h"

/* The slots of the clause's patterns, a bit each, from its first slot on. */
__extension__ typedef unsigned __int128 gk_slot_set;

typedef struct {
    const gk_expr *variable;
    gk_truth *spaces; /* by key space: whether all there have its labels, none, or some */
    const gk_constraint *constraints;
    double count; /* of the vertices in those that have its labels */
    size_t edges; /* that end at it */
} gk_pattern_vertex;

typedef struct {
    const gk_pattern_part *element;
    const gk_pattern *pattern;
    gk_pattern_vertex *ends[2]; /* left and right */
    gk_edge_filter filter;      /* from the left */
    bool placed;
} gk_pattern_edge;

typedef struct {
    const gk_item *item;
    gk_slot_set needs;
    bool placed;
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
    gk_slot_set known; /* set by the operators so far */
} gk_query_graph;

/* Its arrays lie in the query's arena. */
bool gk_query_graph_init(gk_query_graph *match, gk_query *query, const gk_clause *clause);

/* The last step of that, which gives the vertices their constraints: match_constraints.c. */
void gk_match_constrain(gk_query_graph *match);

/* Empty for a slot that is not one of the clause's patterns'. */
gk_slot_set gk_slot_bit(const gk_query_graph *match, size_t slot);

/* Those that an expression uses; all, if it depends on chance. */
gk_slot_set gk_needed_slots(const gk_query_graph *match, const gk_expr *expr);

static inline bool gk_vertex_is_known(const gk_query_graph *match,
                                      const gk_pattern_vertex *vertex) {
    return !(gk_slot_bit(match, vertex->variable->slot) & ~match->known);
}

/* The vertex that an expression is, or NULL. */
gk_pattern_vertex *gk_pattern_vertex_of(const gk_query_graph *match, const gk_expr *expr);

/* Estimates, from the counts in the schema: estimate.c. */

/* The best way, with what is known so far, to search a key space; or if that is NULL all of them,
 * where false means that there is none. */
bool gk_choose_access(const gk_query_graph *match, const gk_pattern_vertex *vertex,
                      const gk_key_space *space, gk_access *access);

/* How many vertices are looked at to find it, and what share of all with its labels then pass. */
double gk_estimate_search(const gk_query_graph *match, const gk_pattern_vertex *vertex);
double gk_estimate_selectivity(const gk_query_graph *match, const gk_pattern_vertex *vertex);

/* Edges for each vertex at one end of a link, in a direction as seen from there. */
double gk_estimate_degree(const gk_query_graph *match, const gk_pattern_edge *edge, size_t end,
                          gk_direction direction);

/* Rows for each row, if the link is followed from that end. */
double gk_estimate_fanout(const gk_query_graph *match, const gk_pattern_edge *edge, size_t end);

/* Whether its edges can have that direction, as seen from that end. */
static inline bool gk_pattern_edge_goes(const gk_pattern_edge *edge, size_t end,
                                        gk_direction direction) {
    return edge->filter.directions[end ? !direction : direction];
}

#endif
