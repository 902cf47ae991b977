/* A depth-first walk that takes no edge twice. Its memory grows with its length alone. */
#ifndef GK_QUERY_EXEC_TRAIL_H
#define GK_QUERY_EXEC_TRAIL_H

#include "base/u64_map.h"
#include "query/exec/edge_cursor.h"

/* So many edges at the start of a trail are told apart without their ids. */
enum { GK_SHALLOW = 32 };

typedef struct {
    const gk_edge_filter *filter;
    gk_id end;
    gk_buf cursors;  /* one for each edge */
    gk_buf edges;    /* gk_value */
    gk_u64_map deep; /* by edge id, beyond the first few: odd while the edge is taken */
} gk_trail;

void gk_trail_release(gk_trail *trail);

/* Starts an empty trail at a vertex. The trail is zeroed or has been used before. */
void gk_trail_start(gk_executor *worker, gk_trail *trail, const gk_edge_filter *filter,
                    gk_id vertex);

static inline size_t gk_trail_length(const gk_trail *trail) {
    return GK_LENGTH(gk_value, &trail->edges);
}

static inline const gk_value *gk_trail_edges(const gk_trail *trail) {
    return GK_ITEMS(gk_value, &trail->edges);
}

/* Returns whether the next edge must come with its id. */
static inline bool gk_trail_needs_ids(const gk_trail *trail) {
    return gk_trail_length(trail) >= GK_SHALLOW;
}

/* Returns GK_DONE if the trail has taken the edge. */
gk_status gk_trail_may_take(gk_executor *worker, const gk_trail *trail, const gk_edge *edge);

/* These two are for a caller that has cursors of its own. They leave `end` as it is. */
gk_status gk_trail_push(gk_executor *worker, gk_trail *trail, const gk_edge *edge);
void gk_trail_pop(gk_trail *trail);

/* Returns the edges from last to first, in `room`, or NULL if there is no memory for them. */
const gk_value *gk_trail_reverse(const gk_trail *trail, gk_buf *room);

/* Says how a trail may be extended. */
typedef struct {
    bool deeper;          /* whether at all */
    gk_id wanted;         /* the next vertex, or GK_ANY_VERTEX */
    gk_vertex_list among; /* If it has any vertices, no others are of use. */
} gk_trail_step;

/* Moves to the next trail, and first tries those that extend this one. Returns GK_DONE after the
 * last. */
gk_status gk_trail_next(gk_executor *worker, gk_trail *trail, const gk_trail_step *step);

/* Gives each edge of the trail its id. */
gk_status gk_trail_identify(gk_executor *worker, gk_trail *trail);

#endif
