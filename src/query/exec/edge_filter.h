/* Says which edges of a vertex one edge of a pattern may match. */
#ifndef GK_QUERY_EXEC_EDGE_FILTER_H
#define GK_QUERY_EXEC_EDGE_FILTER_H

#include "query/exec/tiles.h"

/* A test of each edge or each vertex of a path, which finds that in a slot. */
typedef struct gk_path_predicate {
    const struct gk_path_predicate *next;
    const gk_expr *test;
    size_t slot;
    gk_truth wanted;
    bool of_vertices;
} gk_path_predicate;

/* How much of the edges is read. */
typedef enum { GK_DEGREES, GK_NEIGHBOURS, GK_EDGE_IDS } gk_edge_detail;

/* The edges of one type in one direction, which can be kept in tiles. */
typedef struct {
    gk_direction direction;
    uint32_t type;
    bool skips_loops; /* It may have loops, which an earlier lane has too. */
    gk_edge_detail detail;
    uint32_t cache;
    unsigned price; /* of a tile, in misses */
} gk_lane;

typedef struct {
    bool directions[2];  /* by gk_direction */
    const bool *types;   /* by number: whether the edge type matches */
    uint32_t first_type; /* the first type that matches */
    uint32_t end_type;   /* one past the last */
    const gk_path_predicate *predicates;
    bool with_ids;
    const gk_lane
        *lanes; /* all that have edges, in the store's order; or none, if tiles will not do */
    size_t lane_count;
} gk_edge_filter;

typedef struct {
    uint32_t starts[GK_TILE + 1]; /* the index of each vertex's first edge */
    const gk_id *neighbours;
    const gk_id *first_ids;
} gk_edge_tile;

/* Returns a filter for the marked types, which allows no direction yet. It keeps `types`. */
gk_edge_filter gk_edge_filter_of_types(const gk_schema *schema, const bool *types);

/* Gives a filter its lanes, after all else is set. `spaces` marks the key spaces that it may be
 * used in, and may be NULL. */
void gk_edge_filter_add_lanes(gk_prepared *query, gk_edge_filter *filter, const bool *spaces,
                              bool only_counts);

/* Returns the tile that has a vertex's edges in a lane, or NULL if it is not worth making yet. */
const gk_edge_tile *gk_lane_miss(gk_executor *worker, const gk_lane *lane, gk_id vertex);

static inline const gk_edge_tile *gk_lane_tile(gk_executor *worker, const gk_lane *lane,
                                               gk_id vertex) {
    const gk_edge_tile *tile = gk_tile_of(&worker->query->caches[lane->cache], vertex);
    return tile ? tile : gk_lane_miss(worker, lane, vertex);
}

/* Applies the filter's predicates to a vertex or an edge. Returns GK_DONE if one of them rejects
 * it. */
gk_status gk_edge_filter_test(gk_executor *worker, const gk_edge_filter *filter,
                              const gk_value *element);

#endif
