/* Adds batches of values to the accumulators of one aggregate, which lie in an array by group. */
#ifndef GK_QUERY_EXEC_ACCUMULATE_H
#define GK_QUERY_EXEC_ACCUMULATE_H

#include "query/aggregate.h"
#include "query/exec/executor.h"

typedef struct {
    size_t count;
    const uint32_t *groups; /* GK_NO_ROW for a row that is to be passed over */
    const gk_values *values;
    const gk_values *weights; /* or NULL */
} gk_aggregate_input;

static inline void *gk_accumulator_at(const gk_expr *aggregate, const gk_buf *all, size_t group) {
    return all->data + group * gk_aggregate_size(aggregate);
}

/* Whatever is kept of the values is copied to `arena`. In a split pipeline, it fails with GK_BUSY
 * on a sum that is not of small ints, since that would depend on the order of the rows. */
bool gk_accumulate(gk_executor *worker, const gk_expr *aggregate, const gk_aggregate_input *input,
                   const gk_buf *accumulators, gk_arena *arena);

/* Fails with GK_BUSY, so that a split pipeline is run again on one thread. */
bool gk_fail_row_order(gk_executor *worker);

/* Returns whether accumulators of this aggregate can be merged. */
bool gk_can_merge(const gk_expr *aggregate);

/* Adds what another worker has accumulated. It fails with GK_BUSY if the order matters. */
bool gk_accumulator_merge(gk_executor *worker, const gk_expr *aggregate, gk_accumulator *so_far,
                          const gk_accumulator *other, gk_arena *arena);

#endif
