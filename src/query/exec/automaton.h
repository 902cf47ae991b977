/* A path pattern as an automaton, for patterns in which more than one edge repeats or a selector
 * chooses among the paths.
 *
 * A pattern is a row of parts. Each part is some steps, one for each edge, that repeat a number of
 * times, and then a vertex. A place says where on that row a search is, and at which vertex of the
 * graph. It moves on by following an edge, or by leaving a part where it stands. */
#ifndef GK_QUERY_EXEC_AUTOMATON_H
#define GK_QUERY_EXEC_AUTOMATON_H

#include "query/exec/edge_cursor.h"

/* A breadth-first search insists on no more repetitions of a part than this. */
enum { GK_MOST_COUNTED = 256 };

enum { GK_NEAR_VERTEX, GK_STEP_EDGE, GK_FAR_VERTEX };

typedef struct {
    gk_edge_filter filter;
    size_t slots[3]; /* in which the tests find its vertices and its edge, or GK_NO_SLOT */
    const gk_item *near_tests; /* of its first vertex alone */
    const gk_item *tests;
} gk_path_step;

typedef struct {
    gk_path_step *steps;
    size_t length;
    uint64_t least; /* repetitions */
    uint64_t most;
    const gk_item *tests; /* of a whole repetition, which no one step can make */
    size_t slot;          /* of its edge, or of the list of them */
    bool is_list;
    /* The rest is about the vertex behind it. */
    size_t vertex;
    bool vertex_is_known;  /* Its slot has the vertex that it must be. */
    bool vertex_is_repeat; /* An earlier part ends at the same variable. */
    const gk_item *vertex_tests;
    /* A breadth-first search has a state for each count of repetitions up to `counted`. */
    uint64_t counted;
    uint64_t first_state;
} gk_path_part;

typedef struct {
    gk_path_part *parts;
    size_t count;
    bool reversed; /* It reads the pattern from right to left. */
    uint64_t states;
} gk_automaton;

typedef struct {
    gk_id vertex;
    uint32_t part;  /* the automaton's `count` once the whole pattern is matched */
    uint32_t step;  /* the next of its part */
    uint64_t count; /* the repetitions of that part which have begun */
} gk_path_place;

/* Returns GK_DONE unless all the tests hold for what is in the evaluator's slots. */
gk_status gk_path_tests_hold(gk_executor *worker, const gk_item *tests);

/* Puts an edge that is followed from a vertex into the slots of a step. */
void gk_path_step_load(gk_executor *worker, const gk_path_step *step, gk_id from,
                       const gk_edge *edge);

/* Starts a cursor on the edges that lead on from a place, or returns GK_DONE if none may. */
gk_status gk_place_open(gk_executor *worker, const gk_automaton *automaton,
                        const gk_path_place *place, gk_id wanted, gk_edge_cursor *cursor);

/* Gives the cursor's next edge that passes the step's tests, and where it leads. */
gk_status gk_place_follow(gk_executor *worker, const gk_automaton *automaton,
                          const gk_path_place *place, gk_edge_cursor *cursor, gk_edge *edge,
                          gk_path_place *next);

/* Gives the place at the start of the next part, or returns GK_DONE if this one cannot end here.
 * With `roughly`, the place's count may have stopped at the part's `counted`. */
gk_status gk_place_leave(gk_executor *worker, const gk_automaton *automaton,
                         const gk_path_place *place, bool roughly, gk_path_place *next);

#endif
