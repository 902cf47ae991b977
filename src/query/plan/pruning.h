/* Uses the conditions on a whole path to end a walk along a repeating edge early. */
#ifndef GK_QUERY_PLAN_PRUNING_H
#define GK_QUERY_PLAN_PRUNING_H

#include "query/exec/hop.h"
#include "query/plan/query_graph.h"

/* Lowers the hop's greatest length and gives its filter predicates, and drops the conditions that
 * those replace. */
void gk_prune(gk_query_graph *match, const gk_pattern_edge *edge, gk_hop *hop);

/* Moves each all() or none() over a group variable into its quantified path pattern, unless it uses
 * other variables of the MATCH. */
void gk_prune_groups(gk_query_graph *match);

#endif
