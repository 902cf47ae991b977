/* Uses the conditions on a whole path to end a walk along a repeating edge early. */
#ifndef GK_QUERY_PLAN_PRUNING_H
#define GK_QUERY_PLAN_PRUNING_H

#include "query/exec/hop.h"
#include "query/plan/query_graph.h"

/* Lowers the hop's greatest length and gives its filter predicates, and drops the conditions that
 * those replace. */
void gk_prune(gk_query_graph *match, const gk_pattern_edge *edge, gk_hop *hop);

#endif
