#include "sort/pager.h"

#include <stdlib.h>

#include "base/huge_alloc.h"

enum { SMALL_SLAB_PAGES = 8 };

void gk_pager_init(gk_pager *pager, gk_budget *budget, const char *folder, size_t page_size,
                   size_t keep) {
    *pager = (gk_pager){.budget = budget,
                        .folder = folder,
                        .page_size = page_size,
                        .keep = keep,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .slabs.budget = budget,
                        .file = GK_TEMP_FILE_INIT,
                        .free_slots.budget = budget};
}

void gk_pager_release(gk_pager *pager) {
    for (size_t i = 0; i < GK_LENGTH(gk_bytes, &pager->slabs); i++) {
        gk_bytes slab = GK_ITEMS(gk_bytes, &pager->slabs)[i];
        gk_huge_free(pager->budget, slab);
    }
    gk_buf_release(&pager->slabs);
    gk_buf_release(&pager->free_slots);
    gk_temp_file_close(&pager->file);
    pthread_mutex_destroy(&pager->lock);
}

static void free_page(gk_pager *pager, uint8_t *page) {
    memcpy(page, &pager->free_pages, sizeof(void *));
    pager->free_pages = page;
}

/* Slabs that overlap compare as equal, so that a search for a page finds its slab. */
static int compare_slabs(const void *a, const void *b) {
    const gk_bytes *x = a;
    const gk_bytes *y = b;
    return ((uintptr_t)x->data >= (uintptr_t)y->data + y->size) -
           ((uintptr_t)y->data >= (uintptr_t)x->data + x->size);
}

static size_t slab_of(const gk_pager *pager, const uint8_t *page) {
    const gk_bytes *slabs = GK_ITEMS(gk_bytes, &pager->slabs);
    const gk_bytes *found = bsearch(&(gk_bytes){page, 1}, slabs, GK_LENGTH(gk_bytes, &pager->slabs),
                                    sizeof *slabs, compare_slabs);
    return (size_t)(found - slabs);
}

static uint8_t *next_free(const uint8_t *page) {
    uint8_t *next;
    memcpy(&next, page, sizeof next);
    return next;
}

/* Frees slabs whose pages are all free, until that makes `wanted` bytes. Returns what it has freed.
 */
static size_t free_slabs(gk_pager *pager, size_t wanted) {
    gk_bytes *slabs = GK_ITEMS(gk_bytes, &pager->slabs);
    size_t count = GK_LENGTH(gk_bytes, &pager->slabs);
    size_t *free_bytes = count ? gk_alloc(pager->budget, count, sizeof *free_bytes) : NULL;
    size_t freed = 0;
    if (!free_bytes) return 0;
    qsort(slabs, count, sizeof *slabs, compare_slabs);
    for (const uint8_t *page = pager->free_pages; page; page = next_free(page))
        free_bytes[slab_of(pager, page)] += pager->page_size;
    /* From here on, only the slabs that are to go have any. */
    for (size_t i = 0; i < count; i++) {
        if (freed >= wanted || free_bytes[i] + pager->page_size <= slabs[i].size) free_bytes[i] = 0;
        if (free_bytes[i]) freed += slabs[i].size;
    }
    uint8_t *page = pager->free_pages;
    pager->free_pages = NULL;
    for (uint8_t *next; page; page = next) {
        next = next_free(page);
        if (!free_bytes[slab_of(pager, page)]) free_page(pager, page);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (free_bytes[i])
            gk_huge_free(pager->budget, slabs[i]);
        else
            slabs[kept++] = slabs[i];
    }
    pager->slabs.size = kept * sizeof *slabs;
    gk_free(free_bytes);
    return freed;
}

/* A small loan replaces free slabs even if there is room beside them, so that it does not raise the
 * peak. For a large one, making those slabs again would cost too much. */
bool gk_pager_lend(gk_pager *pager, size_t size) {
    size_t taken = 0;
    if (size > pager->keep / 2) return false;
    for (size_t i = 0; i < GK_LENGTH(gk_bytes, &pager->slabs); i++)
        taken += GK_ITEMS(gk_bytes, &pager->slabs)[i].size;
    size_t excess = taken + size - gk_min(taken + size, pager->keep);
    if (free_slabs(pager, gk_max(excess, size <= pager->keep / 16 ? size : 0)) < excess)
        return false;
    pager->keep -= size;
    return true;
}

void gk_pager_repay(gk_pager *pager, size_t size) {
    pager->keep += size;
}

