/* The aggregating functions, each over the values of one group. */
#ifndef GK_QUERY_AGGREGATE_H
#define GK_QUERY_AGGREGATE_H

#include "expr/eval/call.h"

/* The variants of their gk_function. */
typedef enum {
    GK_COUNT_OF,
    GK_MIN,
    GK_MAX,
    GK_SUM,
    GK_AVG,
    GK_STDEV,
    GK_STDEV_P,
    GK_COLLECT,
    GK_PERCENTILE_CONT,
    GK_PERCENTILE_DISC
} gk_aggregate_kind;

/* In any letter case; NULL if there is none. */
const gk_function *gk_aggregate_find(gk_bytes name);

static inline gk_aggregate_kind gk_aggregate_kind_of(const gk_expr *aggregate) {
    return (gk_aggregate_kind)aggregate->function->with.variant;
}

static inline bool gk_aggregate_is_distinct(const gk_expr *aggregate) {
    return aggregate->value.as.boolean;
}

/* All zeros to start. Only gk_aggregate_size bytes of it need exist. */
typedef struct {
    uint64_t count;
    gk_value value;
    double extra; /* the sum of squared deviations, the percentile, or the room of a string */
} gk_accumulator;

size_t gk_aggregate_size(const gk_expr *aggregate);

/* Takes a value that is not null. Only count() minds that it comes `times` times. What is kept of
 * it goes to `arena`. */
bool gk_aggregate_add(gk_eval *eval, const gk_expr *aggregate, gk_accumulator *so_far,
                      const gk_value *value, uint64_t times, gk_arena *arena);

void gk_aggregate_finish(gk_eval *eval, const gk_expr *aggregate, gk_accumulator *all,
                         gk_value *result);

#endif
