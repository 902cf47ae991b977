#include "sort/slice.h"

enum { HEADROOM = GK_CHUNK_ROWS + 2 };

void gk_slice_init(gk_slice *slice, gk_worker *worker, const gk_drain_plan *plan) {
    gk_budget *budget = &worker->builder->budget;
    *slice = (gk_slice){.worker = worker, .plan = plan, .merged.budget = budget};
    slice->spilled.budget = slice->unsorted.budget = budget;
    slice->words.budget = slice->sorted.budget = budget;
    gk_merger_init(&slice->merger, plan->sorter == GK_OUTGOING, budget);
}

void gk_slice_release(gk_slice *slice) {
    gk_buf_release(&slice->spilled);
    gk_buf_release(&slice->unsorted);
    gk_buf_release(&slice->words);
    gk_buf_release(&slice->sorted);
    gk_merger_release(&slice->merger);
    gk_arena_release(&slice->merged);
}

/* Makes room for exactly this much, which a buffer's usual growth would exceed by half. */
static void *reserve(gk_buf *buf, size_t count, size_t size) {
    buf->size = 0;
    if (count * size >= buf->capacity) gk_buf_release(buf);
    return gk_buf_room(buf, count * size);
}

static bool make_room(gk_slice *slice) {
    size_t spilled = 0;
    slice->loaded = 0;
    for (size_t i = 0; i < slice->bucket_count; i++) {
        const gk_buf *pages = &slice->buckets[i].pages;
        slice->loaded += slice->buckets[i].count;
        for (size_t j = 0; j < GK_LENGTH(gk_page, pages); j++)
            if (GK_ITEMS(gk_page, pages)[j].spilled) spilled += GK_ITEMS(gk_page, pages)[j].size;
    }
    return slice->loaded <= INT32_MAX && reserve(&slice->spilled, spilled, 1) &&
           reserve(&slice->unsorted, slice->loaded, sizeof(gk_record)) &&
           reserve(&slice->words, 2 * slice->loaded, sizeof(uint64_t)) &&
           reserve(&slice->sorted, HEADROOM + slice->loaded + GK_AHEAD, sizeof(gk_record));
}

static gk_status list_records(gk_slice *slice, gk_error *error) {
    gk_record *record = GK_ITEMS(gk_record, &slice->unsorted);
    for (size_t i = 0; i < slice->bucket_count; i++) {
        const gk_buf *pages = &slice->buckets[i].pages;
        for (size_t j = 0; j < GK_LENGTH(gk_page, pages); j++) {
            const gk_page *page = &GK_ITEMS(gk_page, pages)[j];
            uint8_t *data;
            gk_status status =
                gk_pager_load(&slice->worker->builder->pager, page, &slice->spilled, &data, error);
            if (status) return status;
            for (const uint8_t *at = data, *end = data + page->size; at < end;) {
                __builtin_prefetch(at + 1024);
                at = gk_record_load(at, record++);
            }
        }
    }
    return GK_OK;
}

static inline bool same_key(const gk_record *a, const gk_record *b) {
    return gk_padded_equal(gk_record_key(a), gk_record_key(b));
}

static bool merges(const gk_slice *slice, const gk_record *record) {
    gk_on_conflict unused;
    return slice->plan->merges(slice->worker->builder, record, &unused);
}

static gk_status merge_into(gk_merger *merger, const gk_slice *slice, const gk_group *run,
                            gk_error *error) {
    gk_on_conflict on_conflict;
    slice->plan->merges(slice->worker->builder, run->records, &on_conflict);
    return gk_merger_add(merger, slice->worker, on_conflict, run->records, run->count, error);
}

static void set_ends_apart(gk_slice *slice) {
    gk_record *first = slice->first;
    gk_record *end = slice->end;
    if (merges(slice, first))
        while (slice->first < end && same_key(first, slice->first))
            slice->first++;
    if (merges(slice, end - 1))
        while (slice->end > slice->first && same_key(end - 1, slice->end - 1))
            slice->end--;
    slice->head = (gk_group){0, first, (size_t)(slice->first - first)};
    slice->tail = (gk_group){0, slice->end, (size_t)(end - slice->end)};
}

static gk_status merge_middle(gk_slice *slice, gk_error *error) {
    gk_record *kept = slice->first;
    for (gk_record *at = slice->first; at < slice->end;) {
        gk_prefetch_ahead(at);
        gk_group run = {0, at++, 1};
        for (; at < slice->end && same_key(run.records, at); at++)
            run.count++;
        if (run.count == 1 || !merges(slice, run.records)) {
            for (size_t i = 0; i < run.count; i++)
                *kept++ = run.records[i];
            continue;
        }
        gk_status status = merge_into(&slice->merger, slice, &run, error);
        if (!status) status = gk_merger_close(&slice->merger, &slice->merged, kept++, error);
        if (status) return status;
    }
    slice->end = kept;
    return GK_OK;
}

gk_status gk_slice_load(gk_slice *slice, gk_bucket *buckets, size_t count, gk_error *error) {
    slice->buckets = buckets;
    slice->bucket_count = count;
    if (!make_room(slice)) return gk_fail_memory(error, slice->sorted.budget);
    gk_status status = list_records(slice, error);
    if (status) return status;
    slice->first = GK_ITEMS(gk_record, &slice->sorted) + HEADROOM;
    slice->end = slice->first + slice->loaded;
    memset(slice->end, 0, GK_AHEAD * sizeof *slice->end);
    gk_radix_sort(GK_ITEMS(gk_record, &slice->unsorted), slice->first,
                  GK_ITEMS(uint64_t, &slice->words), slice->loaded);
    if (!slice->plan->merges) return GK_OK;
    set_ends_apart(slice);
    return merge_middle(slice, error);
}

/* Adds the head, and gives the up to two records that are then complete. */
static gk_status merge_head(gk_slice *slice, gk_merger *shared, bool last, gk_record *done,
                            size_t *count, gk_error *error) {
    const gk_group *head = &slice->head;
    gk_status status = GK_OK;
    if (shared->open &&
        !(head->count && gk_bytes_equal(gk_buf_bytes(&shared->key), gk_record_key(head->records))))
        status = gk_merger_close(shared, &slice->merged, &done[(*count)++], error);
    if (status || !head->count) return status;
    status = merge_into(shared, slice, head, error);
    if (status || (head->count == slice->loaded && !last)) return status;
    return gk_merger_close(shared, &slice->merged, &done[(*count)++], error);
}

gk_status gk_slice_merge_ends(gk_slice *slice, gk_merger *shared, bool last, gk_error *error) {
    gk_record done[2];
    size_t count = 0;
    gk_status status = merge_head(slice, shared, last, done, &count, error);
    if (status) return status;
    while (count)
        *--slice->first = done[--count];
    if (!slice->tail.count) return GK_OK;
    status = merge_into(shared, slice, &slice->tail, error);
    return status || !last ? status : gk_merger_close(shared, &slice->merged, slice->end++, error);
}

void gk_slice_drop(gk_slice *slice) {
    gk_builder *builder = slice->worker->builder;
    for (size_t i = 0; i < slice->bucket_count; i++) {
        gk_buf *pages = &slice->buckets[i].pages;
        gk_pager_drop(&builder->pager, GK_ITEMS(gk_page, pages), GK_LENGTH(gk_page, pages));
        gk_buf_release(pages);
    }
    gk_buf_reset(&slice->spilled, builder->tuning.max_slice);
    gk_arena_release(&slice->merged);
}
