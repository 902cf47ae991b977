/* Iterates over those edges of a vertex that one edge of a pattern may match. */
#ifndef GK_QUERY_EXEC_EDGE_CURSOR_H
#define GK_QUERY_EXEC_EDGE_CURSOR_H

#include "query/context.h"
#include "store/encoding/adjacency.h"

#define GK_ANY_VERTEX UINT64_MAX

/* An all() or none() over the edges or vertices of a path, which can be tested at each step. */
typedef struct gk_path_predicate {
    const struct gk_path_predicate *next;
    const gk_expr *loop;
    bool of_vertices;
} gk_path_predicate;

typedef struct {
    bool directions[2];  /* by gk_direction */
    const bool *types;   /* by number: whether the edge type matches */
    uint32_t first_type; /* the first type that matches */
    uint32_t end_type;   /* one past the last */
    const gk_path_predicate *predicates;
} gk_edge_filter;

typedef struct {
    const gk_edge_filter *filter;
    gk_id vertex;
    gk_id wanted;
    unsigned turns; /* directions that have been started */
    gk_direction direction;
    const gk_edge_type *type;
    gk_run_cursor runs;
} gk_edge_cursor;

/* Starts a cursor that is zeroed or has been used before. It gives only edges to `wanted`, unless
 * that is GK_ANY_VERTEX. A loop comes only once. */
static inline void gk_edges_start(gk_edge_cursor *cursor, const gk_edge_filter *filter,
                                  gk_id vertex, gk_id wanted) {
    cursor->filter = filter;
    cursor->vertex = vertex;
    cursor->wanted = wanted;
    cursor->turns = 0;
    cursor->runs.at = cursor->runs.end = 0;
    cursor->runs.ended = true;
}

/* Gives the next edge, or returns GK_DONE after the last. */
gk_status gk_edges_next(gk_query *query, gk_edge_cursor *cursor, gk_edge *edge);

/* Adds the number of the remaining edges to `count`. */
gk_status gk_edges_count(gk_query *query, gk_edge_cursor *cursor, uint64_t *count);

/* Applies the filter's predicates to a vertex or an edge. Returns GK_DONE if one of them rejects
 * it. */
gk_status gk_edge_filter_test(gk_query *query, const gk_edge_filter *filter,
                              const gk_value *element);

#endif
