#include "sort/slice.h"

#include "sort/word_sort.h"

enum { HEADROOM = GK_GROUP_RECORDS + 2 };

void gk_slice_init(gk_slice *slice, gk_workspace *workspace, const gk_combiner *combiner,
                   unsigned worker) {
    gk_budget *budget = &workspace->budget;
    *slice = (gk_slice){workspace, combiner, worker, .combined.budget = budget};
    slice->spilled.budget = slice->unsorted.budget = budget;
    slice->words.budget = slice->sorted.budget = budget;
}

void gk_slice_release(gk_slice *slice) {
    gk_buf_release(&slice->spilled);
    gk_buf_release(&slice->unsorted);
    gk_buf_release(&slice->words);
    gk_buf_release(&slice->sorted);
    gk_arena_release(&slice->combined);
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
            if (GK_ITEMS(gk_page, pages)[j].spilled)
                spilled += gk_page_space(&GK_ITEMS(gk_page, pages)[j]);
    }
    return slice->loaded <= INT32_MAX && reserve(&slice->spilled, spilled, 1) &&
           reserve(&slice->unsorted, slice->loaded, sizeof(gk_record)) &&
           reserve(&slice->words, 2 * slice->loaded, sizeof(uint64_t)) &&
           reserve(&slice->sorted, HEADROOM + slice->loaded + GK_PREFETCH_DISTANCE,
                   sizeof(gk_record));
}

static gk_record *list_page(const gk_page *page, uint8_t *data, gk_record *record) {
    if (page->has_words) {
        for (size_t i = 0; i < page->count; i++)
            *record++ = gk_record_of_word(&gk_page_words(data)[i]);
        return record;
    }
    for (const uint8_t *at = data, *end = data + page->size; at < end;) {
        __builtin_prefetch(at + 1024);
        at = gk_record_load(at, record++);
    }
    return record;
}

static gk_status list_records(gk_slice *slice, gk_error *error) {
    gk_record *record = GK_ITEMS(gk_record, &slice->unsorted);
    for (size_t i = 0; i < slice->bucket_count; i++) {
        const gk_buf *pages = &slice->buckets[i].pages;
        for (size_t j = 0; j < GK_LENGTH(gk_page, pages); j++) {
            const gk_page *page = &GK_ITEMS(gk_page, pages)[j];
            uint8_t *data;
            gk_status status =
                gk_pager_load(&slice->workspace->pager, page, &slice->spilled, &data, error);
            if (status) return status;
            record = list_page(page, data, record);
        }
    }
    return GK_OK;
}

static inline bool same_key(const gk_record *a, const gk_record *b) {
    return gk_padded_equal(gk_record_key(a), gk_record_key(b));
}

static bool combines(const gk_slice *slice, const gk_record *record) {
    return slice->combiner->applies(slice->combiner->context, record);
}

static gk_status add_run(const gk_slice *slice, size_t state, const gk_record_group *run,
                         gk_error *error) {
    return slice->combiner->add(slice->combiner->context, state, slice->worker, run, error);
}

static gk_status finish_run(gk_slice *slice, size_t state, gk_record *combined, gk_error *error) {
    return slice->combiner->finish(slice->combiner->context, state, &slice->combined, combined,
                                   error);
}

static void set_ends_apart(gk_slice *slice) {
    gk_record *first = slice->first;
    gk_record *end = slice->end;
    if (combines(slice, first))
        while (slice->first < end && same_key(first, slice->first))
            slice->first++;
    if (combines(slice, end - 1))
        while (slice->end > slice->first && same_key(end - 1, slice->end - 1))
            slice->end--;
    slice->head = (gk_record_group){.records = first, .count = (size_t)(slice->first - first)};
    slice->tail = (gk_record_group){.records = slice->end, .count = (size_t)(end - slice->end)};
}

