/* Compiles a quantified path pattern, or a pattern with a selector, into automata. Each condition
 * goes to the first step that can test it. */
#ifndef GK_QUERY_PLAN_PATTERN_PLAN_H
#define GK_QUERY_PLAN_PATTERN_PLAN_H

#include "query/exec/pattern_paths.h"
#include "query/plan/query_graph.h"

/* Returns whether an edge of the graph is one edge of the pattern, and any conditions of its
 * repetitions are about that edge alone. The operators for repeating edges can then match it. */
bool gk_is_one_edge(const gk_pattern_edge *edge);

/* Returns whether an edge is like that, and the shortest trails between two vertices are enough for
 * any selector that it has. A search from both ends can then find them. */
bool gk_may_meet(const gk_pattern_edge *edge);

/* Adds those conditions to a filter. */
void gk_add_edge_conditions(gk_prepared *query, const gk_pattern_part *element,
                            gk_edge_filter *filter);

/* Makes the automata for following an edge from one of its ends, before that is marked as placed.
 * It takes over the conditions that the automata test. */
bool gk_compile_pattern(gk_query_graph *match, const gk_pattern_edge *edge, size_t end,
                        gk_pattern_plan *plan);

#endif
