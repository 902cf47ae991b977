/* The query graph of one MATCH, on which the planner works: the vertices and edges of its patterns,
 * its conditions, and the constraints that those put on each vertex. A constraint only guides a
 * search: the condition that it came from is still tested. */
#ifndef GK_QUERY_PLAN_QUERY_GRAPH_H
#define GK_QUERY_PLAN_QUERY_GRAPH_H

#include "query/exec/access_path.h"
#include "query/exec/edge_filter.h"

/* A set of the slots of the clause's patterns. Bit 0 is the clause's first slot. */
__extension__ typedef unsigned __int128 gk_slot_set;

/* A set of the pattern's edges, by their index. There are fewer than 64. */
typedef uint64_t gk_edge_set;

/* An OR, each side of which constrains the same vertex. */
typedef struct gk_alternatives {
    const struct gk_alternatives *next;
    const gk_property_filter **sides;
    size_t count;
} gk_alternatives;

typedef struct {
    const gk_expr *variable;
    gk_truth *spaces;     /* by key space: whether all, none or some vertices have the labels */
    bool *fits;           /* whether any may have those, and the edges too */
    bool *earlier_spaces; /* those that an earlier clause has left it, or NULL */
    const gk_property_filter *constraints;
    const gk_alternatives *alternatives;
    double count;       /* an estimate of the vertices that fit */
    gk_edge_set edges;  /* those that end here */
    bool is_read_later; /* by something other than the clause's conditions and count() */
    size_t found_at;    /* the number of the step that finds it, from 1; 0 if it is known before */
} gk_pattern_vertex;

/* All that a selector chooses among is one of these, whose element stands for the whole of it. */
typedef struct {
    const gk_pattern_part *element;
    const gk_pattern *pattern;
    const gk_pattern_part *first; /* the vertex on its left */
    size_t part_count;            /* the edges of the pattern that it covers */
    gk_slot_set inner;            /* the slots that it sets, other than its ends */
    gk_slot_set needs;            /* those that must be known before it is followed */
    gk_pattern_vertex *ends[2];   /* left and right */
    gk_edge_filter filter;        /* as seen from the left */
    gk_edge_set rivals;           /* the others that could match the same edge, and must not */
    bool is_read_later;
    bool has_column; /* once it is placed */
} gk_pattern_edge;

typedef struct {
    const gk_item *item;
    gk_slot_set needs;
    bool is_correlated; /* it reads slots of earlier clauses too */
    double selectivity; /* a guess; 1 if a constraint stands for it */
    double cost;        /* for a row */
    bool placed;        /* it has its operator, or needs none */
} gk_condition;

typedef struct {
    gk_prepared *query;
    const gk_clause *clause;
    gk_pattern_vertex *vertices;
    size_t vertex_count;
    gk_pattern_edge *edges;
    size_t edge_count;
    gk_condition *conditions;
    size_t condition_count;
    size_t constraint_count;
    bool needs_only_ends; /* It does not matter how many matches lead to the same row. */
    gk_slot_set known;    /* the slots that the operators so far set */
    gk_edge_set placed;   /* the edges that have their operators */
} gk_query_graph;

/* Builds the graph of a bound MATCH, in the query's arena. */
bool gk_query_graph_init(gk_query_graph *match, gk_prepared *query, const gk_clause *clause);

/* Returns the filter of an edge of a pattern, as seen from the left. */
gk_edge_filter gk_filter_of(gk_prepared *query, const gk_pattern_part *element);

/* Returns the set of one slot, which is empty if the slot is not of the clause's patterns. */
gk_slot_set gk_slot_bit(const gk_query_graph *match, size_t slot);

/* Returns the slots that an expression uses, or all of them if it depends on chance. */
gk_slot_set gk_needed_slots(const gk_query_graph *match, const gk_expr *expr);

/* Returns the vertex whose variable the expression is, or NULL. */
gk_pattern_vertex *gk_pattern_vertex_of(const gk_query_graph *match, const gk_expr *expr);

/* Leaves a condition out, and takes back the uses of the variables in `part` of it. */
void gk_drop_condition(gk_query_graph *match, gk_condition *condition, const gk_expr *part);

void gk_drop_unused_paths(gk_query_graph *match);

static inline gk_edge_set gk_edge_bit(const gk_query_graph *match, const gk_pattern_edge *edge) {
    return (gk_edge_set)1 << (edge - match->edges);
}

/* Returns whether an edge is a shortestPath() or an allShortestPaths(), which need both ends. */
static inline bool gk_is_shortest_call(const gk_pattern_edge *edge) {
    return edge->pattern->choice == GK_ONE_SHORTEST || edge->pattern->choice == GK_ALL_SHORTEST;
}

/* Returns whether a variable is used for anything but count(). */
static inline bool gk_is_used(const gk_query_graph *match, const gk_expr *variable) {
    const gk_variable *own = gk_variable_at(match->query, variable->slot);
    return own->uses > own->counts;
}

static inline bool gk_needs_ids(const gk_query_graph *match, const gk_pattern_edge *edge) {
    const gk_variable *own = gk_variable_at(match->query, edge->element->variable->slot);
    return own->uses > own->counts + own->type_reads || edge->element->same_as != GK_NO_SLOT;
}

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
