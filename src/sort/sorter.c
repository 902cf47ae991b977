#include "sort/sorter.h"

#include "base/parallel.h"

gk_status gk_sorter_open(gk_sorter *sorter, gk_workspace *workspace, size_t buckets,
                         gk_error *error) {
    *sorter = (gk_sorter){workspace, {.budget = &workspace->budget}};
    gk_bucket empty = {.pages.budget = &workspace->budget};
    for (size_t i = 0; i < buckets; i++)
        gk_buf_add(&sorter->buckets, &empty, sizeof empty);
    return gk_buf_check(&sorter->buckets, error);
}

void gk_sorter_release(gk_sorter *sorter) {
    for (size_t i = 0; i < GK_LENGTH(gk_bucket, &sorter->buckets); i++)
        gk_buf_release(&GK_ITEMS(gk_bucket, &sorter->buckets)[i].pages);
    gk_buf_release(&sorter->buckets);
}

uint64_t gk_sorter_count(const gk_sorter *sorter) {
    uint64_t count = 0;
    for (size_t i = 0; i < GK_LENGTH(gk_bucket, &sorter->buckets); i++)
        count += GK_ITEMS(gk_bucket, &sorter->buckets)[i].count;
    return count;
}

typedef struct {
    const gk_sorter *sorter;
    unsigned workers;
    gk_rewrite rewrite;
    const void *context;
} rewrite_job;

static gk_status rewrite_page(const rewrite_job *job, const gk_page *page, gk_buf *space,
                              gk_error *error) {
    uint8_t *data;
    space->size = 0;
    gk_status status = gk_pager_load(&job->sorter->workspace->pager, page, space, &data, error);
    if (status) return status;
    for (const uint8_t *at = data; at < data + page->size;) {
        gk_record record;
        at = gk_record_load(at, &record);
        job->rewrite(job->context, data + (record.data - data), &record);
    }
    return gk_pager_update(&job->sorter->workspace->pager, page, data, error);
}

static gk_status rewrite_share(void *context, const gk_task *task) {
    const rewrite_job *job = context;
    const gk_buf *buckets = &job->sorter->buckets;
    gk_buf space = {.budget = buckets->budget};
    gk_status status = GK_OK;
    for (size_t i = 0; i < GK_LENGTH(gk_bucket, buckets); i++) {
        const gk_buf *pages = &GK_ITEMS(gk_bucket, buckets)[i].pages;
        for (size_t j = task->number; !status && j < GK_LENGTH(gk_page, pages); j += job->workers)
            status = rewrite_page(job, &GK_ITEMS(gk_page, pages)[j], &space, task->error);
    }
    gk_buf_release(&space);
    return status;
}

gk_status gk_sorter_rewrite(gk_sorter *sorter, gk_rewrite rewrite, const void *context,
                            gk_error *error) {
    unsigned workers = gk_workspace_threads(sorter->workspace);
    rewrite_job job = {sorter, workers, rewrite, context};
    return gk_parallel_for(workers, workers, rewrite_share, &job, error);
}

gk_status gk_sink_open(gk_sink *sink, gk_sorter *sorter, gk_error *error) {
    gk_budget *budget = &sorter->workspace->budget;
    /* The spare entries keep two workers' tables off one cache line. */
    size_t count = GK_LENGTH(gk_bucket, &sorter->buckets) + 4;
    *sink = (gk_sink){sorter, gk_alloc(budget, count, sizeof *sink->pages), {.budget = budget}, 0};
    return sink->pages ? GK_OK : gk_fail_memory(error, budget);
}

static gk_status add_page(gk_sorter *sorter, size_t number, const gk_page *page, gk_error *error) {
    gk_bucket *bucket = &GK_ITEMS(gk_bucket, &sorter->buckets)[number];
    pthread_mutex_lock(&sorter->workspace->pager.lock);
    gk_buf_add(&bucket->pages, page, sizeof *page);
    bucket->bytes += page->size;
    bucket->count += page->count;
    gk_status status = gk_buf_check(&bucket->pages, error);
    pthread_mutex_unlock(&sorter->workspace->pager.lock);
    return status;
}

static size_t capacity(const gk_sink *sink) {
    return sink->sorter->workspace->pager.page_size - GK_SLACK;
}

static gk_status close_page(gk_sink *sink, size_t bucket, gk_error *error) {
    gk_open_page *open = &sink->pages[bucket];
    if (!open->at) return GK_OK;
    uint32_t size = (uint32_t)capacity(sink) - open->room;
    gk_page page = {.at.data = open->at - size, .size = size, .count = open->count & INT32_MAX};
    *open = (gk_open_page){0};
    gk_status status = gk_pager_store(&sink->sorter->workspace->pager, &page, error);
    return status ? status : add_page(sink->sorter, bucket, &page, error);
}

gk_status gk_sink_spill_large(gk_sink *sink, gk_error *error) {
    if (sink->large.size == 0) return GK_OK;
    gk_page page = {.at.data = sink->large.data, .size = (uint32_t)sink->large.size, .count = 1};
    gk_status status = gk_pager_spill(&sink->sorter->workspace->pager, &page, error);
    gk_buf_reset(&sink->large, 4 * capacity(sink));
    return status ? status : add_page(sink->sorter, sink->large_bucket, &page, error);
}

static uint8_t *room_for_large(gk_sink *sink, size_t bucket, size_t size, gk_error *error) {
    if (size > GK_MAX_RECORD) {
        gk_error_set(error, GK_BAD_DATA, "a vertex or edge is larger than 1 GiB; split it");
        return NULL;
    }
    sink->large_bucket = bucket;
    uint8_t *at = gk_buf_extend(&sink->large, size);
    if (!at) gk_error_set_memory(error, sink->large.budget);
    return at;
}

static uint8_t *room_in_page(gk_sink *sink, size_t bucket, size_t size, gk_error *error) {
    gk_open_page *page = &sink->pages[bucket];
    if (size > page->room) {
        if (close_page(sink, bucket, error)) return NULL;
        page->at = gk_pager_take(&sink->sorter->workspace->pager);
        if (!page->at) {
            gk_error_set_memory(error, sink->large.budget);
            return NULL;
        }
        page->room = (uint32_t)capacity(sink);
    }
    *page = (gk_open_page){page->at + size, page->room - (uint32_t)size, page->count + 1};
    return page->at - size;
}

uint8_t *gk_sink_add_slowly(gk_sink *sink, size_t bucket, size_t key_size, size_t value_size,
                            gk_error *error) {
    size_t size = gk_varint_size(key_size) + gk_varint_size(value_size) + key_size + value_size;
    if (gk_sink_spill_large(sink, error)) return NULL;
    uint8_t *at = size > capacity(sink) ? room_for_large(sink, bucket, size, error)
                                        : room_in_page(sink, bucket, size, error);
    return at ? gk_record_store_sizes(at, key_size, value_size) : NULL;
}

gk_status gk_sink_close(gk_sink *sink, gk_error *error) {
    gk_status status = gk_sink_spill_large(sink, error);
    for (size_t i = 0; !status && i < GK_LENGTH(gk_bucket, &sink->sorter->buckets); i++)
        status = close_page(sink, i, error);
    gk_sink_release(sink);
    return status;
}

void gk_sink_release(gk_sink *sink) {
    gk_free(sink->pages);
    gk_buf_release(&sink->large);
    sink->pages = NULL;
}
