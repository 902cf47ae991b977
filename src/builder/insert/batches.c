/* Implements the calls of graphkiln/builder.h that add Arrow batches and streams.
 *
 *   stream --the calling thread--> a ring of batches --pieces--> any thread: convert.h
 *
 * Batches are cut into pieces, which threads take in order. Only the calling thread uses the stream
 * and releases its batches, since a producer may be tied to its thread. It reads ahead just far
 * enough to keep the others busy, and at most two batches for each thread. A lone batch goes the
 * same way, twice: to be checked, and to be fed.
 *
 * After a failure no further piece is taken, and those under way are finished. So the failure that
 * is reported is the first in the order of rows, on any number of threads. */
#include <inttypes.h>

#include "base/parallel.h"
#include "batch/arrow_array.h"
#include "builder/insert/convert.h"
#include "builder/internal.h"

enum { SLICES_IN_PIECE = 16 };

_Static_assert((int)GK_MAX_PARTS == (int)GK_MAX_FILES, "a part takes the place of a file");

typedef struct {
    struct ArrowArray array; /* of a stream's batch */
    gk_row_range left;       /* the rows that no thread has taken */
    size_t busy;             /* pieces under way */
} queued_batch;

typedef struct {
    gk_inserter *inserter;
    const gk_column_roles *roles;
    gk_column_plan plan;
    gk_row_work work;
    struct ArrowArrayStream *stream; /* or NULL */
    unsigned threads;
    queued_batch *ring;
    size_t ring_size;
    pthread_mutex_t lock; /* guards the ring and what follows */
    pthread_cond_t changed;
    size_t queued; /* These three count batches, and each is at least the next. */
    size_t taken;
    size_t released;
    uint64_t queued_rows;
    uint64_t taken_rows;
    bool ended;
    uint64_t failed_row; /* the number of the first row of what has failed, or 0 */
    gk_error *error;
} batch_job;

static queued_batch *batch_at(const batch_job *job, size_t number) {
    return &job->ring[number % job->ring_size];
}

static uint64_t piece_rows(const batch_job *job) {
    return SLICES_IN_PIECE * gk_batch_capacity(job->plan.type.child_count);
}

static void record_failure(batch_job *job, uint64_t row, const gk_error *error) {
    if (job->failed_row && job->failed_row < row) return;
    job->failed_row = row;
    *job->error = *error;
}

static void enqueue(batch_job *job, const struct ArrowArray *array, gk_row_id row_id) {
    queued_batch *batch = batch_at(job, job->queued++);
    batch->left = (gk_row_range){array, 0, (uint64_t)array->length, job->queued_rows + 1, row_id};
    job->queued_rows += batch->left.count;
}

static gk_status fail_stream(struct ArrowArrayStream *stream, int cause, gk_error *error) {
    const char *reason = stream->get_last_error(stream);
    return gk_fail_system(error, cause, "the stream failed%s%.700s", reason ? ": " : "",
                          reason ? reason : "");
}

static gk_status number_rows(const batch_job *job, const struct ArrowArray *array, gk_row_id *first,
                             gk_error *error) {
    gk_status status = gk_inserter_enter(job->inserter, error);
    if (!status)
        status = gk_inserter_number_rows(job->inserter, job->roles->part, (uint64_t)array->length,
                                         first, error);
    return gk_inserter_leave(job->inserter, status);
}

/* Gives the next batch that has rows. Returns GK_DONE at the end. */
static gk_status read_batch(const batch_job *job, struct ArrowArray *array, gk_row_id *first,
                            gk_error *error) {
    for (;;) {
        int cause = job->stream->get_next(job->stream, array);
        if (cause) return fail_stream(job->stream, cause, error);
        if (!array->release) return GK_DONE;
        gk_status status = gk_arrow_batch_check((gk_arrow_array){&job->plan.type, array}, error);
        if (status) gk_error_prefix(error, "after row %" PRIu64 ": ", job->queued_rows);
        if (!status) status = number_rows(job, array, first, error);
        if (!status && array->length) return GK_OK;
        array->release(array);
        if (status) return status;
    }
}

/* The next three are called with the lock, and give it up while they work. Each returns whether
 * there was anything to do. */

static bool release_batch(batch_job *job) {
    queued_batch *batch = batch_at(job, job->released);
    if (job->released == job->taken || batch->busy) return false;
    pthread_mutex_unlock(&job->lock);
    batch->array.release(&batch->array);
    pthread_mutex_lock(&job->lock);
    job->released++;
    return true;
}

