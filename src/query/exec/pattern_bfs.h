/* A breadth-first search over the places of an automaton. It holds every place that it has reached.
 *
 * It may take an edge twice, and makes only the tests of single steps. Once a part has repeated
 * often enough, a place is kept again only if it has needed fewer repetitions. So a place's
 * distance is a lower bound for any trail to it, and one that it does not reach has none. */
#ifndef GK_QUERY_EXEC_PATTERN_BFS_H
#define GK_QUERY_EXEC_PATTERN_BFS_H

#include "query/exec/automaton.h"
#include "query/exec/trail.h"

typedef struct {
    gk_path_place place;
    uint64_t distance;
    gk_id previous; /* the vertex before its last edge */
    size_t earlier; /* the index plus one of that place with more repetitions, or 0 */
    bool is_simple; /* The way to it is sure to pass no vertex twice. */
} gk_reached_place;

/* Zero it to start. */
typedef struct gk_pattern_bfs {
    const gk_automaton *automaton;
    bool finds_simple;       /* The caller sets this if it needs `is_simple`. */
    const gk_trail *avoided; /* whose edges it does not take, or NULL */
    gk_buf entries;          /* gk_reached_place, in order of distance */
    gk_u64_map positions;    /* by vertex and state: the index of the last entry, plus one */
    size_t done;             /* the entries whose edges have been followed */
    bool has_match;          /* It has reached the end of the pattern. */
    uint64_t radius;         /* It has reached all that is so near. */
    /* The caller may set these two. It then goes on only from the places that a search from the
     * other end allows on a match of at most that length. */
    const struct gk_pattern_bfs *towards;
    uint64_t span;
    bool has_skipped; /* some place for that reason */
    gk_edge_cursor cursor;
} gk_pattern_bfs;

gk_status gk_pattern_bfs_start(gk_executor *worker, gk_pattern_bfs *bfs,
                               const gk_automaton *automaton, gk_path_place place,
                               const gk_trail *avoided);

/* Follows the edges of one more place, or returns GK_DONE if all within the radius are reached. */
gk_status gk_pattern_bfs_grow(gk_executor *worker, gk_pattern_bfs *bfs, uint64_t radius);

gk_status gk_pattern_bfs_fill(gk_executor *worker, gk_pattern_bfs *bfs, uint64_t radius);

/* Returns the number of places whose edges are still to be followed. */
static inline size_t gk_pattern_bfs_frontier(const gk_pattern_bfs *bfs) {
    return GK_LENGTH(gk_reached_place, &bfs->entries) - bfs->done;
}

/* Grows two searches that have started from the two ends until they meet, and gives the least
 * length of a match. Returns GK_DONE if there is none of at most `most` edges. */
gk_status gk_pattern_bfs_join(gk_executor *worker, gk_pattern_bfs *const sides[2], uint64_t most,
                              uint64_t *length);

/* Returns the nearest entry that a place of the reversed automaton could go on from, or NULL. */
const gk_reached_place *gk_pattern_bfs_meet(const gk_pattern_bfs *bfs,
                                            const gk_path_place *reversed);

void gk_pattern_bfs_release(gk_pattern_bfs *bfs);

#endif
