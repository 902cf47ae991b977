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
    gk_export_worker finisher;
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
} pipeline;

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
    while (!status && *next < end && !gk_range_output_is_full(output))
        status = pass->run(pass->context, worker, next, end, output, error);
    return status;
}

/* A failure leaves the whole range to the caller's thread, and the worker as good as new. */
static void work_ahead(pipeline *line, gk_export_worker *worker, range *own) {
    gk_error ignored;
    gk_id next = own->next;
    if (fill(line->pass, worker, &next, own->end, &own->output, &ignored) == GK_OK) {
        own->next = next;
        gk_buf_reset(&worker->scratch, GK_MIB);
        return;
    }
    clear_output(&own->output, 0);
    release_worker(worker);
    init_worker(worker, line->exporter->store, &line->budget);
}

static gk_status commit_output(pipeline *line, gk_range_output *output) {
    gk_status status = line->pass->commit(line->pass->context, output);
    clear_output(output, 2 * GK_RANGE_OUTPUT);
    if (gk_system_clock() > line->released_at + RELEASE_SECONDS) {
        gk_store_release_pages(line->exporter->store);
        line->released_at = gk_system_clock();
    }
    return status ? status : gk_export_poll(line->exporter);
}

static gk_status commit_range(pipeline *line, range *oldest) {
    gk_status status = oldest->output.items.size ? commit_output(line, &oldest->output) : GK_OK;
    while (!status && oldest->next < oldest->end) {
        status = fill(line->pass, &line->finisher, &oldest->next, oldest->end, &line->rest,
                      line->exporter->error);
        if (!status) status = commit_output(line, &line->rest);
    }
    return status;
}

/* If the chunk cannot be read, the range has all rows that are left. Reading them will say why. */
static range *claim(pipeline *line) {
    range *own = &line->ring[line->claimed++ % line->ring_size];
    gk_table_id table = line->pass->of_edges ? GK_TABLE_EDGE_COLUMNS : GK_TABLE_VERTEX_COLUMNS;
    gk_error ignored;
    gk_id end = line->unclaimed + GK_CHUNK_ROWS;
    if (line->pass->parts & GK_SCAN_COLUMNS &&
        gk_scan_range_end(&line->cutter, table, line->unclaimed, &end, &ignored))
        end = line->row_count;
    own->next = line->unclaimed;
    own->end = line->unclaimed = gk_min(end, line->row_count);
    return own;
}

/* The next two functions are called with the lock held, and give it up while they work. */
static void run_next_range(pipeline *line, gk_export_worker *worker, bool is_caller) {
    bool is_due = is_caller && line->claimed == line->committed;
    range *own = claim(line);
    pthread_mutex_unlock(&line->lock);
    if (!is_due) work_ahead(line, worker, own);
    pthread_mutex_lock(&line->lock);
    own->ready = true;
    pthread_cond_signal(&line->became_ready);
}

static void commit_oldest_range(pipeline *line, range *oldest) {
    pthread_mutex_unlock(&line->lock);
    line->status = commit_range(line, oldest);
    pthread_mutex_lock(&line->lock);
    oldest->ready = false;
    line->committed++;
    line->stopped = line->status != GK_OK;
    pthread_cond_broadcast(&line->became_free);
}

static void take_part(pipeline *line, bool is_caller) {
    gk_export_worker worker;
    init_worker(&worker, line->exporter->store, &line->budget);
    pthread_mutex_lock(&line->lock);
    while (!line->stopped) {
        range *oldest = &line->ring[line->committed % line->ring_size];
        bool has_more = line->unclaimed < line->row_count;
        if (is_caller && oldest->ready)
            commit_oldest_range(line, oldest);
        else if (has_more && line->claimed - line->committed < line->ring_size)
            run_next_range(line, &worker, is_caller);
        else if (has_more || (is_caller && line->committed < line->claimed))
            pthread_cond_wait(is_caller ? &line->became_ready : &line->became_free, &line->lock);
        else
            break;
    }
    pthread_mutex_unlock(&line->lock);
    release_worker(&worker);
}

static gk_status run_thread(void *line, const gk_task *task) {
    take_part(line, task->worker == 0);
    return GK_OK;
}

gk_status gk_export_ranges(const gk_exporter *exporter, const gk_range_pass *pass) {
    pipeline line = {exporter,
                     pass,
                     pass->of_edges ? exporter->schema->edges : exporter->schema->vertices,
                     .budget.limit = exporter->shared_memory,
                     .ring_size = (size_t)RANGES_PER_THREAD * exporter->threads,
                     .released_at = gk_system_clock(),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .became_ready = PTHREAD_COND_INITIALIZER,
                     .became_free = PTHREAD_COND_INITIALIZER};
    line.ring = gk_alloc(NULL, line.ring_size, sizeof *line.ring);
    if (!line.ring) return gk_fail_memory(exporter->error, NULL);
    for (size_t i = 0; i < line.ring_size; i++)
        line.ring[i].output.text.budget = line.ring[i].output.items.budget = &line.budget;
    gk_scan_init(&line.cutter, exporter->store, NULL);
    init_worker(&line.finisher, exporter->store, NULL);
    gk_parallel_for(exporter->threads, exporter->threads, run_thread, &line, exporter->error);
    take_part(&line, true); /* The other threads may have run a short pass's tasks all alone. */
    for (size_t i = 0; i < line.ring_size; i++)
        clear_output(&line.ring[i].output, 0);
    clear_output(&line.rest, 0);
    release_worker(&line.finisher);
    gk_scan_release(&line.cutter);
    gk_free(line.ring);
    pthread_cond_destroy(&line.became_free);
    pthread_cond_destroy(&line.became_ready);
    pthread_mutex_destroy(&line.lock);
    return line.status;
}
