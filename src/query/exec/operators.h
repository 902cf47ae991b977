/* The simple operators, which pass each row on as it comes. Each gk_add function appends one to a
 * pipeline, and leaves any failure in the query. */
#ifndef GK_QUERY_EXEC_OPERATORS_H
#define GK_QUERY_EXEC_OPERATORS_H

#include "query/exec/pipeline.h"

void gk_add_filter(gk_query *query, gk_pipeline *pipeline, const gk_expr *test);
void gk_add_compute(gk_query *query, gk_pipeline *pipeline, size_t slot, const gk_expr *expr);
void gk_add_unwind(gk_query *query, gk_pipeline *pipeline, size_t slot, const gk_expr *list);

/* Drops a row in which the slot is null, and fails if the slot has another type than `type`. */
void gk_add_require(gk_query *query, gk_pipeline *pipeline, const gk_expr *variable, size_t slot,
                    gk_type type);

/* Gives the rows of `inner` or, if there are none, one row with nulls in the clause's slots. */
void gk_add_optional(gk_query *query, gk_pipeline *pipeline, gk_pipeline inner,
                     const gk_clause *clause);

/* Gives the rows of each branch in turn, in the statement's columns. It keeps the array. */
void gk_add_union(gk_query *query, gk_pipeline *pipeline, const gk_statement *statement,
                  gk_pipeline *branches, size_t count);

/* Wraps the pipeline so far, and drops the rows that repeat an earlier one in these items. */
void gk_add_distinct(gk_query *query, gk_pipeline *pipeline, const gk_item *items);

/* Wraps the pipeline so far, and applies the clause's SKIP and LIMIT. */
void gk_add_slice(gk_query *query, gk_pipeline *pipeline, const gk_clause *clause);

/* Evaluates the clause's SKIP and LIMIT. Those that it lacks are 0 and INT64_MAX. */
bool gk_slice_bounds(gk_query *query, const gk_clause *clause, uint64_t *skip, uint64_t *limit);

#endif
