/* The operators that count the matches of a part of a pattern, where nothing needs them listed.
 *
 * A row that has any goes on, with its weight multiplied by their number if the demand is
 * GK_COUNTED_ROWS. */
#ifndef GK_QUERY_EXEC_COUNT_H
#define GK_QUERY_EXEC_COUNT_H

#include "query/exec/hop.h"

/* Counts a hop's edges. Its end must be known, or else of no use. If the demand is GK_EACH_ROW, it
 * gives the row once for each. */
void gk_add_count_edges(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop,
                        gk_row_demand demand);

/* Counts the rows that `branch` makes of the hop's start. That pipeline begins by following the
 * hop, without its rivals, and reads no other slot from outside. With `remembers`, each vertex's
 * count is kept in an array by id, so that a tree is counted in time that grows with its edges and
 * not with its matches. */
void gk_add_count_branch(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop,
                         gk_row_demand demand, gk_pipeline branch, bool remembers);

#endif
