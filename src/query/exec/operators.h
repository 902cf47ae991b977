/* The simple operators, which pass each batch on as it comes. Each gk_add function appends one to a
 * pipeline, and leaves any failure in the query. */
#ifndef GK_QUERY_EXEC_OPERATORS_H
#define GK_QUERY_EXEC_OPERATORS_H

#include "query/exec/pipeline.h"

void gk_add_filter(gk_prepared *query, gk_pipeline *pipeline, const gk_expr *test);
bool gk_is_filter(const gk_op *op);

void gk_add_compute(gk_prepared *query, gk_pipeline *pipeline, size_t slot, const gk_expr *expr);
void gk_add_unwind(gk_prepared *query, gk_pipeline *pipeline, size_t slot, const gk_expr *list);

/* Drops a row in which the slot is null, and fails if the slot has another type than `type`. */
void gk_add_require(gk_prepared *query, gk_pipeline *pipeline, const gk_expr *variable, size_t slot,
                    gk_type type);

/* Gives the rows that `inner` makes of each row or, if there are none, one with nulls. Of the slots
 * that `inner` sets, only the `kept` are passed on. */
void gk_add_optional(gk_prepared *query, gk_pipeline *pipeline, gk_pipeline inner, gk_slots kept);

/* Gives the rows of each branch in turn, in the statement's columns. It keeps the array. */
void gk_add_union(gk_prepared *query, gk_pipeline *pipeline, const gk_statement *statement,
                  gk_pipeline *branches, size_t count);

/* Wraps the pipeline so far, and applies the clause's SKIP and LIMIT. */
void gk_add_slice(gk_prepared *query, gk_pipeline *pipeline, const gk_clause *clause);

/* Evaluates the clause's SKIP and LIMIT. Those that it lacks are 0 and INT64_MAX. */
bool gk_slice_bounds(gk_executor *worker, const gk_clause *clause, uint64_t *skip, uint64_t *limit);

#endif
