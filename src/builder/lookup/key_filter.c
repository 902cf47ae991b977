#include "builder/lookup/key_filter.h"

#include "base/hash.h"
#include "base/huge_alloc.h"

/* There are at least as many sets as key spaces, so equal words of two key spaces never share one.
 */
enum { WAYS = 4, LEAST_SETS = 1 << 16, SET_SIZE = WAYS * sizeof(uint64_t), AHEAD = 32 };

void gk_key_filter_release(gk_key_filter *filter) {
    gk_huge_free(filter->budget,
                 (gk_bytes){(const uint8_t *)filter->words, filter->sets * SET_SIZE});
    filter->words = NULL;
    filter->sets = filter->added = 0;
}

/* A small input is not worth a filter. Growing forgets the keys, which are few beside those to
 * come. */
static void grow(gk_key_filter *filter) {
    size_t sets = filter->sets ? 4 * filter->sets : LEAST_SETS;
    if (sets * SET_SIZE > filter->limit) sets /= 2;
    if (filter->added < gk_max(2 * filter->sets, LEAST_SETS) || sets < LEAST_SETS ||
        sets * SET_SIZE > filter->limit)
        return;
    gk_key_filter_release(filter);
    filter->words = gk_huge_alloc(filter->budget, sets * SET_SIZE);
    filter->sets = filter->words ? sets : 0;
}

/* These return whether a set has the key, and otherwise put it in place of the oldest. */

static inline bool check_word(uint64_t *set, uint64_t word) {
    if (word && (set[0] == word) | (set[1] == word) | (set[2] == word) | (set[3] == word))
        return true;
    memmove(set + 1, set, SET_SIZE - sizeof *set);
    set[0] = word;
    return false;
}

static inline bool check_hash(uint64_t *set, XXH128_hash_t hash) {
    if (((set[0] == hash.low64) & (set[1] == hash.high64)) |
        ((set[2] == hash.low64) & (set[3] == hash.high64)))
        return true;
    memcpy(set + 2, set, 2 * sizeof *set);
    set[0] = hash.low64;
    set[1] = hash.high64;
    return false;
}

static inline uint64_t *set_of(const gk_key_filter *filter, uint16_t key_space, uint64_t word) {
    uint64_t mixed = (word ^ word >> 32) * 0x9E3779B97F4A7C15U >> 32;
    return filter->words + WAYS * ((mixed + key_space) & (filter->sets - 1));
}

GK_INLINE size_t list_unseen(gk_key_filter filter, uint16_t key_space, gk_key_vector keys,
                             bool of_words, gk_selection selection, uint16_t *unseen) {
    XXH128_hash_t hashes[GK_BATCH_ROWS];
    uint64_t *sets[GK_BATCH_ROWS];
    size_t count = 0;
    for (size_t i = 0; i < selection.count; i++) {
        size_t row = selection.rows[i];
        if (of_words)
            hashes[i].low64 = keys.words[row];
        else
            hashes[i] = XXH3_128bits_withSeed(keys.bytes[row].data, keys.bytes[row].size,
                                              filter.seed + key_space);
        sets[i] = set_of(&filter, key_space, hashes[i].low64);
    }
    for (size_t i = 0; i < gk_min(AHEAD, selection.count); i++)
        __builtin_prefetch(sets[i]);
    for (size_t i = 0; i < selection.count; i++) {
        if (i + AHEAD < selection.count) __builtin_prefetch(sets[i + AHEAD]);
        if (!(of_words ? check_word(sets[i], hashes[i].low64) : check_hash(sets[i], hashes[i])))
            unseen[count++] = selection.rows[i];
    }
    return count;
}

size_t gk_key_filter_apply(gk_key_filter *filter, uint16_t key_space, gk_key_vector keys,
                           gk_selection selection, uint16_t *unseen) {
    size_t count = selection.count;
    grow(filter);
    if (!filter->words)
        memcpy(unseen, selection.rows, count * sizeof *unseen);
    else if (keys.words)
        count = list_unseen(*filter, key_space, keys, true, selection, unseen);
    else
        count = list_unseen(*filter, key_space, keys, false, selection, unseen);
    filter->added += count;
    return count;
}
