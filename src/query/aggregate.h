/* The aggregating functions, each over the values of one group. */
#ifndef GK_QUERY_AGGREGATE_H
#define GK_QUERY_AGGREGATE_H

#include "expr/eval/call.h"

/* Each is the variant of its gk_function. */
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

/* Returns their table, which ends with a row whose name is NULL. */
const gk_function *gk_aggregate_functions(void);

/* Finds an aggregating function in any letter case, or returns NULL. */
const gk_function *gk_aggregate_find(gk_bytes name);

static inline gk_aggregate_kind gk_aggregate_kind_of(const gk_expr *aggregate) {
    return (gk_aggregate_kind)aggregate->function->with.variant;
}

static inline bool gk_aggregate_is_distinct(const gk_expr *aggregate) {
    return aggregate->value.as.boolean;
}

/* The state of one aggregate in one group. It starts as all zeros, and only its first
 * gk_aggregate_size bytes need exist. */
typedef struct {
    uint64_t count;
    gk_value value;
    double extra; /* the sum of squared deviations, the percentile, or a string's capacity */
    bool has_percentile;
} gk_accumulator;

static inline size_t gk_aggregate_size(const gk_expr *aggregate) {
    return gk_aggregate_kind_of(aggregate) == GK_COUNT_OF ? sizeof(uint64_t)
                                                          : sizeof(gk_accumulator);
}

/* Takes the second argument of a percentile, unless the group has had one. */
bool gk_aggregate_take_percentile(gk_eval *eval, gk_accumulator *so_far, const gk_value *given);

/* Adds a value that is not null, to any aggregate but a count. `times` is the number of rows that
 * it stands for, and must be 1 for the kinds after GK_AVG. Whatever is kept of the value is copied
 * to `arena`. */
bool gk_aggregate_add(gk_eval *eval, const gk_expr *aggregate, gk_accumulator *so_far,
                      const gk_value *value, uint64_t times, gk_arena *arena);

void gk_aggregate_finish(gk_eval *eval, const gk_expr *aggregate, gk_accumulator *all,
                         gk_value *result);

#endif
