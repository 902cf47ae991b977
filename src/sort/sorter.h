/* An external distribution sort.
 *
 * Each worker deals records into buckets through its own sink; the caller picks the bucket, and
 * every record of a bucket must sort before those of the next. Once the sinks are closed,
 * gk_sorter_partition divides the buckets that are too large to sort in memory. drain.h then sorts
 * the buckets one by one. There is no merge, so every stage runs on all workers.
 *
 * Beside the pager's pages it holds 16 bytes a page, and a sink holds one open page a bucket. */
#ifndef GK_SORT_SORTER_H
#define GK_SORT_SORTER_H

#include "base/progress.h"
#include "base/tuning.h"
#include "sort/pager.h"
#include "sort/radix_sort.h"

typedef struct {
    gk_buf pages;
    uint64_t bytes;
    uint64_t count;
} gk_bucket;

/* The memory that sorting a bucket takes. */
static inline uint64_t gk_bucket_weight(const gk_bucket *bucket) {
    return bucket->bytes + bucket->count * GK_SORT_COST;
}

/* All zeros is a sorter that can only be released. */
typedef struct {
    gk_pager *pager; /* whose lock also guards the buckets */
    gk_buf buckets;
} gk_sorter;

gk_status gk_sorter_open(gk_sorter *sorter, gk_pager *pager, size_t buckets, gk_error *error);

/* Pages that were not drained stay with the pager. */
void gk_sorter_release(gk_sorter *sorter);

uint64_t gk_sorter_count(const gk_sorter *sorter);

/* Changes every record in place, keeping its sizes and its bucket. */
typedef void (*gk_rewrite)(const void *context, uint8_t *data, const gk_record *record);
gk_status gk_sorter_rewrite(gk_sorter *sorter, unsigned workers, gk_rewrite rewrite,
                            const void *context, gk_error *error);

gk_status gk_sorter_partition(gk_sorter *sorter, const gk_tuning *tuning, gk_meter *meter,
                              gk_error *error);

typedef struct {
    uint8_t *at;
    uint32_t room;
    uint32_t count;
} gk_open_page;

typedef struct {
    gk_sorter *sorter;
    gk_open_page *pages;
    gk_buf large; /* a record that no page can hold */
    size_t large_bucket;
} gk_sink;

gk_status gk_sink_open(gk_sink *sink, gk_sorter *sorter, gk_error *error);

/* Hands over a record that no page could hold, which otherwise waits for the next. */
gk_status gk_sink_spill_large(gk_sink *sink, gk_error *error);

/* Hands what remains to the sorter, and releases the sink. */
gk_status gk_sink_close(gk_sink *sink, gk_error *error);
void gk_sink_release(gk_sink *sink);

uint8_t *gk_sink_add_slowly(gk_sink *sink, size_t bucket, size_t key_size, size_t value_size,
                            gk_error *error);

/* Adds a record and returns where its bytes go, with GK_SLACK behind them; NULL on failure. */
static inline uint8_t *gk_sink_add(gk_sink *sink, size_t bucket, size_t key_size, size_t value_size,
                                   gk_error *error) {
    gk_open_page *page = &sink->pages[bucket];
    size_t size = 2 + key_size + value_size;
    if (__builtin_expect((key_size | value_size) >= 0x80 || size > page->room, 0))
        return gk_sink_add_slowly(sink, bucket, key_size, value_size, error);
    uint8_t *at = page->at;
    *page = (gk_open_page){at + size, page->room - (uint32_t)size, page->count + 1};
    __builtin_prefetch(at + 192, 1); /* the processor follows only a few streams by itself */
    at[0] = (uint8_t)key_size;
    at[1] = (uint8_t)value_size;
    return at + 2;
}

#endif
