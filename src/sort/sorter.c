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

bool gk_sorter_has_only_words(const gk_sorter *sorter) {
    uint64_t words = 0;
    for (size_t i = 0; i < GK_LENGTH(gk_bucket, &sorter->buckets); i++)
        words += GK_ITEMS(gk_bucket, &sorter->buckets)[i].words;
    return words == gk_sorter_count(sorter);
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
    for (size_t i = 0; page->has_words && i < page->count; i++) {
        uint64_t *word = &gk_page_words(data)[i];
        gk_record record = gk_record_of_word(word);
        job->rewrite(job->context, (uint8_t *)word, &record);
        *word = be64toh(*word);
    }
    for (const uint8_t *at = data; !page->has_words && at < data + page->size;) {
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
    *sink = (gk_sink){sorter, gk_alloc(budget, count, sizeof *sink->pages), .large.budget = budget};
    return sink->pages ? GK_OK : gk_fail_memory(error, budget);
}

static gk_status add_page(gk_sorter *sorter, size_t number, const gk_page *page, gk_error *error) {
    gk_bucket *bucket = &GK_ITEMS(gk_bucket, &sorter->buckets)[number];
    pthread_mutex_lock(&sorter->workspace->pager.lock);
    gk_buf_add(&bucket->pages, page, sizeof *page);
    bucket->bytes += page->size;
    bucket->count += page->count;
    bucket->words += page->has_words ? page->count : 0;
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
    bool has_words = !sink->has_records;
    uint32_t size = (uint32_t)capacity(sink) - (has_words ? 8 * open->count : open->room);
    gk_page page = {.at.data = open->at - size,
                    .size = size,
                    .count = (has_words ? size / 8 : open->count) & 0x3FFFFFFF,
                    .has_words = has_words};
    *open = (gk_open_page){0};
    gk_status status = gk_pager_store(&sink->sorter->workspace->pager, &page, error);
    return status ? status : add_page(sink->sorter, bucket, &page, error);
}

static gk_status close_pages(gk_sink *sink, gk_error *error) {
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < GK_LENGTH(gk_bucket, &sink->sorter->buckets); i++)
        status = close_page(sink, i, error);
    return status;
}

static gk_status open_next_page(gk_sink *sink, size_t bucket, gk_error *error) {
    gk_status status = close_page(sink, bucket, error);
    if (status) return status;
    gk_open_page *page = &sink->pages[bucket];
    page->at = gk_pager_take(&sink->sorter->workspace->pager);
    if (!page->at) return gk_fail_memory(error, sink->large.budget);
    if (sink->has_records)
        page->room = (uint32_t)capacity(sink);
    else
        page->count = (uint32_t)capacity(sink) / 8;
    return GK_OK;
}

GK_INLINE gk_status add_word(gk_sink *sink, gk_open_page *pages, size_t bucket, uint64_t word,
                             gk_error *error) {
    gk_open_page *page = &pages[bucket];
    if (__builtin_expect(page->count == 0, 0) && open_next_page(sink, bucket, error))
        return error->status;
    uint8_t *at = page->at;
    page->at = at + sizeof word;
    page->count--;
    memcpy(at, &word, sizeof word);
    __builtin_prefetch(at + 64, 1);
    return GK_OK;
}

gk_status gk_sink_add_word(gk_sink *sink, size_t bucket, uint64_t word, gk_error *error) {
    if (!sink->has_records) return add_word(sink, sink->pages, bucket, word, error);
    uint8_t *at = gk_sink_add(sink, bucket, sizeof word, 0, error);
    if (at) gk_store64_big(at, word);
    return at ? GK_OK : error->status;
}

gk_status gk_sink_add_words(gk_sink *sink, unsigned shift, const uint64_t *words, size_t count,
                            gk_error *error) {
    gk_open_page *pages = sink->pages;
    gk_status status = GK_OK;
    if (sink->has_records)
        for (size_t i = 0; !status && i < count; i++)
            status = gk_sink_add_word(sink, words[i] >> shift, words[i], error);
    else
        for (size_t i = 0; !status && i < count; i++)
            status = add_word(sink, pages, words[i] >> shift, words[i], error);
    return status;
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
    if (size > page->room && open_next_page(sink, bucket, error)) return NULL;
    *page = (gk_open_page){page->at + size, page->room - (uint32_t)size, page->count + 1};
    return page->at - size;
}

uint8_t *gk_sink_add_slowly(gk_sink *sink, size_t bucket, size_t key_size, size_t value_size,
                            gk_error *error) {
    size_t size = gk_varint_size(key_size) + gk_varint_size(value_size) + key_size + value_size;
    if (sink->has_records ? gk_sink_spill_large(sink, error) : close_pages(sink, error))
        return NULL;
    sink->has_records = true;
    uint8_t *at = size > capacity(sink) ? room_for_large(sink, bucket, size, error)
                                        : room_in_page(sink, bucket, size, error);
    return at ? gk_record_store_sizes(at, key_size, value_size) : NULL;
}

gk_status gk_sink_close(gk_sink *sink, gk_error *error) {
    gk_status status = gk_sink_spill_large(sink, error);
    if (!status) status = close_pages(sink, error);
    gk_sink_release(sink);
    return status;
}

void gk_sink_release(gk_sink *sink) {
    gk_free(sink->pages);
    gk_buf_release(&sink->large);
    sink->pages = NULL;
}