static bool read_ahead(batch_job *job, gk_error *error) {
    if (job->ended || job->queued - job->released == job->ring_size ||
        job->queued_rows - job->taken_rows >= job->threads * piece_rows(job))
        return false;
    struct ArrowArray *array = &batch_at(job, job->queued)->array;
    gk_row_id first = 0;
    pthread_mutex_unlock(&job->lock);
    gk_status status = read_batch(job, array, &first, error);
    pthread_mutex_lock(&job->lock);
    job->ended = status != GK_OK;
    if (!status) enqueue(job, array, first);
    if (status && status != GK_DONE) record_failure(job, job->queued_rows + 1, error);
    pthread_cond_broadcast(&job->changed);
    return true;
}

static gk_status convert_piece(const batch_job *job, gk_row_range piece, gk_error *error) {
    gk_status status = gk_inserter_check_open(job->inserter, error);
    if (!status) status = gk_convert_rows(job->inserter, &job->plan, job->work, piece, error);
    if (status || !(job->work & GK_FEED_ROWS)) return status;
    return gk_meter_add(&job->inserter->builder->workspace.meter, piece.count, 0, error);
}

/* Rows before a failure in reading the stream are still taken, as one of them may be bad. */
static bool has_piece(const batch_job *job) {
    return job->taken < job->queued && (!job->failed_row || job->taken_rows + 1 < job->failed_row);
}

static bool take_piece(batch_job *job, gk_error *error) {
    if (!has_piece(job)) return false;
    queued_batch *batch = batch_at(job, job->taken);
    gk_row_range piece = gk_row_range_take(&batch->left, piece_rows(job));
    job->taken += batch->left.count == 0;
    job->taken_rows += piece.count;
    batch->busy++;
    pthread_mutex_unlock(&job->lock);
    gk_status status = convert_piece(job, piece, error);
    pthread_mutex_lock(&job->lock);
    batch->busy--;
    if (status) record_failure(job, piece.number, error);
    if (status || !batch->busy) pthread_cond_broadcast(&job->changed);
    return true;
}

/* No thread leaves before a stream has ended, so the calling thread always gets a task. */
static gk_status work(void *context, const gk_task *task) {
    batch_job *job = context;
    bool reads = job->stream && task->worker == 0;
    pthread_mutex_lock(&job->lock);
    while (has_piece(job) || !(job->ended || job->failed_row)) {
        if (reads && !job->failed_row && (release_batch(job) || read_ahead(job, task->error)))
            continue;
        if (!take_piece(job, task->error)) pthread_cond_wait(&job->changed, &job->lock);
    }
    pthread_mutex_unlock(&job->lock);
    return GK_OK;
}

static gk_status run(batch_job *job, gk_row_work kind) {
    gk_error unused;
    job->work = kind;
    gk_parallel_for(job->threads, job->threads, work, job, &unused);
    return job->failed_row ? job->error->status : GK_OK;
}

static gk_status make_plan(batch_job *job, const struct ArrowSchema *schema) {
    gk_status status = gk_inserter_enter(job->inserter, job->error);
    if (!status)
        status = gk_column_plan_make(&job->plan, job->inserter, job->roles, schema, job->error);
    return gk_inserter_leave(job->inserter, status);
}

/* From here on the builder is no longer as it was. */
static gk_status start_feeding(batch_job *job) {
    gk_inserter *inserter = job->inserter;
    gk_status status = gk_inserter_enter(inserter, job->error);
    if (!status) status = gk_column_plan_register(&job->plan, inserter, job->roles, job->error);
    if (!status && !inserter->has_phase) {
        inserter->has_phase = true;
        status = gk_meter_start(&inserter->builder->workspace.meter, "adding rows", 0, job->error);
    }
    return gk_inserter_leave(inserter, status);
}

static batch_job new_job(gk_builder *builder, const gk_column_roles *roles, gk_error *error) {
    return (batch_job){builder->inserter, roles, .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER, .error = error};
}

static gk_status end_job(batch_job *job, gk_status status) {
    gk_arena_release(&job->plan.arena);
    pthread_cond_destroy(&job->changed);
    pthread_mutex_destroy(&job->lock);
    return gk_inserter_settle(job->inserter, status);
}

