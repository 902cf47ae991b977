#include "output/export/ranges.h"

#include <pthread.h>

#include "base/parallel.h"
#include "base/system.h"

enum { RANGES_PER_THREAD = 4 };

/* The store's pages are let go at this interval, since that takes a walk of its whole map. */
#define RELEASE_SECONDS 0.05

typedef struct {
    gk_id next; /* the first row that is not in the output */
    gk_id end;
    bool ready;
    gk_range_output output;
} range;

typedef struct {
    const gk_exporter *exporter;
    const gk_range_pass *pass;
    gk_id row_count;
    gk_budget budget;
    range *ring;
    size_t ring_size;
    /* These belong to the caller's thread. */
    gk_export_worker finisher; /* does what is left of a range at its turn */
    gk_range_output rest;
    double released_at;
    gk_status status;
    pthread_mutex_t lock; /* guards what follows, and `ready` */
    pthread_cond_t became_ready;
    pthread_cond_t became_free;
    gk_scan cutter; /* finds the ends of ranges */
    gk_id unclaimed;
    size_t claimed; /* These two count ranges. */
    size_t committed;
    bool stopped;
} pass_job;

static void init_worker(gk_export_worker *worker, const gk_store *store, gk_budget *budget) {
    worker->budget = budget;
    worker->values = (gk_arena){.budget = budget};
    worker->scratch = (gk_buf){.budget = budget};
    worker->zones = (gk_zone_cache){0};
    gk_scan_init(&worker->scan, store, budget);
}

static void release_worker(gk_export_worker *worker) {
    gk_scan_release(&worker->scan);
    gk_arena_release(&worker->values);
    gk_buf_release(&worker->scratch);
    gk_zone_cache_release(&worker->zones);
}

/* Empties an output, and frees any buffer that has more than `keep` bytes or has failed. */
static void clear_output(gk_range_output *output, size_t keep) {
    if (output->text.failed || output->text.capacity > keep) gk_buf_release(&output->text);
    if (output->items.failed || output->items.capacity > keep) gk_buf_release(&output->items);
    output->text.size = output->items.size = output->longest_line = 0;
}

static gk_status fill(const gk_range_pass *pass, gk_export_worker *worker, gk_id *next, gk_id end,
                      gk_range_output *output, gk_error *error) {
    gk_status status = GK_OK;
    while (!status && *next < end && output->text.size + output->items.size < GK_RANGE_OUTPUT)
        status = pass->run(pass->context, worker, next, end, output, error);
    return status;
}

/* A failure leaves the whole range to the caller's thread, and the worker as good as new. */
static void work_ahead(pass_job *job, gk_export_worker *worker, range *own) {
    gk_error ignored;
    gk_id next = own->next;
    if (fill(job->pass, worker, &next, own->end, &own->output, &ignored) == GK_OK) {
        own->next = next;
        gk_buf_reset(&worker->scratch, GK_MIB);
        return;
    }
    clear_output(&own->output, 0);
    release_worker(worker);
    init_worker(worker, job->exporter->store, &job->budget);
}

static gk_status commit_output(pass_job *job, gk_range_output *output) {
    gk_status status = job->pass->commit(job->pass->context, output);
    clear_output(output, 2 * GK_RANGE_OUTPUT);
    if (gk_system_clock() > job->released_at + RELEASE_SECONDS) {
        gk_store_release_pages(job->exporter->store);
        job->released_at = gk_system_clock();
    }
    return status ? status : gk_export_poll(job->exporter);
}

static gk_status commit_range(pass_job *job, range *oldest) {
    gk_status status = oldest->output.items.size ? commit_output(job, &oldest->output) : GK_OK;
    while (!status && oldest->next < oldest->end) {
        status = fill(job->pass, &job->finisher, &oldest->next, oldest->end, &job->rest,
                      job->exporter->error);
        if (!status) status = commit_output(job, &job->rest);
    }
    return status;
}

