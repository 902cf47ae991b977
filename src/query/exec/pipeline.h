/* Operators, and the loop that draws rows through them.
 *
 * An operator is a generator: for each row that reaches it, it gives any number of rows, by setting
 * its own slots. A pipeline goes forward when one gives a row, and back when one has no more, so
 * its whole state is in its operators and it can stop after any row. An operator that needs to see
 * many rows, such as a sort, has their pipeline inside it and stands first in the next.
 *
 * The evaluator's arena is a stack. A value that an operator puts there lasts until an earlier
 * operator is asked for its next row. */
#ifndef GK_QUERY_EXEC_PIPELINE_H
#define GK_QUERY_EXEC_PIPELINE_H

#include "query/context.h"

typedef struct gk_op gk_op;

typedef struct {
    size_t *items;
    size_t count;
} gk_slots;

/* What the clauses behind a pattern need of its rows. The less they need, the more work the
 * pattern's last operator can skip. */
typedef enum {
    GK_EACH_ROW,     /* every row */
    GK_COUNTED_ROWS, /* equal rows may come as one, with their number, or weight, in a slot */
    GK_DISTINCT_ROWS /* equal rows may come as one, and their number does not matter */
} gk_row_demand;

typedef struct {
    const char *name;
    size_t size;
    /* Gives the next row, or returns GK_DONE when it has no more for the current input row. `first`
     * says that a new input row has reached it. */
    gk_status (*next)(gk_query *query, gk_op *op, bool first);
    void (*release)(gk_op *op); /* may be NULL */
} gk_op_kind;

/* The first member of each kind's own struct. */
struct gk_op {
    const gk_op_kind *kind;
    gk_op *before;
    gk_op *after;
    gk_op *older;       /* in the list of all the query's operators */
    gk_pipeline *inner; /* the pipelines that it runs itself */
    size_t inner_count;
    gk_arena mark; /* the state of the evaluator's arena when it gave its last row */
    bool wraps;    /* it came from gk_op_wrap; this and the rest are for EXPLAIN */
    const char *detail;
    double rows; /* an estimate, or below 0 */
};

/* Appends a zeroed operator and returns it, or returns NULL after a failure. */
void *gk_op_add(gk_query *query, gk_pipeline *pipeline, const gk_op_kind *kind);

/* Appends an operator that runs `inner` for each row that reaches it. */
void *gk_op_nest(gk_query *query, gk_pipeline *pipeline, const gk_op_kind *kind, gk_pipeline inner);

/* Replaces the pipeline with one operator, whose `inner` is all that the pipeline had. */
void *gk_op_wrap(gk_query *query, gk_pipeline *pipeline, const gk_op_kind *kind);

void gk_pipeline_join(gk_pipeline *pipeline, gk_pipeline more);

/* Takes away all but the first operator, and returns them. */
gk_pipeline gk_pipeline_cut(gk_pipeline *pipeline);

/* Gives the arguments for a "%.*s" that shows at most 200 bytes. */
#define GK_SHOWN(bytes)                                                                            \
    (int)gk_min((bytes).size, 200), (bytes).size ? (const char *)(bytes).data : ""

/* Adds to the detail of the last operator, if the query is to be explained. */
void gk_op_describe(gk_query *query, gk_pipeline *pipeline, const char *format, ...)
    GK_PRINTF(3, 4);

/* Pulls the next row, or with `first` the first one. An empty pipeline gives one row. */
gk_status gk_pull(gk_query *query, const gk_pipeline *pipeline, bool first);

/* Returns how many rows the current one stands for. `weight_slot` may be GK_NO_SLOT. */
static inline uint64_t gk_weight(const gk_query *query, size_t weight_slot) {
    if (weight_slot == GK_NO_SLOT || query->eval.slots[weight_slot].type != GK_INT) return 1;
    return (uint64_t)query->eval.slots[weight_slot].as.integer;
}

void gk_operators_release(gk_query *query);

#endif
