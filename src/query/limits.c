#include "query/limits.h"

#include <time.h>

/* Reads the coarse clock, which moves only every few milliseconds but is far quicker to read than
 * the fine one. */
static int64_t coarse_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

void gk_stopwatch_resume(gk_stopwatch *watch) {
    watch->read = coarse_time();
}

void gk_stopwatch_pause(gk_stopwatch *watch) {
    int64_t now = coarse_time();
    watch->worked += now - watch->read;
    watch->read = now;
}

bool gk_stopwatch_check(gk_stopwatch *watch, const gk_query_options *options, gk_error *error) {
    gk_stopwatch_pause(watch);
    if (watch->worked == watch->checked) return true;
    watch->checked = watch->worked;
    if (options->seconds > 0 && (double)watch->worked > options->seconds * 1e9)
        return !gk_fail(
            error, GK_TIMED_OUT,
            "the query needs more than its limit of %g s; narrow it, or raise the timeout",
            options->seconds);
    return !options->keep_going || options->keep_going(options->context) ||
           !gk_fail(error, GK_CANCELLED, "the query was cancelled");
}

gk_query_options gk_query_options_of(const gk_query_options *given) {
    gk_query_options options = given ? *given : (gk_query_options){0};
    if (!options.memory) options.memory = 1024 * GK_MIB;
    return options;
}

void gk_query_budget_init(gk_budget *budget, const gk_query_options *options, gk_budget *pool) {
    budget->parent = pool;
    budget->limit = options->memory - options->memory / 4;
}

void gk_name_memory_limit(const gk_budget *budget, const gk_query_options *options,
                          gk_error *error) {
    if (budget->exceeded)
        gk_error_set(
            error, GK_NO_MEMORY,
            "the query needs more than its limit of %zu MiB; narrow it, or raise options.memory",
            options->memory / GK_MIB);
    else if (budget->parent)
        gk_error_set(error, GK_BUSY, GK_POOL_IS_EMPTY);
    else
        gk_error_set_memory(error, NULL);
}
