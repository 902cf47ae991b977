/* Estimates how many vertices pass each constraint on a property, from a sample of the store. The
 * sample is the same every time, and so the plan is. */
#ifndef GK_QUERY_PLAN_SAMPLE_H
#define GK_QUERY_PLAN_SAMPLE_H

#include "query/plan/query_graph.h"

/* Sets the constraints' selectivities, unless the pattern has no choice to make by them. */
void gk_sample_constraints(gk_query_graph *match);

#endif