/* Small builds and small budgets get small slabs. The rest get huge pages, without which
 * distributing records over a thousand pages at once would miss the TLB on every record. */
static bool add_slab(gk_pager *pager) {
    size_t size = SMALL_SLAB_PAGES * pager->page_size;
    if (pager->keep >= 16 * GK_HUGE_PAGE &&
        GK_LENGTH(gk_bytes, &pager->slabs) * size >= GK_HUGE_PAGE)
        size = GK_HUGE_PAGE;
    if (!gk_buf_room(&pager->slabs, sizeof(gk_bytes))) return false;
    gk_bytes slab = {gk_huge_alloc(pager->budget, size), size};
    if (!slab.data) return false;
    gk_buf_add(&pager->slabs, &slab, sizeof slab);
    pager->unused = slab;
    return true;
}

uint8_t *gk_pager_take(gk_pager *pager) {
    pthread_mutex_lock(&pager->lock);
    uint8_t *page = pager->free_pages;
    if (page) {
        pager->free_pages = next_free(page);
    } else if (pager->unused.size >= pager->page_size || add_slab(pager)) {
        page = (uint8_t *)pager->unused.data;
        pager->unused = gk_bytes_after(pager->unused, pager->page_size);
    }
    pthread_mutex_unlock(&pager->lock);
    return page;
}

static uint64_t take_slots(gk_pager *pager, size_t size) {
    pager->spilled += size;
    pager->largest = gk_max(pager->largest, size);
    if (size <= pager->page_size && pager->free_slots.size) {
        pager->free_slots.size -= 8;
        return gk_load64(pager->free_slots.data + pager->free_slots.size);
    }
    uint64_t offset = pager->file_size;
    pager->file_size += (size + pager->page_size - 1) / pager->page_size * pager->page_size;
    return offset;
}

gk_status gk_pager_spill(gk_pager *pager, gk_page *page, gk_error *error) {
    gk_bytes bytes = {page->at.data, page->size};
    pthread_mutex_lock(&pager->lock);
    gk_status status = GK_OK;
    if (pager->file.fd < 0) status = gk_temp_file_open(&pager->file, pager->folder, error);
    page->at.offset = take_slots(pager, bytes.size);
    page->spilled = true;
    pthread_mutex_unlock(&pager->lock);
    return status ? status : gk_temp_file_write(&pager->file, bytes, page->at.offset, error);
}

gk_status gk_pager_store(gk_pager *pager, gk_page *page, gk_error *error) {
    pthread_mutex_lock(&pager->lock);
    bool kept = pager->kept + pager->page_size <= pager->keep;
    if (kept) pager->kept += pager->page_size;
    pthread_mutex_unlock(&pager->lock);
    if (kept) return GK_OK;
    uint8_t *data = page->at.data;
    gk_status status = gk_pager_spill(pager, page, error);
    pthread_mutex_lock(&pager->lock);
    free_page(pager, data);
    pthread_mutex_unlock(&pager->lock);
    return status;
}

gk_status gk_pager_load(const gk_pager *pager, const gk_page *page, gk_buf *space, uint8_t **data,
                        gk_error *error) {
    *data = page->spilled ? gk_buf_extend(space, gk_page_space(page)) : page->at.data;
    if (!*data) return gk_fail_memory(error, space->budget);
    return page->spilled ? gk_pager_copy(pager, page, *data, error) : GK_OK;
}

gk_status gk_pager_copy(const gk_pager *pager, const gk_page *page, void *copy, gk_error *error) {
    if (page->spilled)
        return gk_temp_file_read(&pager->file, copy, page->size, page->at.offset, error);
    memcpy(copy, page->at.data, page->size);
    return GK_OK;
}

gk_status gk_pager_update(const gk_pager *pager, const gk_page *page, const uint8_t *data,
                          gk_error *error) {
    if (!page->spilled) return GK_OK;
    return gk_temp_file_write(&pager->file, (gk_bytes){data, page->size}, page->at.offset, error);
}

/* A slot that cannot be listed for want of memory is merely not used again. */
void gk_pager_drop(gk_pager *pager, const gk_page *pages, size_t count) {
    pthread_mutex_lock(&pager->lock);
    for (const gk_page *page = pages; count > 0; page++, count--) {
        if (!page->spilled) {
            free_page(pager, page->at.data);
            pager->kept -= pager->page_size;
        }
        for (size_t done = 0; page->spilled && done < page->size; done += pager->page_size)
            gk_buf_add64(&pager->free_slots, page->at.offset + done);
    }
    pthread_mutex_unlock(&pager->lock);
}
