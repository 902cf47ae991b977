#include "sort/partition.h"

#include <stdlib.h>

#include "base/parallel.h"

enum {
    OVERSAMPLING = 8,
    LEAST_PAGES = 3, /* a bucket with fewer is left whole */
    PAGES_PER_TASK = 16,
    MAX_DEPTH = 48,
};

typedef struct {
    gk_sink sink;
    gk_buf space;
    size_t turn;
} distributor;

typedef struct {
    gk_workspace *workspace;
    bool as_words;
    const gk_page *pages;
    size_t page_count;
    unsigned depth; /* varies the sample and the turns, so that no split is tried twice */
    gk_arena arena;
    gk_record *splitters;
    size_t splitter_count;
    gk_bytes prefix; /* of all the splitters' keys */
    uint64_t *words; /* the next bytes of each, padded to a power of two with the greatest word */
    size_t word_count;
    distributor **distributors;
} partition_job;

static gk_status sample_page(partition_job *job, const gk_page *page, gk_buf *space,
                             gk_error *error) {
    uint8_t *data;
    space->size = 0;
    gk_status status = gk_pager_load(&job->workspace->pager, page, space, &data, error);
    if (status) return status;
    uint64_t word = gk_load64(data);
    gk_record record = gk_record_of_word(&word);
    if (!page->has_words) gk_record_load(data, &record);
    record.data =
        (uint8_t *)gk_arena_text(&job->arena, (gk_bytes){record.data, gk_record_size(&record)});
    job->splitters[job->splitter_count++] = record;
    return record.data ? GK_OK : gk_fail_memory(error, job->arena.budget);
}

/* Pages are taken at steps of the golden ratio, so a sample that stops early is still spread. */
static gk_status sample(partition_job *job, size_t wanted, gk_error *error) {
    gk_buf space = {.budget = &job->workspace->budget};
    gk_status status = GK_OK;
    size_t bytes = 0;
    for (size_t i = 0; !status && i < wanted && bytes < job->workspace->tuning.max_slice; i++) {
        uint32_t fraction = (uint32_t)((i + job->depth + 1) * 0x9E3779B9U);
        size_t page = wanted == job->page_count ? (i + job->depth + wanted / 2) % wanted
                                                : (size_t)fraction * job->page_count >> 32;
        status = sample_page(job, &job->pages[page], &space, error);
        if (!status) bytes += gk_record_size(&job->splitters[i]);
    }
    gk_buf_release(&space);
    return status;
}

static gk_status index_splitters(partition_job *job, gk_error *error) {
    gk_bytes first = gk_record_key(&job->splitters[0]);
    gk_bytes last = gk_record_key(&job->splitters[job->splitter_count - 1]);
    job->prefix = (gk_bytes){first.data, gk_common_prefix(first, last)};
    job->word_count = (size_t)1 << gk_bit_width(job->splitter_count);
    job->words = gk_arena_alloc(&job->arena, job->word_count, sizeof *job->words);
    if (!job->words) return gk_fail_memory(error, job->arena.budget);
    for (size_t i = 0; i < job->word_count; i++)
        job->words[i] = i < job->splitter_count
                            ? gk_word_at(gk_record_key(&job->splitters[i]), job->prefix.size)
                            : UINT64_MAX;
    return GK_OK;
}

static gk_status choose_splitters(partition_job *job, size_t parts, gk_error *error) {
    size_t wanted = gk_min(parts * OVERSAMPLING, job->page_count);
    job->splitters = gk_arena_alloc(&job->arena, wanted, sizeof *job->splitters);
    if (!job->splitters) return gk_fail_memory(error, job->arena.budget);
    gk_status status = sample(job, wanted, error);
    if (status) return status;
    size_t samples = job->splitter_count;
    qsort(job->splitters, samples, sizeof *job->splitters, gk_record_order);
    job->splitter_count = gk_min(parts - 1, samples);
    for (size_t i = 0; i < job->splitter_count; i++)
        job->splitters[i] = job->splitters[(i + 1) * samples / (job->splitter_count + 1)];
    return index_splitters(job, error);
}

/* Returns how many splitters compare with the record below `limit`, given that the first `low` do.
 */
