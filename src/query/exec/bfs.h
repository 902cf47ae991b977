/* The vertices around an origin, by distance: a breadth-first search that goes one vertex at a
 * time. */
#ifndef GK_QUERY_EXEC_BFS_H
#define GK_QUERY_EXEC_BFS_H

#include "base/u64_map.h"
#include "query/exec/edge_cursor.h"

#define GK_UNREACHED UINT64_MAX

typedef struct {
    gk_id vertex;
    uint64_t distance;
    gk_id branch; /* the edge by which the way to it leaves the origin */
} gk_bfs_entry;

typedef struct gk_bfs {
    const gk_edge_filter *filter;
    gk_buf entries;       /* in order of distance */
    gk_u64_map positions; /* by vertex: its index there, plus one */
    size_t done;          /* entries whose edges have been followed */
    bool open;            /* the cursor is on those of the next */
    gk_edge_cursor cursor;
    uint64_t
        cycle; /* the length of the shortest trail back to the origin so far, or GK_UNREACHED */
    /* If set, it keeps to vertices whose distances in the two balls add up to `span`. */
    const struct gk_bfs *towards;
    uint64_t span;
} gk_bfs;

void gk_bfs_init(gk_bfs *bfs, const gk_edge_filter *filter, gk_budget *budget);
void gk_bfs_release(gk_bfs *bfs);
gk_status gk_bfs_start(gk_query *query, gk_bfs *bfs, gk_id origin);

static inline size_t gk_bfs_size(const gk_bfs *bfs) {
    return GK_LENGTH(gk_bfs_entry, &bfs->entries);
}

static inline const gk_bfs_entry *gk_bfs_at(const gk_bfs *bfs, size_t index) {
    return &GK_ITEMS(gk_bfs_entry, &bfs->entries)[index];
}

/* GK_UNREACHED if the vertex is not in it. */
uint64_t gk_bfs_distance(const gk_bfs *bfs, gk_id vertex);

/* Adds one vertex. GK_DONE if it has all within the radius. */
gk_status gk_bfs_grow(gk_query *query, gk_bfs *bfs, uint64_t radius);

/* Adds all of those. */
gk_status gk_bfs_fill(gk_query *query, gk_bfs *bfs, uint64_t radius);

#endif
