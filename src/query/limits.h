/* The limits on a query's time and memory, which hold while it is prepared and while it runs. */
#ifndef GK_QUERY_LIMITS_H
#define GK_QUERY_LIMITS_H

#include "base/memory.h"
#include "graphkiln/query.h"

/* The message with GK_BUSY when the memory that all queries share has run out. */
#define GK_POOL_IS_EMPTY                                                                           \
    "the memory for all queries is used up; try again, or raise options.total_memory"

/* Measures the time that a query works, in nanoseconds, without that in which it waits for its
 * caller. */
typedef struct {
    int64_t read; /* when the clock was last read */
    int64_t worked;
    int64_t checked; /* the value of `worked` when the limits were last checked */
} gk_stopwatch;

void gk_stopwatch_resume(gk_stopwatch *watch);
void gk_stopwatch_pause(gk_stopwatch *watch);

/* Fails if the query has run out of time, or its caller has cancelled it. */
bool gk_stopwatch_check(gk_stopwatch *watch, const gk_query_options *options, gk_error *error);

/* Returns the options with their defaults filled in. `given` may be NULL. */
gk_query_options gk_query_options_of(const gk_query_options *given);

/* Starts a query's budget, which leaves a quarter of its memory to the caches of columns. */
void gk_query_budget_init(gk_budget *budget, const gk_query_options *options, gk_budget *pool);

/* Rewords a failure with GK_NO_MEMORY, to name the limit that it met. */
void gk_name_memory_limit(const gk_budget *budget, const gk_query_options *options,
                          gk_error *error);

#endif
