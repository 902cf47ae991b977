#include "builder/lookup/radix_index.h"

#include "base/huge_alloc.h"

/* A search ends with three steps over this many words, whatever is left, and so never branches. */
enum { LAST_STRETCH = 7 };

static size_t directory_size(const gk_radix_index *index) {
    return (index->slots + 1) * sizeof *index->directory;
}

static inline size_t slot_of(const gk_radix_index *index, uint64_t word) {
    uint64_t distance = word > index->least ? word - index->least : 0;
    return gk_min(distance >> index->shift, index->slots - 1);
}

/* A few far keys, such as -1 or 999999999 for "unknown", would crowd all others into one slot. The
 * directory then spans only the rest, and those share its first or last slot. */
static size_t count_outliers(const uint64_t *words, size_t count) {
    size_t few = count / 256;
    return words[count - 1 - few] - words[few] < (words[count - 1] - words[0]) / 4 ? few : 0;
}

bool gk_radix_index_build(gk_radix_index *index, const uint64_t *words, size_t count,
                          uint64_t ignored, size_t slots, gk_budget *budget) {
    *index = (gk_radix_index){.words = words, .count = count};
    if (count <= LAST_STRETCH) return true;
    size_t outliers = count_outliers(words, count);
    index->least = words[outliers] & ~ignored;
    uint64_t range = words[count - 1 - outliers] - index->least;
    index->shift = gk_bit_width(ignored);
    index->granule = gk_bit_width(count >> 32);
    while (index->shift < 63 && range >> index->shift >= slots)
        index->shift++;
    index->slots = (range >> index->shift) + 1;
    size_t size = directory_size(index);
    uint32_t *directory = index->directory =
        size >= GK_HUGE_PAGE ? gk_huge_alloc(budget, size) : gk_alloc(budget, size, 1);
    if (!directory) return false;
    /* First where each slot's words end, if it has any; then the gaps are filled. */
    for (size_t i = 0; i < count; i++)
        directory[slot_of(index, words[i]) + 1] = (uint32_t)((i + 1) >> index->granule);
    for (size_t slot = 1; slot <= index->slots; slot++)
        directory[slot] =
            directory[slot] > directory[slot - 1] ? directory[slot] : directory[slot - 1];
    return true;
}

void gk_radix_index_release(gk_radix_index *index, gk_budget *budget) {
    if (directory_size(index) >= GK_HUGE_PAGE)
        gk_huge_free(budget, (gk_bytes){(uint8_t *)index->directory, directory_size(index)});
    else
        gk_free(index->directory);
    *index = (gk_radix_index){0};
}

void gk_radix_probes_start(gk_radix_probe *searches, size_t count) {
    for (gk_radix_probe *search = searches; search < searches + count; search++) {
        const gk_radix_index *index = search->index;
        if (!index->directory) continue;
        search->low = slot_of(index, search->word);
        __builtin_prefetch(&index->directory[search->low]);
    }
}

/* Sets what is left to search, and prefetches what the next step will read. */
static inline void set_range(gk_radix_probe *search, size_t low, size_t size) {
    const gk_radix_index *index = search->index;
    search->size = size;
    search->low = low = gk_min(low, index->count - LAST_STRETCH);
    __builtin_prefetch(&index->words[low]);
    __builtin_prefetch(&index->words[low + gk_max(size / 2, LAST_STRETCH - 1)]);
}

void gk_radix_probes_narrow(gk_radix_probe *searches, size_t count) {
    for (gk_radix_probe *search = searches; search < searches + count; search++) {
        const gk_radix_index *index = search->index;
        search->size = 0;
        if (!index->directory) continue;
        const uint32_t *slot = &index->directory[search->low];
        size_t low = (size_t)slot[0] << index->granule;
        set_range(search, low,
                  gk_min((((size_t)slot[1] + 1) << index->granule) - 1, index->count) - low);
    }
}

static inline void halve(gk_radix_probe *search) {
    size_t half = search->size / 2;
    bool above = search->index->words[search->low + half] < search->word;
    set_range(search, search->low + (above ? search->size - half : 0), half);
}

static inline void finish(gk_radix_probe *search) {
    const gk_radix_index *index = search->index;
    size_t low = 0;
    if (index->directory) {
        low = search->low;
        low += (size_t)(index->words[low + 3] < search->word) * 4;
        low += (size_t)(index->words[low + 1] < search->word) * 2;
        low += index->words[low] < search->word;
    } else {
        for (size_t i = 0; i < index->count; i++)
            low += index->words[i] < search->word;
    }
    search->low = low;
}

/* Where keys crowd into one slot, the searches that are still wide take their steps in turn. */
void gk_radix_probes_finish(gk_radix_probe *searches, size_t count) {
    gk_radix_probe *wide[GK_PROBE_BATCH];
    size_t left = 0;
    for (gk_radix_probe *search = searches; search < searches + count; search++) {
        if (search->size > LAST_STRETCH)
            wide[left++] = search;
        else
            finish(search);
    }
    while (left) {
        for (size_t i = left; i-- > 0;) {
            halve(wide[i]);
            if (wide[i]->size > LAST_STRETCH) continue;
            finish(wide[i]);
            wide[i] = wide[--left];
        }
    }
}
