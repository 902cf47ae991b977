/* The operators that know nothing of the graph. Each of these functions adds one to a pipeline; a
 * failure stays in the query. */
#ifndef GK_QUERY_EXEC_OPERATORS_H
#define GK_QUERY_EXEC_OPERATORS_H

#include "query/exec/pipeline.h"

typedef struct {
    size_t *items;
    size_t count;
} gk_slots;

void gk_add_filter(gk_query *query, gk_pipeline *pipeline, const gk_expr *test);
void gk_add_compute(gk_query *query, gk_pipeline *pipeline, size_t slot, const gk_expr *expr);
void gk_add_unwind(gk_query *query, gk_pipeline *pipeline, size_t slot, const gk_expr *list);

/* Drops a row in which the variable is null, and fails if it has another type. */
void gk_add_require(gk_query *query, gk_pipeline *pipeline, const gk_expr *variable, size_t slot,
                    gk_type type);

/* The rows of `inner`; or if there are none, one with nulls in the clause's slots. */
void gk_add_optional(gk_query *query, gk_pipeline *pipeline, gk_pipeline inner,
                     const gk_clause *clause);

/* The rows of each branch in turn, in the statement's columns. It keeps the array. */
void gk_add_union(gk_query *query, gk_pipeline *pipeline, const gk_statement *statement,
                  gk_pipeline *branches, size_t count);

/* From here on, they take in the pipeline so far. Slots before `first_slot` are from outside it,
 * and are left alone. */

void gk_add_distinct(gk_query *query, gk_pipeline *pipeline, const gk_item *items);

/* SKIP and LIMIT. */
void gk_add_slice(gk_query *query, gk_pipeline *pipeline, const gk_clause *clause);
bool gk_slice_bounds(gk_query *query, const gk_clause *clause, uint64_t *skip, uint64_t *limit);

/* ORDER BY, with SKIP and LIMIT. Of each row it holds only the `carried` slots. */
void gk_add_sort(gk_query *query, gk_pipeline *pipeline, const gk_clause *clause, gk_slots carried);

/* Sets the slots of the clause's keys and aggregates, for each group. */
void gk_add_group(gk_query *query, gk_pipeline *pipeline, const gk_clause *clause,
                  size_t first_slot, size_t weight_slot);

/* The same where the first operator gives each group's keys, and only once: it stays outside, and
 * the rest runs for each of its rows. This holds one group at a time, and sets no keys. */
void gk_add_group_each(gk_query *query, gk_pipeline *pipeline, const gk_clause *clause,
                       size_t weight_slot);

#endif
