#include "query/exec/parallel.h"

#include <pthread.h>

#include "base/parallel.h"
#include "base/system.h"
#include "query/exec/lifetime.h"

enum {
    LEAST_COST = 500000, /* in nanoseconds; starting a thread takes a tenth of that */
    FEWEST_ROWS = 4,
    ENOUGH_ROWS = 128,
    COST_BEHIND_SEARCH = 1000, /* for each of its rows; with less, the search is most of the work */
    USUAL_BLOCKS = 256,
    MEMORY_FOR_WORKER = 8 * 1024 * 1024,
    MOST_WORKERS = 64
};

typedef struct {
    gk_op op;
    uint64_t block_size;
} split_op;

typedef struct {
    gk_op_state base;
    uint64_t seen; /* the rows before the current slice */
    uint64_t at;   /* what is left of the worker's block */
    uint64_t end;
} split_state;

/* Blocks grow slowly, in case there are far more rows than were expected. */
static uint64_t start_of_block(const split_op *op, uint64_t block) {
    return op->block_size * (block + block * block / 1024);
}

static gk_status split(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                       gk_rows **out) {
    split_state *state = (split_state *)base;
    uint64_t end = state->seen + base->rows.count;
    if (worker->query->splitter != op) return *out = &base->rows, first ? GK_OK : GK_DONE;
    if (state->at == state->end) {
        worker->block = atomic_fetch_add(&worker->query->blocks, 1);
        state->at = start_of_block((const split_op *)op, worker->block);
        state->end = start_of_block((const split_op *)op, (uint64_t)worker->block + 1);
    }
    if (state->at >= end) return state->seen = end, GK_DONE;
    if (!(*out = gk_executor_take(worker, &base->output, 1, sizeof **out))) return GK_NO_MEMORY;
    **out = gk_rows_slice(&base->rows, &base->output, state->at - state->seen,
                          gk_min(state->end, end) - state->at);
    state->at += (*out)->count;
    return GK_OK;
}

static const gk_op_kind split_kind = {
    "Split", sizeof(split_op), sizeof(split_state), GK_CHEAP, split, NULL};

void gk_add_split(gk_prepared *query, gk_pipeline *pipeline) {
    gk_op *place = NULL;
    if (pipeline->cost < LEAST_COST || query->random_calls) return;
    /* What comes before the Split is done by every worker, so it must be little. */
    for (gk_op *op = pipeline->first;
         op && (!(op->kind->flags & GK_BY_ROW) || (op->publish && !op->before)); op = op->after) {
        if (op->listed > (place ? 2 * place->listed : FEWEST_ROWS)) place = op;
        if (place && (place->listed >= ENOUGH_ROWS || (op->after && op->after->inner))) break;
    }
    if (place && place->kind->flags & GK_SEARCHES &&
        place->listed * COST_BEHIND_SEARCH > pipeline->cost)
        return;
    gk_pipeline alone = {0};
    split_op *op = place ? gk_op_add(query, &alone, &split_kind) : NULL;
    if (!op) return;
    op->block_size = (uint64_t)(place->listed < 1e9 ? place->listed : 1e9) / USUAL_BLOCKS;
    op->block_size = (uint64_t)1 << gk_min(gk_bit_width(op->block_size), 14);
    for (gk_op *before = place; before; before = before->before)
        before->is_shared = true;
    op->op.before = place;
    op->op.after = place->after;
    *(place->after ? &place->after->before : &pipeline->last) = &op->op;
    place->after = &op->op;
}

static const gk_op *split_of(const gk_pipeline *pipeline) {
    const gk_op *op = pipeline->first;
    while (op && op->kind != &split_kind)
        op = op->after;
    return op;
}

static gk_status run_to_end(gk_executor *worker, const gk_pipeline *pipeline, gk_rows *input) {
    gk_rows *none;
    gk_status status = gk_pull(worker, pipeline, input, &none);
    return status == GK_DONE ? GK_OK : status;
}

typedef struct {
    gk_query *query;
    const gk_pipeline *pipeline;
    pthread_mutex_t lock;
    pthread_cond_t has_ended;
    unsigned running; /* helpers */
    bool has_run[MOST_WORKERS];
} team;

static void count_running(team *own, int change) {
    pthread_mutex_lock(&own->lock);
    own->running += (unsigned)change;
    pthread_cond_signal(&own->has_ended);
    pthread_mutex_unlock(&own->lock);
}