static gk_status combine_middle(gk_slice *slice, gk_error *error) {
    gk_record *kept = slice->first;
    for (gk_record *at = slice->first; at < slice->end;) {
        gk_prefetch_ahead(at);
        gk_record_group run = {.records = at++, .count = 1};
        for (; at < slice->end && same_key(run.records, at); at++)
            run.count++;
        if (run.count == 1 || !combines(slice, run.records)) {
            for (size_t i = 0; i < run.count; i++)
                *kept++ = run.records[i];
            continue;
        }
        gk_status status = add_run(slice, slice->worker, &run, error);
        if (!status) status = finish_run(slice, slice->worker, kept++, error);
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
    memset(slice->end, 0, GK_PREFETCH_DISTANCE * sizeof *slice->end);
    gk_radix_sort(GK_ITEMS(gk_record, &slice->unsorted), slice->first,
                  GK_ITEMS(uint64_t, &slice->words), slice->loaded);
    if (!slice->combiner) return GK_OK;
    set_ends_apart(slice);
    return combine_middle(slice, error);
}

gk_status gk_slice_load_words(gk_slice *slice, gk_bucket *buckets, size_t count, uint64_t **sorted,
                              gk_error *error) {
    slice->buckets = buckets;
    slice->bucket_count = count;
    slice->loaded = 0;
    for (size_t i = 0; i < count; i++)
        slice->loaded += buckets[i].count;
    size_t room = HEADROOM + slice->loaded;
    if (slice->loaded > INT32_MAX || !reserve(&slice->words, 2 * room, sizeof(uint64_t)))
        return gk_fail_memory(error, slice->words.budget);
    uint64_t *words = GK_ITEMS(uint64_t, &slice->words) + HEADROOM;
    uint64_t *end = words;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < GK_LENGTH(gk_page, &buckets[i].pages); j++) {
            const gk_page *page = &GK_ITEMS(gk_page, &buckets[i].pages)[j];
            gk_status status = gk_pager_copy(&slice->workspace->pager, page, end, error);
            if (status) return status;
            end += page->count;
        }
    }
    gk_slice_drop(slice);
    *sorted = gk_word_sort(words, words + room, slice->loaded);
    return GK_OK;
}

static gk_status extend_open_run(gk_slice *slice, gk_open_run *run, const gk_record_group *records,
                                 gk_error *error) {
    if (!run->open) {
        run->key.size = 0;
        gk_buf_add_bytes(&run->key, gk_record_key(records->records));
    }
    run->open = true;
    gk_status status = gk_buf_check(&run->key, error);
    return status ? status : add_run(slice, slice->workspace->tuning.workers, records, error);
}

static gk_status close_run(gk_slice *slice, gk_open_run *run, gk_record *combined,
                           gk_error *error) {
    run->open = false;
    return finish_run(slice, slice->workspace->tuning.workers, combined, error);
}

/* Adds the head to the open run, and gives the up to two records that are then complete. */
static gk_status combine_head(gk_slice *slice, gk_open_run *run, bool last, gk_record *done,
                              size_t *count, gk_error *error) {
    const gk_record_group *head = &slice->head;
    gk_status status = GK_OK;
    if (run->open &&
        !(head->count && gk_bytes_equal(gk_buf_bytes(&run->key), gk_record_key(head->records))))
        status = close_run(slice, run, &done[(*count)++], error);
    if (status || !head->count) return status;
    status = extend_open_run(slice, run, head, error);
    if (status || (head->count == slice->loaded && !last)) return status;
    return close_run(slice, run, &done[(*count)++], error);
}

gk_status gk_slice_combine_ends(gk_slice *slice, gk_open_run *run, bool last, gk_error *error) {
    gk_record done[2];
    size_t count = 0;
    gk_status status = combine_head(slice, run, last, done, &count, error);
    if (status) return status;
    while (count)
        *--slice->first = done[--count];
    if (!slice->tail.count) return GK_OK;
    status = extend_open_run(slice, run, &slice->tail, error);
    return status || !last ? status : close_run(slice, run, slice->end++, error);
}

void gk_slice_drop(gk_slice *slice) {
    for (size_t i = 0; i < slice->bucket_count; i++) {
        gk_buf *pages = &slice->buckets[i].pages;
        gk_pager_drop(&slice->workspace->pager, GK_ITEMS(gk_page, pages),
                      GK_LENGTH(gk_page, pages));
        gk_buf_release(pages);
    }
    gk_buf_reset(&slice->spilled, slice->workspace->tuning.max_slice);
    gk_arena_release(&slice->combined);
}
