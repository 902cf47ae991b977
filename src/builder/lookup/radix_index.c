#include "builder/lookup/radix_index.h"

#include "base/huge_alloc.h"

/* A search ends with three steps over this many words, whatever is left, and so never branches. */
enum { LAST_STRETCH = 7 };

static size_t directory_size(const gk_radix_index *ladder) {
    return (ladder->slots + 1) * sizeof *ladder->directory;
}

static inline size_t slot_of(const gk_radix_index *ladder, uint64_t word) {
    uint64_t distance = word > ladder->least ? word - ladder->least : 0;
    return gk_min(distance >> ladder->shift, ladder->slots - 1);
}

/* A few far keys, such as -1 or 999999999 for "unknown", would crowd all others into one slot. The
 * directory then spans only the rest, and those share its first or last slot. */
static size_t count_outliers(const uint64_t *words, size_t count) {
    size_t few = count / 256;
    return words[count - 1 - few] - words[few] < (words[count - 1] - words[0]) / 4 ? few : 0;
}

bool gk_radix_index_build(gk_radix_index *ladder, const uint64_t *words, size_t count,
                          uint64_t ignored, size_t slots, gk_budget *budget) {
    *ladder = (gk_radix_index){.words = words, .count = count};
    if (count <= LAST_STRETCH) return true;
    size_t outliers = count_outliers(words, count);
    ladder->least = words[outliers] & ~ignored;
    uint64_t range = words[count - 1 - outliers] - ladder->least;
    ladder->shift = gk_bit_width(ignored);
    ladder->granule = gk_bit_width(count >> 32);
    while (ladder->shift < 63 && range >> ladder->shift >= slots)
        ladder->shift++;
    ladder->slots = (range >> ladder->shift) + 1;
    size_t size = directory_size(ladder);
    uint32_t *directory = ladder->directory =
        size >= GK_HUGE_PAGE ? gk_huge_alloc(budget, size) : gk_alloc(budget, size, 1);
    if (!directory) return false;
    /* First where each slot's words end, if it has any; then the gaps are filled. */
    for (size_t i = 0; i < count; i++)
        directory[slot_of(ladder, words[i]) + 1] = (uint32_t)((i + 1) >> ladder->granule);
    for (size_t slot = 1; slot <= ladder->slots; slot++)
        directory[slot] =
            directory[slot] > directory[slot - 1] ? directory[slot] : directory[slot - 1];
    return true;
}

void gk_radix_index_release(gk_radix_index *ladder, gk_budget *budget) {
    if (directory_size(ladder) >= GK_HUGE_PAGE)
        gk_huge_free(budget, (gk_bytes){(uint8_t *)ladder->directory, directory_size(ladder)});
    else
        gk_free(ladder->directory);
    *ladder = (gk_radix_index){0};
}

void gk_radix_probes_start(gk_radix_probe *climbs, size_t count) {
    for (gk_radix_probe *climb = climbs; climb < climbs + count; climb++) {
        const gk_radix_index *ladder = climb->ladder;
        if (!ladder->directory) continue;
        climb->low = slot_of(ladder, climb->word);
        __builtin_prefetch(&ladder->directory[climb->low]);
    }
}

/* Sets what is left to search, and prefetches what the next step will read. */
static inline void leave(gk_radix_probe *climb, size_t low, size_t size) {
    const gk_radix_index *ladder = climb->ladder;
    climb->size = size;
    climb->low = low = gk_min(low, ladder->count - LAST_STRETCH);
    __builtin_prefetch(&ladder->words[low]);
    __builtin_prefetch(&ladder->words[low + gk_max(size / 2, LAST_STRETCH - 1)]);
}

void gk_radix_probes_narrow(gk_radix_probe *climbs, size_t count) {
    for (gk_radix_probe *climb = climbs; climb < climbs + count; climb++) {
        const gk_radix_index *ladder = climb->ladder;
        climb->size = 0;
        if (!ladder->directory) continue;
        const uint32_t *slot = &ladder->directory[climb->low];
        size_t low = (size_t)slot[0] << ladder->granule;
        leave(climb, low,
              gk_min((((size_t)slot[1] + 1) << ladder->granule) - 1, ladder->count) - low);
    }
}

static inline void halve(gk_radix_probe *climb) {
    size_t half = climb->size / 2;
    bool above = climb->ladder->words[climb->low + half] < climb->word;
    leave(climb, climb->low + (above ? climb->size - half : 0), half);
}

static inline void finish(gk_radix_probe *climb) {
    const gk_radix_index *ladder = climb->ladder;
    size_t low = 0;
    if (ladder->directory) {
        low = climb->low;
        low += (size_t)(ladder->words[low + 3] < climb->word) * 4;
        low += (size_t)(ladder->words[low + 1] < climb->word) * 2;
        low += ladder->words[low] < climb->word;
    } else {
        for (size_t i = 0; i < ladder->count; i++)
            low += ladder->words[i] < climb->word;
    }
    climb->low = low;
}

/* Where keys crowd into one slot, the searches that are still wide take their steps in turn. */
void gk_radix_probes_finish(gk_radix_probe *climbs, size_t count) {
    gk_radix_probe *wide[GK_PROBE_BATCH];
    size_t left = 0;
    for (gk_radix_probe *climb = climbs; climb < climbs + count; climb++) {
        if (climb->size > LAST_STRETCH)
            wide[left++] = climb;
        else
            finish(climb);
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