/* The main worker goes on checking the limits for as long as any helper works. */
static void watch_helpers(team *own) {
    gk_executor *main = &own->query->main;
    pthread_mutex_lock(&own->lock);
    while (own->running && !main->failure.status) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += 4000000;
        if (until.tv_nsec >= 1000000000) until.tv_sec++, until.tv_nsec -= 1000000000;
        pthread_cond_timedwait(&own->has_ended, &own->lock, &until);
        main->eval.hooks->poll(&main->eval);
    }
    pthread_mutex_unlock(&own->lock);
}

static gk_status work(void *context, const gk_task *task) {
    team *own = context;
    gk_executor *worker = gk_executor_at(own->query, task->worker);
    gk_arena arena = {.budget = worker->budget};
    gk_rows root = gk_rows_root(worker, &arena, 1);
    if (own->has_run[task->worker]) return GK_OK;
    own->has_run[task->worker] = true;
    if (task->worker) count_running(own, 1);
    if (!run_to_end(worker, own->pipeline, &root) && !task->worker) watch_helpers(own);
    if (worker->failure.status) atomic_store(&own->query->is_stopping, true);
    if (task->worker) count_running(own, -1);
    gk_arena_release(&arena);
    return GK_OK;
}

/* Returns whether all workers have succeeded. */
static bool run_team(gk_query *query, const gk_pipeline *pipeline, unsigned workers) {
    team own = {query, pipeline, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .running = 0};
    gk_error ignored; /* No task fails. */
    query->splitter = split_of(pipeline);
    query->blocks = 0;
    bool has_run = !gk_parallel_for(workers, workers, work, &own, &ignored);
    pthread_cond_destroy(&own.has_ended);
    pthread_mutex_destroy(&own.lock);
    return !atomic_exchange(&query->is_stopping, false) && has_run;
}

static unsigned most_workers(const gk_query *query) {
    if (query->helpers) return (unsigned)gk_executor_count(query);
    size_t wanted = query->options.threads ? query->options.threads : gk_system_processors();
    return (unsigned)gk_clamp(query->options.memory / MEMORY_FOR_WORKER, 1,
                              gk_min(wanted, MOST_WORKERS));
}

/* A server's queries share their helpers, so that heavy ones do not crowd out the short. */
static int borrow_helpers(const gk_query *query, int wanted) {
    int spare = query->spare_threads ? atomic_fetch_sub(query->spare_threads, wanted) : wanted;
    int granted = spare < 0 ? 0 : spare < wanted ? spare : wanted;
    if (query->spare_threads) atomic_fetch_add(query->spare_threads, wanted - granted);
    return granted;
}

/* Returns false if the work has yet to be done, or if the query must stop. */
static bool drain_together(gk_query *query, const gk_op *op, const gk_op *splitter,
                           const gk_sink_methods *sink) {
    gk_executor *main = &query->main;
    unsigned most = most_workers(query);
    int helpers = borrow_helpers(query, (int)most - 1);
    bool has_team = helpers && gk_run_add_helpers(query, most - 1);
    for (size_t i = 0; has_team && i < gk_executor_count(query); i++) {
        split_state *state = gk_state_of(gk_executor_at(query, i), splitter);
        state->seen = state->at = state->end = 0;
        has_team = sink->clear(op, gk_executor_at(query, i)) || gk_eval_fail_memory(&main->eval);
    }
    bool is_done =
        has_team && run_team(query, op->inner, (unsigned)helpers + 1) && sink->merge(op, main);
    if (query->spare_threads) atomic_fetch_add(query->spare_threads, helpers);
    query->splitter = NULL;
    main->block = 0;
    if (is_done || !has_team || main->failure.status == GK_TIMED_OUT ||
        main->failure.status == GK_CANCELLED)
        return is_done;
    for (size_t i = 0; i < gk_executor_count(query); i++) {
        gk_eval_recover(&gk_executor_at(query, i)->eval);
        gk_states_clear(gk_executor_at(query, i), op->inner);
    }
    return false;
}

bool gk_drain(gk_executor *worker, const gk_op *op, gk_rows *input, const gk_sink_methods *sink) {
    gk_query *query = worker->query;
    const gk_op *splitter = query->splitter ? NULL : split_of(op->inner);
    const gk_op *first = op->inner->first;
    if (splitter && first->publish && !first->publish(worker, first, input)) splitter = NULL;
    if (splitter && drain_together(query, op, splitter, sink)) return true;
    return !worker->failure.status && sink->clear(op, worker) &&
           !run_to_end(worker, op->inner, input);
}
