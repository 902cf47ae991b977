#include "builder/lookup/radix_index.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/huge_alloc.h"

enum {
    /* A search ends with three steps over this many words, whatever is left, and so never branches.
     */
    LAST_STRETCH = 7,
    WORDS_PER_SLOT = 2,
    TAG_BITS = 16,
    LINE_TAGS = 29,
    TAGS_PER_SLOT = 13, /* at least, and less than twice as many: a slot then rarely has too many */
    AHEAD = 16,         /* searches between a prefetch and its use */
};

/* All that most searches read of a slot, in one cache line. */
typedef struct gk_tag_line {
    uint16_t tags[LINE_TAGS]; /* the low bits of its first words, less the least */
    uint16_t count;
    uint32_t start;
} tag_line;

GK_INLINE size_t slot_of(const gk_radix_index *index, uint64_t word) {
    uint64_t distance = word > index->least ? word - index->least : 0;
    return gk_min(distance >> index->shift, index->slots - 1);
}

/* A few far keys, such as -1 or 999999999 for "unknown", would crowd all others into one slot. The
 * directory then spans only the rest, and those share its first or last slot. */
static size_t count_outliers(const uint64_t *words, size_t count) {
    size_t few = count / 256;
    return words[count - 1 - few] - words[few] < (words[count - 1] - words[0]) / 4 ? few : 0;
}

static void choose_slots(gk_radix_index *index, uint64_t range, unsigned least_shift, size_t most) {
    index->shift = least_shift;
    while (index->shift < 63 && range >> index->shift >= most)
        index->shift++;
    index->slots = (range >> index->shift) + 1;
}

/* Chooses the slots for tags, and returns whether those fit. */
static bool choose_tags(gk_radix_index *index, uint64_t range, gk_radix_options options) {
#ifndef __SSE2__
    options.portable = true;
#endif
    choose_slots(index, range, 0, index->count / TAGS_PER_SLOT);
    if (index->shift > TAG_BITS && range >> TAG_BITS < index->count / 2)
        choose_slots(index, range, TAG_BITS, index->count);
    return !options.portable && !index->granule && index->shift <= TAG_BITS &&
           index->slots * (sizeof(uint32_t) + sizeof(tag_line)) <= options.memory;
}

/* The first and the last slot may hold far words too, whose tags prove nothing, so their lines stay
 * empty. */
static void fill_lines(const gk_radix_index *index) {
    for (size_t slot = 1; slot + 1 < index->slots; slot++) {
        uint32_t start = index->directory[slot];
        tag_line line = {.count = (uint16_t)gk_min(index->directory[slot + 1] - start, LINE_TAGS),
                         start};
        for (size_t i = 0; i < line.count; i++)
            line.tags[i] = (uint16_t)(index->words[start + i] - index->least);
        index->lines[slot] = line;
    }
}

bool gk_radix_index_build(gk_radix_index *index, const uint64_t *words, size_t count,
                          gk_radix_options options, gk_budget *budget) {
    *index = (gk_radix_index){.words = words, .count = count};
    if (count <= LAST_STRETCH) return true;
    size_t outliers = count_outliers(words, count);
    index->least = words[outliers];
    index->granule = gk_bit_width(count >> 32);
    uint64_t range = words[count - 1 - outliers] - index->least;
    bool tagged = choose_tags(index, range, options);
    if (!tagged)
        choose_slots(index, range, 0,
                     gk_min(count / WORDS_PER_SLOT, options.memory / sizeof(uint32_t)) + 1);
    index->size = (index->slots + 1) * sizeof(uint32_t) +
                  (tagged ? (index->slots + 1) * sizeof(tag_line) : 0);
    uint32_t *directory = index->directory = index->size >= GK_HUGE_PAGE
                                                 ? gk_huge_alloc(budget, index->size)
                                                 : gk_alloc(budget, index->size, 1);
    if (!directory) return false;
    /* Each slot first gets the end of its words, if it has any. Then the gaps are filled. */
    gk_radix_index own = *index;
    for (size_t i = 0; i < count; i++)
        directory[slot_of(&own, words[i]) + 1] = (uint32_t)((i + 1) >> own.granule);
    for (size_t slot = 1; slot <= own.slots; slot++)
        directory[slot] =
            directory[slot] > directory[slot - 1] ? directory[slot] : directory[slot - 1];
    if (!tagged) return true;
    uint8_t *end = (uint8_t *)(directory + own.slots + 1);
    index->lines = (tag_line *)(void *)(end + (0 - (uintptr_t)end) % sizeof(tag_line));
    fill_lines(index);
    return true;
}

void gk_radix_index_release(gk_radix_index *index, gk_budget *budget) {
    if (index->size >= GK_HUGE_PAGE)
        gk_huge_free(budget, (gk_bytes){(uint8_t *)index->directory, index->size});
    else
        gk_free(index->directory);
    *index = (gk_radix_index){0};
}

/* Returns the start of what is left to search, and prefetches what the next step will read. */
GK_INLINE size_t aim(const gk_radix_index *index, size_t low, size_t size) {
    low = gk_min(low, index->count - LAST_STRETCH);
    __builtin_prefetch(&index->words[low]);
    __builtin_prefetch(&index->words[low + gk_max(size / 2, LAST_STRETCH - 1)]);
    return low;
}

