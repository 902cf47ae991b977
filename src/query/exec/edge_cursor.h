/* Iterates over those edges of a vertex that one edge of a pattern may match.
 *
 * The id of an incoming edge takes a search, so edges come with ids only if the query reads them.
 * Otherwise an edge has GK_RANKED plus its rank among the parallel edges in place of an id, which
 * with its ends and type still tells it from every other. Such an edge must never reach a result.
 */
#ifndef GK_QUERY_EXEC_EDGE_CURSOR_H
#define GK_QUERY_EXEC_EDGE_CURSOR_H

#include "query/context.h"
#include "store/scan/runs.h"

#define GK_ANY_VERTEX UINT64_MAX
#define GK_RANKED ((gk_id)1 << 63)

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
    bool with_ids;
} gk_edge_filter;

typedef struct {
    const gk_edge_filter *filter;
    gk_id vertex;
    gk_id wanted;
    unsigned turns; /* directions that have been started */
    gk_direction direction;
    bool with_ids;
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
    cursor->with_ids = filter->with_ids;
    gk_runs_end(&cursor->runs);
}

/* Gives the next edge, or returns GK_DONE after the last. */
gk_status gk_edges_next(gk_query *query, gk_edge_cursor *cursor, gk_edge *edge);

/* Adds the number of the remaining edges to `count`. */
gk_status gk_edges_count(gk_query *query, gk_edge_cursor *cursor, uint64_t *count);

/* Gives an edge its id, if it has only its rank. */
gk_status gk_edge_identify(gk_query *query, gk_edge *edge);

/* Compares two parallel edges, of which just one has its id, as gk_edges_differ does. */
gk_status gk_edges_differ_by_id(gk_query *query, gk_edge a, gk_edge b);

/* Returns GK_OK if these are two edges, and GK_DONE if they are one. */
static inline gk_status gk_edges_differ(gk_query *query, const gk_edge *a, const gk_edge *b) {
    if (a->from != b->from || a->to != b->to || a->type != b->type) return GK_OK;
    if ((a->id ^ b->id) & GK_RANKED) return gk_edges_differ_by_id(query, *a, *b);
    return a->id == b->id ? GK_DONE : GK_OK;
}

/* Applies the filter's predicates to a vertex or an edge. Returns GK_DONE if one of them rejects
 * it. */
gk_status gk_edge_filter_test(gk_query *query, const gk_edge_filter *filter,
                              const gk_value *element);

#endif