/* If the chunk cannot be read, the range has all rows that are left. Reading them will say why. */
static range *claim(pass_job *job) {
    range *own = &job->ring[job->claimed++ % job->ring_size];
    gk_table_id table = job->pass->of_edges ? GK_TABLE_EDGE_COLUMNS : GK_TABLE_VERTEX_COLUMNS;
    gk_error ignored;
    gk_id end = job->unclaimed + GK_CHUNK_ROWS;
    if (job->pass->parts & GK_SCAN_COLUMNS &&
        gk_scan_range_end(&job->cutter, table, job->unclaimed, &end, &ignored))
        end = job->row_count;
    own->next = job->unclaimed;
    own->end = job->unclaimed = gk_min(end, job->row_count);
    return own;
}

/* The next two functions are called with the lock held, and give it up while they work. */
static void run_next_range(pass_job *job, gk_export_worker *worker, bool is_caller) {
    bool is_due = is_caller && job->claimed == job->committed;
    range *own = claim(job);
    pthread_mutex_unlock(&job->lock);
    if (!is_due) work_ahead(job, worker, own);
    pthread_mutex_lock(&job->lock);
    own->ready = true;
    pthread_cond_signal(&job->became_ready);
}

static void commit_oldest_range(pass_job *job, range *oldest) {
    pthread_mutex_unlock(&job->lock);
    job->status = commit_range(job, oldest);
    pthread_mutex_lock(&job->lock);
    oldest->ready = false;
    job->committed++;
    job->stopped = job->status != GK_OK;
    pthread_cond_broadcast(&job->became_free);
}

static void work_on_ranges(pass_job *job, bool is_caller) {
    gk_export_worker worker;
    init_worker(&worker, job->exporter->store, &job->budget);
    pthread_mutex_lock(&job->lock);
    while (!job->stopped) {
        range *oldest = &job->ring[job->committed % job->ring_size];
        bool has_more = job->unclaimed < job->row_count;
        if (is_caller && oldest->ready)
            commit_oldest_range(job, oldest);
        else if (has_more && job->claimed - job->committed < job->ring_size)
            run_next_range(job, &worker, is_caller);
        else if (has_more || (is_caller && job->committed < job->claimed))
            pthread_cond_wait(is_caller ? &job->became_ready : &job->became_free, &job->lock);
        else
            break;
    }
    pthread_mutex_unlock(&job->lock);
    release_worker(&worker);
}

static gk_status run_thread(void *job, const gk_task *task) {
    work_on_ranges(job, task->worker == 0);
    return GK_OK;
}

gk_status gk_export_ranges(const gk_exporter *exporter, const gk_range_pass *pass) {
    pass_job job = {exporter,
                    pass,
                    pass->of_edges ? exporter->schema->edges : exporter->schema->vertices,
                    .budget.limit = exporter->shared_memory,
                    .ring_size = (size_t)RANGES_PER_THREAD * exporter->threads,
                    .released_at = gk_system_clock(),
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .became_ready = PTHREAD_COND_INITIALIZER,
                    .became_free = PTHREAD_COND_INITIALIZER};
    job.ring = gk_alloc(NULL, job.ring_size, sizeof *job.ring);
    if (!job.ring) return gk_fail_memory(exporter->error, NULL);
    for (size_t i = 0; i < job.ring_size; i++)
        job.ring[i].output.text.budget = job.ring[i].output.items.budget = &job.budget;
    gk_scan_init(&job.cutter, exporter->store, NULL);
    init_worker(&job.finisher, exporter->store, NULL);
    gk_parallel_for(exporter->threads, exporter->threads, run_thread, &job, exporter->error);
    work_on_ranges(&job, true); /* The other threads may have run a short pass's tasks all alone. */
    for (size_t i = 0; i < job.ring_size; i++)
        clear_output(&job.ring[i].output, 0);
    clear_output(&job.rest, 0);
    release_worker(&job.finisher);
    gk_scan_release(&job.cutter);
    gk_free(job.ring);
    pthread_cond_destroy(&job.became_free);
    pthread_cond_destroy(&job.became_ready);
    pthread_mutex_destroy(&job.lock);
    return job.status;
}
