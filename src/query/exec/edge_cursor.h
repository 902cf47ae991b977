/* Iterates over those edges of a vertex that one edge of a pattern may match.
 *
 * The id of an incoming edge takes a search, so edges come with ids only if the query reads them.
 * Otherwise an edge has GK_RANKED plus its rank among the parallel edges in place of an id, which
 * with its ends and type still tells it from every other. Such an edge must never reach a result.
 */
#ifndef GK_QUERY_EXEC_EDGE_CURSOR_H
#define GK_QUERY_EXEC_EDGE_CURSOR_H

#include "query/exec/edge_filter.h"
#include "store/scan/runs.h"

#define GK_ANY_VERTEX UINT64_MAX
#define GK_RANKED ((gk_id)1 << 63)

enum {
    GK_HUB_DEGREE = 256,     /* A vertex with fewer edges is no hub. */
    GK_EDGES_FOR_SEARCH = 16 /* Reading so many edges costs as much as one search. */
};

/* Distinct vertices, `stride` words apart. */
typedef struct {
    const gk_id *first;
    size_t stride;
    size_t count;
} gk_vertex_list;

/* It reads a vertex's edges from tiles if it has them all, and otherwise from the store. */
typedef struct {
    const gk_edge_filter *filter;
    gk_id vertex;
    gk_id wanted;
    gk_vertex_list among; /* those that are wanted after it */
    bool with_ids;
    const uint64_t
        *passed_over; /* a bitmap of neighbours for gk_edges_next to leave out, or NULL */
    unsigned turns;   /* the directions, or the lanes, that have been started */
    gk_direction direction;
    bool skips_loops;
    const gk_edge_type *type;
    bool is_tiled;
    const gk_edge_tile *tile;
    size_t at; /* what is left of the run, in that tile */
    size_t end;
    gk_run_cursor runs;
} gk_edge_cursor;

/* Starts a cursor that is zeroed or has been used before. It gives only edges to `wanted`, unless
 * that is GK_ANY_VERTEX. A loop comes only once. Each start is followed by calls of just one of
 * gk_edges_next, gk_edges_read and gk_edges_count. */
void gk_edges_start(gk_executor *worker, gk_edge_cursor *cursor, const gk_edge_filter *filter,
                    gk_id vertex, gk_id wanted);

/* Starts a cursor for a caller that wants only edges to some vertices, which must stay where they
 * are. At a hub it searches for each of those, and otherwise it gives all edges. */
gk_status gk_edges_start_guided(gk_executor *worker, gk_edge_cursor *cursor,
                                const gk_edge_filter *filter, gk_id vertex, gk_vertex_list among);

/* Gives the next edge, or returns GK_DONE after the last. */
gk_status gk_edges_next(gk_executor *worker, gk_edge_cursor *cursor, gk_edge *edge);

/* Gives the neighbours of some of the next edges, which may be none, or returns GK_DONE after the
 * last. Only gk_edges_next applies the filter's predicates. */
gk_status gk_edges_read(gk_executor *worker, gk_edge_cursor *cursor, size_t room, gk_id *neighbours,
                        size_t *count);

/* Does the same, and gives the edges too. It cannot give the ids of incoming ones. */
gk_status gk_edges_read_whole(gk_executor *worker, gk_edge_cursor *cursor, size_t room,
                              gk_id *neighbours, gk_value *edges, size_t *count);

/* Starts the cursor, and replaces a list with the vertex's neighbours. It stops once there are more
 * than `most`. */
gk_status gk_edges_list(gk_executor *worker, gk_edge_cursor *cursor, const gk_edge_filter *filter,
                        gk_id vertex, size_t most, gk_buf *list);

/* Returns how many of some ascending neighbours are below a vertex. */
static inline size_t gk_neighbours_below(const gk_id *neighbours, size_t count, gk_id vertex) {
    size_t at = 0;
    for (size_t size = count; size > 0; size /= 2)
        at += (neighbours[at + size / 2] < vertex) * (size - size / 2);
    return at;
}

/* Gives the number of edges, or `enough` if that is less. */
gk_status gk_edges_count(gk_executor *worker, gk_edge_cursor *cursor, uint64_t enough,
                         uint64_t *count);

/* Gives an edge its id, if it has only its rank. */
gk_status gk_edge_identify(gk_executor *worker, gk_edge *edge);

/* Compares two parallel edges, of which just one has its id, as gk_edges_differ does. */
gk_status gk_edges_differ_by_id(gk_executor *worker, gk_edge a, gk_edge b);

/* Returns GK_OK if these are two edges, and GK_DONE if they are one. */
static inline gk_status gk_edges_differ(gk_executor *worker, const gk_edge *a, const gk_edge *b) {
    if (a->from != b->from || a->to != b->to || a->type != b->type) return GK_OK;
    if ((a->id ^ b->id) & GK_RANKED) return gk_edges_differ_by_id(worker, *a, *b);
    return a->id == b->id ? GK_DONE : GK_OK;
}

#endif