GK_INLINE size_t finish(const uint64_t *words, size_t low, uint64_t value) {
    low += (size_t)(words[low + 3] < value) * 4;
    low += (size_t)(words[low + 1] < value) * 2;
    return low + (words[low] < value);
}

/* Where words crowd into one slot, the searches that are still wide take their steps in turn. */
static void finish_wide(const gk_radix_index *index, const uint64_t *values, uint64_t *lows,
                        size_t *sizes, uint16_t *wide, size_t count) {
    while (count) {
        size_t left = 0;
        for (size_t j = 0; j < count; j++) {
            size_t i = wide[j];
            if (sizes[i] <= LAST_STRETCH) {
                lows[i] = finish(index->words, lows[i], values[i]);
                continue;
            }
            size_t half = sizes[i] / 2;
            bool above = index->words[lows[i] + half] < values[i];
            lows[i] = aim(index, lows[i] + (above ? sizes[i] - half : 0), half);
            sizes[i] = half;
            wide[left++] = (uint16_t)i;
        }
        count = left;
    }
}

static size_t count_below(const gk_radix_index *index, uint64_t value) {
    size_t below = 0;
    for (size_t i = 0; i < index->count; i++)
        below += index->words[i] < value;
    return below;
}

/* Gives the position of the first word that is not below each value. */
static void search(const gk_radix_index *index, const uint64_t *values, size_t count,
                   uint64_t *positions) {
    gk_radix_index own = *index;
    size_t sizes[GK_RADIX_BATCH];
    uint16_t wide[GK_RADIX_BATCH];
    size_t wide_count = 0;
    for (size_t i = 0; !own.directory && i < count; i++)
        positions[i] = count_below(&own, values[i]);
    for (size_t step = 0; own.directory && step < count + 2 * AHEAD; step++) {
        size_t i = step;
        if (i < count) __builtin_prefetch(&own.directory[positions[i] = slot_of(&own, values[i])]);
        if (step >= AHEAD && (i = step - AHEAD) < count) {
            const uint32_t *slot = &own.directory[positions[i]];
            size_t low = (size_t)slot[0] << own.granule;
            sizes[i] = gk_min((((size_t)slot[1] + 1) << own.granule) - 1, own.count) - low;
            positions[i] = aim(&own, low, sizes[i]);
        }
        if (step < 2 * AHEAD) continue;
        i = step - 2 * AHEAD;
        if (sizes[i] <= LAST_STRETCH)
            positions[i] = finish(own.words, positions[i], values[i]);
        else
            wide[wide_count++] = (uint16_t)i;
    }
    finish_wide(&own, values, positions, sizes, wide, wide_count);
}

static void find_among_words(const gk_radix_index *index, const uint64_t *values, size_t count,
                             uint64_t first, uint64_t *found) {
    search(index, values, count, found);
    for (size_t i = 0; i < count; i++)
        found[i] = found[i] < index->count && index->words[found[i]] == values[i] ? first + found[i]
                                                                                  : UINT64_MAX;
}

#ifdef __SSE2__

GK_INLINE uint32_t compare_tags(const tag_line *line, size_t half, __m128i wanted) {
    const __m128i *tags = (const __m128i *)(const void *)line + 2 * half;
    __m128i equal =
        _mm_packs_epi16(_mm_cmpeq_epi16(tags[0], wanted), _mm_cmpeq_epi16(tags[1], wanted));
    return (uint32_t)_mm_movemask_epi8(equal) << 16 * half;
}

/* Finds most values by their tags. It lists the others, and returns their number. */
static size_t find_by_tags(const gk_radix_index *index, const uint64_t *values, size_t count,
                           uint64_t first, uint64_t *found, uint16_t *rest) {
    gk_radix_index own = *index;
    const tag_line *lines[GK_RADIX_BATCH + AHEAD];
    size_t rest_count = 0;
    for (size_t i = 0; i < count; i++)
        lines[i] = &own.lines[gk_min((values[i] - own.least) >> own.shift, own.slots - 1)];
    for (size_t i = 0; i < AHEAD; i++) {
        lines[count + i] = own.lines;
        __builtin_prefetch(lines[i]);
    }
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(lines[i + AHEAD]);
        const tag_line *line = lines[i];
        __m128i wanted = _mm_set1_epi16((short)(values[i] - own.least));
        size_t at = (size_t)__builtin_ctz(compare_tags(line, 0, wanted) |
                                          compare_tags(line, 1, wanted) | 1U << LINE_TAGS);
        found[i] = first + line->start + at;
        if (__builtin_expect(at >= line->count, 0)) rest[rest_count++] = (uint16_t)i;
    }
    return rest_count;
}
#endif

void gk_radix_index_find(const gk_radix_index *index, const uint64_t *values, size_t count,
                         uint64_t first, uint64_t *found) {
#ifdef __SSE2__
    if (index->lines) {
        uint16_t rest[GK_RADIX_BATCH];
        uint64_t rest_values[GK_RADIX_BATCH];
        uint64_t rest_found[GK_RADIX_BATCH];
        size_t rest_count = find_by_tags(index, values, count, first, found, rest);
        for (size_t i = 0; i < rest_count; i++)
            rest_values[i] = values[rest[i]];
        if (rest_count) find_among_words(index, rest_values, rest_count, first, rest_found);
        for (size_t i = 0; i < rest_count; i++)
            found[rest[i]] = rest_found[i];
        return;
    }
#endif
    find_among_words(index, values, count, first, found);
}