static size_t splitters_below(const partition_job *job, const gk_record *record, size_t low,
                              int limit) {
    for (size_t high = job->splitter_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (gk_record_compare(&job->splitters[middle], record) < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t part_by_comparing(const partition_job *job, const gk_record *record, size_t low,
                                size_t *turn) {
    low = splitters_below(job, record, low, 0);
    if (low == job->splitter_count || gk_record_compare(&job->splitters[low], record)) return low;
    return low + (*turn)++ % (splitters_below(job, record, low, 1) - low + 1);
}

static inline size_t part_of(const partition_job *job, const gk_record *record, size_t *turn) {
    gk_bytes key = gk_record_key(record);
    if (gk_common_prefix(key, job->prefix) < job->prefix.size)
        return part_by_comparing(job, record, 0, turn);
    uint64_t word = gk_word_at(key, job->prefix.size);
    size_t low = 0;
    for (size_t step = job->word_count / 2; step; step /= 2)
        low += job->words[low + step - 1] < word ? step : 0;
    return job->words[low] == word ? part_by_comparing(job, record, low, turn) : low;
}

static gk_status distribute_words(const partition_job *job, distributor *worker,
                                  const uint64_t *words, size_t count, gk_error *error) {
    uint64_t key[1 + GK_SLACK / 8] = {0};
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < count; i++) {
        key[0] = words[i];
        gk_record record = gk_record_of_word(key);
        status =
            gk_sink_add_word(&worker->sink, part_of(job, &record, &worker->turn), words[i], error);
    }
    return status;
}

static gk_status distribute_records(const partition_job *job, distributor *worker, gk_bytes page,
                                    gk_error *error) {
    for (const uint8_t *at = page.data; at < page.data + page.size;) {
        gk_record record;
        at = gk_record_load(at, &record);
        uint8_t *to = gk_sink_add(&worker->sink, part_of(job, &record, &worker->turn),
                                  record.key_size, record.value_size, error);
        if (!to) return error->status;
        gk_copy_padded(to, (gk_bytes){record.data, gk_record_size(&record)});
    }
    return GK_OK;
}

static gk_status distribute_page(const partition_job *job, distributor *worker, const gk_page *page,
                                 gk_error *error) {
    uint8_t *data;
    gk_buf_reset(&worker->space, GK_MIB);
    gk_status status = gk_pager_load(&job->workspace->pager, page, &worker->space, &data, error);
    if (status) return status;
    status = page->has_words
                 ? distribute_words(job, worker, gk_page_words(data), page->count, error)
                 : distribute_records(job, worker, (gk_bytes){data, page->size}, error);
    if (!status) gk_pager_drop(&job->workspace->pager, page, 1);
    return status;
}

static gk_status distribute_pages(void *context, const gk_task *task) {
    const partition_job *job = context;
    size_t end = gk_min((task->number + 1) * PAGES_PER_TASK, job->page_count);
    gk_status status = gk_meter_add(&job->workspace->meter, 0, 0, task->error);
    for (size_t i = task->number * PAGES_PER_TASK; !status && i < end; i++)
        status = distribute_page(job, job->distributors[task->worker], &job->pages[i], task->error);
    return status;
}

static gk_status distribute(partition_job *job, gk_sorter *parts, gk_error *error) {
    unsigned workers = gk_workspace_threads(job->workspace);
    job->distributors = gk_arena_alloc(&job->arena, workers, sizeof(distributor *));
    for (unsigned i = 0; job->distributors && i < workers; i++)
        job->distributors[i] = gk_arena_alloc(&job->arena, 1, sizeof(distributor) + 64);
    if (!job->distributors || job->arena.failed) return gk_fail_memory(error, job->arena.budget);
    gk_status status = gk_sorter_open(parts, job->workspace, job->splitter_count + 1, error);
    for (unsigned i = 0; !status && i < workers; i++) {
        job->distributors[i]->turn = job->depth;
        job->distributors[i]->space.budget = &job->workspace->budget;
        status = gk_sink_open(&job->distributors[i]->sink, parts, error);
    }
    size_t tasks = (job->page_count + PAGES_PER_TASK - 1) / PAGES_PER_TASK;
    if (!status) status = gk_parallel_for(workers, tasks, distribute_pages, job, error);
    for (unsigned i = 0; i < workers; i++) {
        if (!status) status = gk_sink_close(&job->distributors[i]->sink, error);
        gk_sink_release(&job->distributors[i]->sink);
        gk_buf_release(&job->distributors[i]->space);
    }
    return status;
}

static gk_status split_bucket(partition_job job, gk_bucket *bucket, unsigned depth,
                              gk_sorter *parts, gk_error *error) {
    job.depth = depth;
    job.pages = GK_ITEMS(gk_page, &bucket->pages);
    job.page_count = GK_LENGTH(gk_page, &bucket->pages);
    size_t wanted = gk_min(gk_bucket_weight(bucket, job.as_words) / job.workspace->tuning.slice + 1,
                           job.page_count);
    gk_status status =
        choose_splitters(&job, gk_clamp(wanted, 2, job.workspace->tuning.buckets), error);
    if (!status) status = distribute(&job, parts, error);
    gk_arena_release(&job.arena);
    gk_buf_release(&bucket->pages);
    return status;
}

/* A few pages cannot be divided further: each worker would leave a page of its own in each part. */
static bool too_large(const partition_job *job, const gk_bucket *bucket) {
    return gk_bucket_weight(bucket, job->as_words) > job->workspace->tuning.max_slice &&
           bucket->bytes > LEAST_PAGES * job->workspace->pager.page_size &&
           bucket->count >= LEAST_PAGES;
}

/* Moves the sorter's buckets to `done`, dividing those that need it. */
static gk_status move_buckets(const partition_job *job, gk_sorter *sorter, unsigned depth,
                              gk_buf *done, gk_error *error) {
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < GK_LENGTH(gk_bucket, &sorter->buckets); i++) {
        gk_bucket *bucket = &GK_ITEMS(gk_bucket, &sorter->buckets)[i];
        if (too_large(job, bucket) && depth < MAX_DEPTH) {
            gk_sorter parts = {0};
            status = split_bucket(*job, bucket, depth, &parts, error);
            if (!status) status = move_buckets(job, &parts, depth + 1, done, error);
            gk_sorter_release(&parts);
        } else if (bucket->count) {
            gk_buf_add(done, bucket, sizeof *bucket);
            status = gk_buf_check(done, error);
            if (!status) *bucket = (gk_bucket){0};
        }
    }
    return status;
}

gk_status gk_sorter_partition(gk_sorter *sorter, bool as_words, gk_error *error) {
    gk_budget *budget = &sorter->workspace->budget;
    partition_job job = {sorter->workspace, as_words, .arena.budget = budget};
    gk_buf done = {.budget = budget};
    gk_status status = move_buckets(&job, sorter, 0, &done, error);
    gk_sorter_release(sorter);
    sorter->buckets = done;
    return status;
}
