/* The operators that follow a repeating edge of a pattern. A trail is a path that takes no edge
 * twice. */
#ifndef GK_QUERY_EXEC_REPEAT_H
#define GK_QUERY_EXEC_REPEAT_H

#include "query/exec/hop.h"

/* Adds an operator that gives a row for every trail, depth first. */
void gk_add_trails(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop);

/* Adds an operator that gives each vertex at which some trail ends, once, breadth first. It holds
 * every vertex that it has reached. `min_hops` must be at most 1, and the end must not be known.
 * The origin comes first if a trail may be empty, and otherwise last, if a cycle leads back to
 * it. */
void gk_add_reach(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop);

#endif
