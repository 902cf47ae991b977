/* A depth-first walk over the trails that fit an automaton. It keeps a frame for each place on the
 * current trail, and its caller may cut a branch off by popping that. */
#ifndef GK_QUERY_EXEC_PATTERN_WALK_H
#define GK_QUERY_EXEC_PATTERN_WALK_H

#include "query/exec/automaton.h"
#include "query/exec/hop.h"
#include "query/exec/trail.h"

typedef struct {
    gk_path_place place;
    enum { GK_TO_LEAVE, GK_TO_OPEN, GK_TO_FOLLOW } next;
    bool has_edge; /* An edge led to it, and not the end of a part. */
    /* The caller may set these two once the frame is pushed. */
    bool is_checked;
    gk_id wanted; /* the only vertex to go to, or GK_ANY_VERTEX */
    gk_edge_cursor cursor;
} gk_walk_frame;

/* Zero it to start. */
typedef struct {
    const gk_automaton *automaton;
    const gk_hop *hop; /* for its rivals */
    uint64_t most_edges;
    gk_trail trail;
    gk_buf frames;
    gk_buf reversed; /* gk_value */
} gk_pattern_walk;

/* Pushes the first frame. */
gk_status gk_pattern_walk_start(gk_executor *worker, gk_pattern_walk *walk,
                                const gk_automaton *automaton, const gk_hop *hop, gk_id vertex,
                                uint64_t most_edges);

/* Pushes the next frame, after popping those that have no more to follow. GK_DONE after the last.
 */
gk_status gk_pattern_walk_next(gk_executor *worker, gk_pattern_walk *walk);

void gk_pattern_walk_pop(gk_pattern_walk *walk);

static inline gk_walk_frame *gk_pattern_walk_top(const gk_pattern_walk *walk) {
    return GK_ITEMS(gk_walk_frame, &walk->frames) + GK_LENGTH(gk_walk_frame, &walk->frames) - 1;
}

static inline bool gk_pattern_walk_is_complete(const gk_pattern_walk *walk) {
    return gk_pattern_walk_top(walk)->place.part == walk->automaton->count;
}

/* Sets the slots of every part from a complete trail. Returns GK_DONE if that would give one
 * variable two vertices. The lists last until the walk moves. */
gk_status gk_pattern_walk_load(gk_executor *worker, gk_pattern_walk *walk);

void gk_pattern_walk_release(gk_pattern_walk *walk);

#endif
