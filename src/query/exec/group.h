/* The operator for aggregates, which groups rows in a hash table. A group's accumulators lie behind
 * its keys. It holds every group in memory, and every value that an aggregate collects or must tell
 * apart. */
#ifndef GK_QUERY_EXEC_GROUP_H
#define GK_QUERY_EXEC_GROUP_H

#include "query/exec/pipeline.h"

/* Wraps the pipeline so far, and sets the slots of the clause's keys and aggregates for each group.
 * Slots before `first_slot` are from outside the statement, and are left alone. */
void gk_add_group(gk_query *query, gk_pipeline *pipeline, const gk_clause *clause,
                  size_t first_slot, size_t weight_slot);

/* Groups where each row of the pipeline's first operator makes exactly one group. That operator
 * stays outside, and the rest runs for each of its rows. This holds one group at a time, and sets
 * no keys. */
void gk_add_group_each(gk_query *query, gk_pipeline *pipeline, const gk_clause *clause,
                       size_t weight_slot);

#endif