/* Helpers are started only for workers that are idle, and only if each has work enough. */
static gk_status run_batch(batch_job *job, const struct ArrowArray *array, gk_row_id first,
                           gk_row_work kind) {
    if (array->length == 0) return GK_OK;
    job->queued_rows = job->taken_rows = 0;
    enqueue(job, array, first);
    job->threads = (unsigned)gk_max(
        gk_min(gk_inserter_idle_workers(job->inserter), job->queued_rows / piece_rows(job)), 1);
    return run(job, kind);
}

static gk_status add_batch(gk_builder *builder, const gk_column_roles *roles,
                           const struct ArrowSchema *schema, const struct ArrowArray *array,
                           gk_error *error) {
    queued_batch only = {0};
    batch_job job = new_job(builder, roles, error);
    gk_row_id first = 0;
    job.ring = &only;
    job.ring_size = 1;
    job.ended = true;
    gk_status status = make_plan(&job, schema);
    if (!status) status = gk_arrow_batch_check((gk_arrow_array){&job.plan.type, array}, error);
    if (!status) status = run_batch(&job, array, first, GK_CHECK_ROWS);
    if (!status) status = start_feeding(&job);
    if (!status) status = number_rows(&job, array, &first, error);
    if (!status) status = run_batch(&job, array, first, GK_FEED_ROWS);
    return end_job(&job, status);
}

/* Rows before a bad one have been fed, and cannot be taken back. So that is no GK_INVALID. */
static gk_status run_stream(batch_job *job) {
    job->threads = job->inserter->builder->workspace.tuning.workers;
    job->ring_size = gk_parallel_window(job->threads);
    job->ring = gk_arena_alloc(&job->plan.arena, job->ring_size, sizeof *job->ring);
    if (!job->ring) return gk_fail_memory(job->error, job->plan.arena.budget);
    gk_status status = run(job, GK_CHECK_AND_FEED_ROWS);
    for (; job->released < job->queued; job->released++) {
        struct ArrowArray *array = &batch_at(job, job->released)->array;
        array->release(array);
    }
    if (status == GK_INVALID) status = job->error->status = GK_BAD_DATA;
    return status;
}

static gk_status add_stream(gk_builder *builder, const gk_column_roles *roles,
                            struct ArrowArrayStream *stream, gk_error *error) {
    if (!stream || !stream->release)
        return gk_fail(error, GK_INVALID, "the stream is missing, or has been released");
    struct ArrowSchema schema = {0};
    batch_job job = new_job(builder, roles, error);
    job.stream = stream;
    int cause = stream->get_schema(stream, &schema);
    gk_status status = cause ? fail_stream(stream, cause, error) : make_plan(&job, &schema);
    if (!status) status = start_feeding(&job);
    if (!status) status = run_stream(&job);
    if (!cause && schema.release) schema.release(&schema);
    return end_job(&job, status);
}

static gk_column_roles roles_of_vertices(const gk_new_vertices *given) {
    return (gk_column_roles){
        NULL,        {{given->key_space, given->key, given->key_count, GK_MISSING_ERROR}},
        1,           given->labels,
        given->part, given->change};
}

static gk_column_roles roles_of_edges(const gk_new_edges *given) {
    return (gk_column_roles){given->type,  {given->from, given->to}, 2, NULL, given->part,
                             given->change};
}

gk_status gk_builder_add_vertex_batch(gk_builder *builder, const gk_new_vertices *columns,
                                      const struct ArrowSchema *schema,
                                      const struct ArrowArray *batch, gk_error *error) {
    gk_column_roles roles = roles_of_vertices(columns);
    return add_batch(builder, &roles, schema, batch, error);
}

gk_status gk_builder_add_edge_batch(gk_builder *builder, const gk_new_edges *columns,
                                    const struct ArrowSchema *schema,
                                    const struct ArrowArray *batch, gk_error *error) {
    gk_column_roles roles = roles_of_edges(columns);
    return add_batch(builder, &roles, schema, batch, error);
}

gk_status gk_builder_add_vertex_stream(gk_builder *builder, const gk_new_vertices *columns,
                                       struct ArrowArrayStream *stream, gk_error *error) {
    gk_column_roles roles = roles_of_vertices(columns);
    return add_stream(builder, &roles, stream, error);
}

gk_status gk_builder_add_edge_stream(gk_builder *builder, const gk_new_edges *columns,
                                     struct ArrowArrayStream *stream, gk_error *error) {
    gk_column_roles roles = roles_of_edges(columns);
    return add_stream(builder, &roles, stream, error);
}
