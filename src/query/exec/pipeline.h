/* Operators, and the loop that draws batches of rows through them.
 *
 * An operator is a generator: for each batch that reaches it, it gives any number of batches, whose
 * rows keep the order of those that they stem from. A pipeline goes forward when one gives a batch,
 * and back when one has no more, so it can stop after any batch. An operator that needs to see many
 * rows, such as a sort, has their pipeline inside it and stands first in the next.
 *
 * Operators belong to the plan and never change. What changes is in their states, of which each
 * worker has its own.
 *
 * The loop hands an operator its input in slices. They start short, so that a LIMIT wastes little,
 * and stay short if rows are large. If a slice fails before it has had any effect, it is tried
 * again from a single row. So a failure comes after just the rows that precede it. */
#ifndef GK_QUERY_EXEC_PIPELINE_H
#define GK_QUERY_EXEC_PIPELINE_H

#include "query/exec/rows.h"

typedef struct gk_op gk_op;

typedef struct {
    size_t *items;
    size_t count;
} gk_slots;

/* What the clauses behind a pattern need of its rows. The less they need, the less of the pattern
 * has to be listed. */
typedef enum {
    GK_EACH_ROW,     /* every row */
    GK_COUNTED_ROWS, /* equal rows may come as one, with their number as its weight */
    GK_DISTINCT_ROWS /* equal rows may come as one, and their number does not matter */
} gk_row_demand;

/* The first member of each kind's own state, all of which starts as zeros. */
typedef struct {
    gk_rows rows;     /* the current slice */
    gk_arena vectors; /* This and the next last as long as the slice. */
    gk_arena values;  /* It is the evaluator's arena while the operator runs. */
    gk_arena output;  /* This lasts until the operator is asked again. */
    bool has_effects; /* The slice has changed the state, so it cannot be tried again. */
    /* The rest is the loop's own. */
    bool is_busy; /* with the slice */
    gk_rows *input;
    size_t taken; /* of its rows */
    size_t limit; /* on the rows of a slice */
    uint64_t given;
    int64_t nanoseconds;
} gk_op_state;

/* The flags of a kind of operator. */
enum {
    GK_ONE_BATCH = 1, /* It gives no second batch for a slice. */
    GK_BY_ROW = 2,    /* Its slices have one row. */
    GK_CHEAP = 4,     /* It evaluates nothing, so its slices need not start short. */
    GK_SEARCHES = 8,  /* Its next row may take any time to find. */
    GK_HIDDEN = 16,   /* It is a part of the operator that wraps it. */
};

typedef struct {
    const char *name;
    size_t size;
    size_t state_size;
    unsigned flags;
    /* Gives the next batch, which may be empty, or returns GK_DONE when it has no more for the
     * slice. `first` says that the slice is new. */
    gk_status (*next)(gk_executor *worker, const gk_op *op, gk_op_state *state, bool first,
                      gk_rows **out);
    void (*release)(const gk_op *op, gk_op_state *state); /* may be NULL */
} gk_op_kind;

/* The first member of each kind's own struct. */
struct gk_op {
    const gk_op_kind *kind;
    gk_op *before;
    gk_op *after;
    gk_op *older;       /* in the list of all the query's operators */
    size_t state;       /* its offset among a worker's states */
    gk_pipeline *inner; /* the pipelines that it runs itself */
    size_t inner_count;
    bool wraps;     /* it came from gk_op_wrap */
    bool is_shared; /* it comes before a Split */
    /* An operator that wraps a pipeline may have this. It takes in all its rows on the main worker,
     * and returns whether every worker can then read its results from there. */
    bool (*publish)(gk_executor *main, const gk_op *op, gk_rows *input);
    const char *detail;
    double listed; /* an estimate of the rows that it gives, or 0 */
    double rows;   /* and of those that pass the filters behind it, or below 0 */
};

/* Appends a zeroed operator and returns it, or returns NULL after a failure. */
void *gk_op_add(gk_prepared *query, gk_pipeline *pipeline, const gk_op_kind *kind);

/* Appends an operator that runs `inner` on the rows that reach it. */
void *gk_op_nest(gk_prepared *query, gk_pipeline *pipeline, const gk_op_kind *kind,
                 gk_pipeline inner);

/* Replaces the pipeline with one operator, whose `inner` is all that the pipeline had. */
void *gk_op_wrap(gk_prepared *query, gk_pipeline *pipeline, const gk_op_kind *kind);

void gk_pipeline_join(gk_pipeline *pipeline, gk_pipeline more);

/* Returns the latest estimate of the pipeline's rows, for each that it starts from. */
double gk_pipeline_rows(const gk_pipeline *pipeline);

/* Gives the arguments for a "%.*s" that shows at most 200 bytes. */
#define GK_SHOWN(bytes)                                                                            \
    (int)gk_min((bytes).size, 200), (bytes).size ? (const char *)(bytes).data : ""

/* Adds to the detail of the last operator, if the query is to be explained. */
void gk_op_describe(gk_prepared *query, gk_pipeline *pipeline, const char *format, ...)
    GK_PRINTF(3, 4);

/* Returns whether an operator comes before another in one pipeline. */
static inline bool gk_leads_to(const gk_op *op, const gk_op *later) {
    while (op && op != later)
        op = op->after;
    return op != NULL;
}

static inline void *gk_state_of(const gk_executor *worker, const gk_op *op) {
    return worker->states + op->state;
}

/* Starts a pipeline on `input` and gives its first batch, or gives its next if that is NULL. No
 * batch is empty, and each lasts until the next call. An empty pipeline gives its input. */
gk_status gk_pull(gk_executor *worker, const gk_pipeline *pipeline, gk_rows *input, gk_rows **out);

/* Returns the status of an operator that has made its batch, or has failed to. */
static inline gk_status gk_status_of(const gk_executor *worker, bool succeeded) {
    return succeeded ? GK_OK : worker->failure.status;
}

/* Returns how many rows a batch should have room for. An operator that has given few starts small.
 */
static inline size_t gk_output_room(const gk_op_state *state) {
    return gk_min(64 + 4 * state->given, GK_BATCH_ROWS);
}

/* Returns the states of a pipeline, and of those within it, to what they were before it ran. */
void gk_states_clear(gk_executor *worker, const gk_pipeline *pipeline);

void gk_states_release(gk_executor *worker);

#endif
