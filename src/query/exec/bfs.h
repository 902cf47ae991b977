/* A breadth-first search from one origin, which can be advanced one vertex at a time. It holds
 * every vertex that it has reached. */
#ifndef GK_QUERY_EXEC_BFS_H
#define GK_QUERY_EXEC_BFS_H

#include "base/u64_map.h"
#include "query/exec/edge_cursor.h"

#define GK_UNREACHED UINT64_MAX

typedef struct {
    gk_id vertex;
    uint64_t distance;
    gk_id branch; /* the first vertex after the origin on the path to it */
} gk_bfs_entry;

typedef struct gk_bfs {
    const gk_edge_filter *filter;
    gk_buf entries;       /* in order of distance */
    gk_u64_map positions; /* by vertex: its index in `entries`, plus one */
    size_t done;          /* entries whose edges have been followed */
    bool open;            /* the cursor is on the edges of the next entry */
    gk_edge_cursor cursor;
    uint64_t cycle;    /* the shortest trail back to the origin so far, or GK_UNREACHED */
    uint64_t enough;   /* No shorter one is looked for once it is this short. It starts as 0. */
    uint64_t *reached; /* a bitmap by id, once there are many; or NULL */
    /* If this is set, the search keeps to vertices whose distances in the two searches add up to
     * `span`. Those are the vertices on the shortest paths between the origins. */
    const struct gk_bfs *towards;
    uint64_t span;
} gk_bfs;

void gk_bfs_release(gk_bfs *bfs);

/* Starts a search that is zeroed or has been used before. */
gk_status gk_bfs_start(gk_executor *worker, gk_bfs *bfs, const gk_edge_filter *filter,
                       gk_id origin);

static inline size_t gk_bfs_size(const gk_bfs *bfs) {
    return GK_LENGTH(gk_bfs_entry, &bfs->entries);
}

static inline const gk_bfs_entry *gk_bfs_at(const gk_bfs *bfs, size_t index) {
    return &GK_ITEMS(gk_bfs_entry, &bfs->entries)[index];
}

/* Returns a vertex's distance from the origin, or GK_UNREACHED. */
uint64_t gk_bfs_distance(const gk_bfs *bfs, gk_id vertex);

/* Returns the vertices at a distance, which stay in place until the search grows. */
gk_vertex_list gk_bfs_level(const gk_bfs *bfs, uint64_t distance);

/* Gives the number of edges that the next level would follow, or `enough` if that is less. */
gk_status gk_bfs_count_edges(gk_executor *worker, gk_bfs *bfs, uint64_t enough, uint64_t *count);

/* Reaches one more vertex. Returns GK_DONE if all within the radius have been reached. */
gk_status gk_bfs_grow(gk_executor *worker, gk_bfs *bfs, uint64_t radius);

/* Reaches all vertices within the radius. */
gk_status gk_bfs_fill(gk_executor *worker, gk_bfs *bfs, uint64_t radius);

#endif
