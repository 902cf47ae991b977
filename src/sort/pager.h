/* Holds pages of records: in memory up to a limit, and past it in one temporary file, whose space
 * is used again as pages are dropped. Safe for many threads at once. */
#ifndef GK_SORT_PAGER_H
#define GK_SORT_PAGER_H

#include <pthread.h>

#include "base/buf.h"
#include "base/temp_file.h"

typedef struct {
    union {
        uint8_t *data;
        uint64_t offset; /* if spilled */
    } at;
    uint32_t size;
    uint32_t count : 30;    /* of records */
    uint32_t has_words : 1; /* The records are words, as record.h describes. */
    uint32_t spilled : 1;
} gk_page;

/* Returns the space that a spilled page takes when it is loaded, which keeps the next one aligned.
 */
static inline size_t gk_page_space(const gk_page *page) {
    return ((size_t)page->size + 7) / 8 * 8;
}

/* Returns the bytes of a page of words as those, which are aligned. */
static inline uint64_t *gk_page_words(uint8_t *data) {
    return (uint64_t *)(void *)data;
}

typedef struct {
    gk_budget *budget;
    const char *folder;
    size_t page_size; /* its last GK_SLACK bytes stay unused */
    size_t keep;
    pthread_mutex_t lock; /* guards what follows */
    size_t kept;
    void *free_pages; /* each starts with a pointer to the next */
    gk_buf slabs;
    gk_bytes unused; /* of the last slab */
    gk_temp_file file;
    uint64_t file_size;
    gk_buf free_slots; /* offsets in the file */
    uint64_t spilled;
    size_t largest; /* of the spilled pages, among which is every record that exceeds a page */
} gk_pager;

void gk_pager_init(gk_pager *pager, gk_budget *budget, const char *folder, size_t page_size,
                   size_t keep);
void gk_pager_release(gk_pager *pager);

/* Lends out some of the memory in which the pager may keep pages: at most half, and none that is in
 * use. Returns false if it cannot. No other thread may use the pager during a loan or its
 * repayment. */
bool gk_pager_lend(gk_pager *pager, size_t size);
void gk_pager_repay(gk_pager *pager, size_t size);

/* Returns the memory for one page, or NULL. */
uint8_t *gk_pager_take(gk_pager *pager);

/* Takes back a page from gk_pager_take that has been filled, to keep or to spill. */
gk_status gk_pager_store(gk_pager *pager, gk_page *page, gk_error *error);

/* Spills a page of any size, whose memory stays the caller's. */
gk_status gk_pager_spill(gk_pager *pager, gk_page *page, gk_error *error);

/* Gives a page's bytes. A spilled page is read to the end of `space`, which must not move. */
gk_status gk_pager_load(const gk_pager *pager, const gk_page *page, gk_buf *space, uint8_t **data,
                        gk_error *error);

gk_status gk_pager_copy(const gk_pager *pager, const gk_page *page, void *copy, gk_error *error);

/* Writes back the changes that were made to the bytes of a loaded page. */
gk_status gk_pager_update(const gk_pager *pager, const gk_page *page, const uint8_t *data,
                          gk_error *error);

void gk_pager_drop(gk_pager *pager, const gk_page *pages, size_t count);

#endif
