/* Runs the pipeline inside a sort or a grouping on several threads.
 *
 * Each worker runs the whole pipeline, with states of its own. Up to a Split they all make the same
 * rows, and behind it each goes on with the blocks of those that it has taken. Blocks are numbered
 * in the order of the rows, so the operator can merge its workers' results into just what one
 * worker would have made.
 *
 * A grouping at the start of the pipeline is done beforehand, and all workers read its groups.
 *
 * What would depend on the order of work makes them give up: a failure, a sum of floats, or the
 * need to spill. The operator then starts again on one thread. */
#ifndef GK_QUERY_EXEC_PARALLEL_H
#define GK_QUERY_EXEC_PARALLEL_H

#include "query/exec/pipeline.h"

/* Puts a Split into a pipeline that starts a query, if it has work enough to share. */
void gk_add_split(gk_prepared *query, gk_pipeline *pipeline);

typedef struct {
    bool (*clear)(const gk_op *op, gk_executor *worker); /* readies a worker to take in rows */
    bool (*merge)(const gk_op *op, gk_executor *main);   /* takes in the helpers' results */
} gk_sink_methods;

/* Runs the inner pipeline of an operator to its end. That must give no rows. */
bool gk_drain(gk_executor *worker, const gk_op *op, gk_rows *input, const gk_sink_methods *sink);

#endif
