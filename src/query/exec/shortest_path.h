/* The operator for shortest paths.
 *
 * Breadth-first searches grow from both ends until they meet, which gives the length. The search
 * from the far end then goes on to the near end, and its distances tell a depth-first walk from
 * where the goal can still be reached in that many steps.
 *
 * Each step of the two searches is taken by the one that has fewer edges to follow, and later steps
 * search a hub for the few vertices that they need.
 *
 * If no trail of that length passes the tests, the far search is run to its end, and each greater
 * length is tried in turn. */
#ifndef GK_QUERY_EXEC_SHORTEST_PATH_H
#define GK_QUERY_EXEC_SHORTEST_PATH_H

#include "query/exec/hop.h"

/* Adds an operator that gives the shortest of those trails between two known vertices for which
 * `tests` gives a row. */
void gk_add_shortest(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop,
                     gk_path_choice choice, gk_pipeline tests);

#endif
