/* Finds a lightest path between two vertices, by Dijkstra's algorithm from both ends.
 *
 * Each side settles vertices in order of their distance, and the search ends once the two nearest
 * open vertices are together as far as the best meeting. The weight of an incoming edge costs a
 * search for its id, so the side that has done less work goes next, and not the smaller one.
 *
 * It needs about 100 bytes for each vertex that it reaches, from the query's budget. A weight that
 * is negative, missing or no number is a failure when the search meets it. */
#ifndef GK_QUERY_PROCEDURES_DIJKSTRA_H
#define GK_QUERY_PROCEDURES_DIJKSTRA_H

#include "base/hash_table.h"
#include "query/exec/edge_cursor.h"

/* An edge of a path, and the vertex to which the path takes it. */
typedef struct {
    gk_edge edge;
    gk_id to;
    double weight;
} gk_weighted_edge;

/* What a path may not use. No path leaves its start twice, so banning edges there is enough. */
typedef struct {
    const gk_id *vertices;
    size_t vertex_count;
    const gk_id *first_edges;
    size_t first_edge_count;
} gk_path_bans;

typedef struct {
    gk_edge_filter filters[2]; /* by gk_direction, which is that of the store */
    gk_buf reached;            /* an entry for each vertex */
    gk_hash_table index;       /* of those entries */
    gk_buf open;               /* a heap of their numbers, by distance */
    uint64_t work;
} gk_dijkstra_side;

/* Zero it and set its first four members to start. */
typedef struct {
    gk_executor *worker;
    /* By gk_direction and then by number: whether a path may take edges of the type that way. */
    const bool *types[2];
    gk_property_name weight;
    double default_weight; /* NaN if there is none */
    gk_dijkstra_side sides[2];
    gk_edge_cursor cursor;
    gk_id start;
    gk_path_bans bans;
    bool has_met;
    size_t meeting[2]; /* the entries, on each side, of the vertex where the best path meets */
    double best;
} gk_dijkstra;

/* Appends the gk_weighted_edges of a lightest path, or returns GK_DONE if there is none. */
gk_status gk_dijkstra_search(gk_dijkstra *search, gk_id start, gk_id end, gk_path_bans bans,
                             gk_buf *steps);

void gk_dijkstra_release(gk_dijkstra *search);

#endif
