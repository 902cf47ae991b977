/* An external distribution sort, of records that are plain bytes.
 *
 * Each worker distributes records into buckets through its own sink. The caller picks the bucket,
 * and every record of a bucket must sort before those of the next; one bucket will always do. Once
 * the sinks are closed, sorted_scan.h splits the buckets that are too large, and sorts each in
 * memory. There is no merge phase, so every stage runs on all workers.
 *
 * Call order: open the sorter; open the sinks; add; close the sinks; gk_sorted_scan. Beside the
 * pager's pages, a sorter holds 16 bytes for each page, and a sink one open page for each bucket.
 */
#ifndef GK_SORT_SORTER_H
#define GK_SORT_SORTER_H

#include "sort/radix_sort.h"
#include "sort/workspace.h"

typedef struct {
    gk_buf pages;
    uint64_t bytes;
    uint64_t count;
    uint64_t words; /* how many of those records are words */
} gk_bucket;

/* All zeros is a sorter that can only be released. */
typedef struct {
    gk_workspace *workspace;
    gk_buf buckets; /* The pager's lock guards them. */
} gk_sorter;

gk_status gk_sorter_open(gk_sorter *sorter, gk_workspace *workspace, size_t buckets,
                         gk_error *error);

/* Pages that were not scanned stay with the pager. */
void gk_sorter_release(gk_sorter *sorter);

uint64_t gk_sorter_count(const gk_sorter *sorter);
bool gk_sorter_has_only_words(const gk_sorter *sorter);

/* Returns the memory that sorting a bucket takes, as words or as records. */
static inline uint64_t gk_bucket_weight(const gk_bucket *bucket, bool as_words) {
    return bucket->bytes + bucket->count * (as_words ? 2 * sizeof(uint64_t) : GK_SORT_COST);
}

/* Changes every record in place, keeping its sizes and its bucket. */
typedef void (*gk_rewrite)(const void *context, uint8_t *data, const gk_record *record);
gk_status gk_sorter_rewrite(gk_sorter *sorter, gk_rewrite rewrite, const void *context,
                            gk_error *error);

typedef struct {
    uint8_t *at;
    uint32_t room;  /* for records, in bytes */
    uint32_t count; /* of the records so far, or in a page of words, of those that still fit */
} gk_open_page;

/* A sink fills pages of words until it is given a record, and pages of records from then on. */
typedef struct {
    gk_sorter *sorter;
    gk_open_page *pages;
    gk_buf large; /* a record that no page can hold */
    size_t large_bucket;
    bool has_records;
} gk_sink;

gk_status gk_sink_open(gk_sink *sink, gk_sorter *sorter, gk_error *error);

/* Spills the record that was too large for a page, if there is one. Otherwise the next addition
 * does. */
gk_status gk_sink_spill_large(gk_sink *sink, gk_error *error);

/* Hands what remains to the sorter, and releases the sink. */
gk_status gk_sink_close(gk_sink *sink, gk_error *error);
void gk_sink_release(gk_sink *sink);

gk_status gk_sink_add_word(gk_sink *sink, size_t bucket, uint64_t word, gk_error *error);

/* Adds words, each to the bucket that it gives when shifted right. */
gk_status gk_sink_add_words(gk_sink *sink, unsigned shift, const uint64_t *words, size_t count,
                            gk_error *error);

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
