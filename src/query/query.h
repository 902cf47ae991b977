/* Runs a Cypher query: the functions of graphkiln/query.h, and what the server, checks and the
 * writers of results need besides.
 *
 *   text --parse/script.h--> tree (ast.h) --bind/binder.h--> tree whose variables have slots
 *        --plan/planner.h--> operators (prepared.h) --exec/pipeline.h--> batches of rows
 *
 * Preparing a query does all but the last step, and gk_query_next pulls a batch whenever it has
 * given the last row of one. exec/executor.h has the state of a run. */
#ifndef GK_QUERY_QUERY_H
#define GK_QUERY_QUERY_H

#include "query/exec/executor.h"
#include "query/plan_cache.h"

/* What the queries of one server have in common. */
typedef struct {
    gk_budget *pool; /* All their memory is charged to it too. */
    gk_plan_cache *plans;
    atomic_int *spare_threads; /* the helpers that they may have at one time, between them */
    /* EXPLAIN and PROFILE have the query's own columns, and only PROFILE has rows. The caller gets
     * the plan from gk_plan_steps. */
    bool keeps_columns;
} gk_query_host;

/* Does what gk_query_open does. */
gk_status gk_query_open_in(const gk_query_host *host, gk_reader *reader, gk_bytes text,
                           const gk_query_options *options, gk_query **query, gk_error *error);

/* Ends an open query after its caller has met a failure through the evaluator or the graph of
 * `query->main`, and copies that failure to `error`. */
gk_status gk_query_abort(gk_query *query, gk_error *error);

#endif
