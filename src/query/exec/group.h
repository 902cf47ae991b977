/* Grouping, by aggregates or by DISTINCT. Groups come in the order of their first rows, however
 * many threads have made them, and whether or not they fit in memory. */
#ifndef GK_QUERY_EXEC_GROUP_H
#define GK_QUERY_EXEC_GROUP_H

#include "query/exec/pipeline.h"

/* Returns whether several threads can group the rows for a clause. */
bool gk_can_group_in_parallel(const gk_clause *clause);

/* Wraps the pipeline so far, and gives a row for each group. It sets the slots of the clause's keys
 * and aggregates. Without keys there is one group, even of no rows. */
void gk_add_group(gk_prepared *query, gk_pipeline *pipeline, const gk_clause *clause);

/* Wraps the pipeline so far, and drops the rows that repeat an earlier one in the slots of these
 * items. With `streams` it gives a row as soon as it is met, while they fit in memory. */
void gk_add_distinct(gk_prepared *query, gk_pipeline *pipeline, const gk_item *items, bool streams);

#endif
