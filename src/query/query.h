/* Runs a Cypher query: the functions of graphkiln/query.h, and what the server, checks and the
 * writers of results need besides.
 *
 *   text --parse/script.h--> tree (ast.h) --bind/binder.h--> tree whose variables have slots
 *        --plan/planner.h--> operators --exec/pipeline.h--> rows
 *
 * Opening a query does all but the last step, and each gk_query_next pulls one row. context.h has
 * the state and the bound on memory. */
#ifndef GK_QUERY_QUERY_H
#define GK_QUERY_QUERY_H

#include "query/context.h"

/* The message with GK_BUSY when the memory that all queries share has run out. */
#define GK_POOL_IS_EMPTY                                                                           \
    "the memory for all queries is used up; try again, or raise options.total_memory"

/* Does what gk_query_open does, and also charges all of the query's memory to `pool`. */
gk_status gk_query_open_in(gk_budget *pool, gk_reader *reader, gk_bytes text,
                           const gk_query_options *options, gk_query **query, gk_error *error);

/* Checks a query's syntax, which needs no store. It also tells whether the query's form alone shows
 * that it returns a row from any store. */
gk_status gk_query_parse_only(gk_bytes text, const gk_query_options *options, bool *never_empty,
                              gk_error *error);

/* Ends an open query after its caller has met a failure through `query->eval` or `query->graph`,
 * and copies that failure to `error`. */
gk_status gk_query_abort(gk_query *query, gk_error *error);

#endif
