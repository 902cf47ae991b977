/* The state of one run of a query, and the executor of each thread that works on it.
 *
 * The caller's thread is the main worker. Helpers join it only while a sort or a grouping takes in
 * its rows, as parallel.h describes. A quarter of a query's memory is set aside for the caches of
 * columns, and all else that it allocates counts against `budget`. A worker keeps its first
 * failure. Functions that return bool or a pointer return false or NULL after one. */
#ifndef GK_QUERY_EXEC_EXECUTOR_H
#define GK_QUERY_EXEC_EXECUTOR_H

#include "query/exec/values.h"
#include "query/prepared.h"

typedef struct {
    gk_eval eval; /* first, so that gk_executor_of can cast it back */
    gk_graph graph;
    gk_query *query;
    gk_budget *budget;
    uint8_t *states;                 /* of the operators */
    gk_identity *identities;         /* by slot: that of the value in `eval.slots` */
    struct gk_in_set *in_sets;       /* by number */
    struct gk_held_property *held;   /* by number */
    struct gk_known_result *results; /* of recent calls, by their arguments; NULL at first */
    uint64_t calls;                  /* that could have had a place there */
    gk_arena tiles;                  /* for those that it has decoded, which all workers read */
    gk_buf decoded;                  /* a tile's neighbours, until it is known how many there are */
    uint64_t origins;                /* the vectors that it has numbered */
    uint32_t block;                  /* of the rows that it has taken from a split pipeline */
    int64_t timed;                   /* the nanoseconds that PROFILE has given to its operators */
    gk_error failure;
} gk_executor;

struct gk_query {
    gk_executor main;
    gk_prepared *prepared;
    gk_query_options options;
    gk_value *parameters; /* by number */
    gk_budget budget;
    gk_budget tile_budget; /* a part of that */
    gk_arena arena;        /* for what lasts as long as the run; only for the main worker */
    gk_stopwatch stopwatch;
    struct gk_tiles *caches; /* by number */
    gk_executor *helpers;
    size_t helper_count;
    atomic_int *spare_threads;    /* those of its server, or NULL */
    const struct gk_op *splitter; /* the Split behind which helpers are at work, or NULL */
    atomic_bool is_stopping;      /* One of those workers has failed. */
    atomic_uint blocks;           /* that they have taken */
    struct gk_spill_space *spill_space;
    bool has_filled_disk;
    /* The rest is for handing out rows. */
    struct gk_rows *root; /* one row without columns, from which the plan starts */
    gk_arena base;        /* the main evaluator's arena, before the caller has used it for a row */
    const gk_values **columns;
    size_t width;
    size_t count; /* the rows of the current batch; 0 before the first */
    size_t given;
    gk_value *row;
    gk_status outcome; /* GK_OK until the query has ended */
};

static inline gk_executor *gk_executor_of(gk_eval *eval) {
    return (gk_executor *)eval;
}

static inline size_t gk_executor_count(const gk_query *query) {
    return 1 + query->helper_count;
}

static inline gk_executor *gk_executor_at(gk_query *query, size_t number) {
    return number ? &query->helpers[number - 1] : &query->main;
}

static inline gk_status gk_executor_fail_memory(gk_executor *worker) {
    gk_eval_fail_memory(&worker->eval);
    return GK_NO_MEMORY;
}

/* Records that the failure which has just been set arose in `expr`, unless a node within it has
 * been recorded already. Returns the failure's status. */
static inline gk_status gk_executor_fail_in(gk_executor *worker, const gk_expr *expr) {
    if (!worker->eval.failed_expr) worker->eval.failed_expr = expr;
    return worker->failure.status;
}

/* Returns an array in an arena, which is not initialized. */
static inline void *gk_executor_take(gk_executor *worker, gk_arena *arena, size_t count,
                                     size_t size) {
    void *block = gk_arena_take(arena, count, size);
    if (!block) gk_executor_fail_memory(worker);
    return block;
}

/* Returns a zeroed array that lasts as long as the run. Only the main worker may call it. */
static inline void *gk_run_alloc(gk_query *query, size_t count, size_t size) {
    void *block = gk_executor_take(&query->main, &query->arena, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

/* Returns about how many bytes an operator should take for one batch. */
static inline size_t gk_batch_bytes(const gk_executor *worker) {
    return gk_clamp(worker->budget->limit / 256, 32 * GK_KIB, 512 * GK_KIB);
}

#endif
