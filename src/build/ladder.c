#include "build/ladder.h"

#include "base/slab.h"

/* A search ends with three steps over this many words, whatever is left, and so never branches. */
enum { LAST_STRETCH = 7 };

static size_t directory_size(const gk_ladder *ladder) {
    return (ladder->slots + 1) * sizeof *ladder->directory;
}

bool gk_ladder_build(gk_ladder *ladder, const uint64_t *words, size_t count, uint64_t ignored,
                     size_t slots, gk_budget *budget) {
    *ladder = (gk_ladder){.words = words, .count = count};
    if (count <= LAST_STRETCH) return true;
    ladder->least = words[0] & ~ignored;
    uint64_t range = words[count - 1] - ladder->least;
    ladder->shift = gk_bit_width(ignored);
    ladder->granule = gk_bit_width(count >> 32);
    while (ladder->shift < 63 && range >> ladder->shift >= slots)
        ladder->shift++;
    ladder->slots = (range >> ladder->shift) + 1;
    size_t size = directory_size(ladder);
    uint32_t *directory = ladder->directory =
        size >= GK_HUGE_PAGE ? gk_slab_alloc(budget, size) : gk_alloc(budget, size, 1);
    if (!directory) return false;
    /* First where each slot's words end, if it has any; then the gaps are filled. */
    for (size_t i = 0; i < count; i++)
        directory[((words[i] - ladder->least) >> ladder->shift) + 1] =
            (uint32_t)((i + 1) >> ladder->granule);
    for (size_t slot = 1; slot <= ladder->slots; slot++)
        directory[slot] =
            directory[slot] > directory[slot - 1] ? directory[slot] : directory[slot - 1];
    return true;
}

void gk_ladder_release(gk_ladder *ladder, gk_budget *budget) {
    if (directory_size(ladder) >= GK_HUGE_PAGE)
        gk_slab_free(budget, (gk_bytes){(uint8_t *)ladder->directory, directory_size(ladder)});
    else
        gk_free(ladder->directory);
    *ladder = (gk_ladder){0};
}

static inline void aim(gk_climb *climb) {
    const gk_ladder *ladder = climb->ladder;
    if (!ladder->directory) return;
    uint64_t distance = climb->word > ladder->least ? climb->word - ladder->least : 0;
    climb->low = gk_min(distance >> ladder->shift, ladder->slots - 1);
    __builtin_prefetch(&ladder->directory[climb->low]);
}

/* Prefetches what the next step will read, and returns whether that is not yet the last. */
static inline bool prepare(gk_climb *climb) {
    const gk_ladder *ladder = climb->ladder;
    if (climb->size > LAST_STRETCH) {
        __builtin_prefetch(&ladder->words[climb->low + climb->size / 2]);
        return true;
    }
    climb->low = gk_min(climb->low, ladder->count - LAST_STRETCH);
    __builtin_prefetch(&ladder->words[climb->low]);
    __builtin_prefetch(&ladder->words[climb->low + 3]);
    return false;
}

static inline bool narrow(gk_climb *climb) {
    const gk_ladder *ladder = climb->ladder;
    if (!ladder->directory) return false;
    const uint32_t *slot = &ladder->directory[climb->low];
    size_t end = gk_min((((size_t)slot[1] + 1) << ladder->granule) - 1, ladder->count);
    climb->low = (size_t)slot[0] << ladder->granule;
    climb->size = end - climb->low;
    return prepare(climb);
}

static inline bool halve(gk_climb *climb) {
    size_t half = climb->size / 2;
    bool above = climb->ladder->words[climb->low + half] < climb->word;
    climb->low += above ? climb->size - half : 0;
    climb->size = half;
    return prepare(climb);
}

static inline void finish(gk_climb *climb) {
    const gk_ladder *ladder = climb->ladder;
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

enum { AT_ONCE = 256 };

static void search_some(gk_climb *climbs, size_t count) {
    gk_climb *unfinished[AT_ONCE + 1];
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        aim(&climbs[i]);
    for (size_t i = 0; i < count; i++) {
        unfinished[left] = &climbs[i];
        left += narrow(&climbs[i]);
    }
    while (left) {
        size_t before = left;
        left = 0;
        for (size_t i = 0; i < before; i++) {
            gk_climb *climb = unfinished[left] = unfinished[i];
            left += halve(climb);
        }
    }
    for (size_t i = 0; i < count; i++)
        finish(&climbs[i]);
}

void gk_ladder_search(gk_climb *climbs, size_t count) {
    for (size_t done = 0; done < count; done += AT_ONCE)
        search_some(climbs + done, gk_min(count - done, AT_ONCE));
}
