#include "builder/lookup/key_filter.h"

#include "base/hash.h"
#include "base/huge_alloc.h"

/* With a set for each possible key space, one word in two key spaces never falls in one set. */
enum { WAYS = 4, LEAST_SETS = 1 << 16, SET_SIZE = WAYS * sizeof(uint64_t), AHEAD = 16 };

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

size_t gk_key_filter_apply(gk_key_filter *filter, uint16_t key_space, gk_key_vector keys,
                           gk_selection selection, uint16_t *unseen) {
    XXH128_hash_t hashes[GK_BATCH_ROWS];
    uint64_t *sets[GK_BATCH_ROWS];
    size_t count = 0;
    grow(filter);
    if (!filter->words) {
        memcpy(unseen, selection.rows, selection.count * sizeof *unseen);
        filter->added += selection.count;
        return selection.count;
    }
    gk_key_filter own = *filter;
    for (size_t i = 0; i < selection.count + AHEAD; i++) {
        if (i < selection.count) {
            size_t row = selection.rows[i];
            if (!keys.words)
                hashes[i] = XXH3_128bits_withSeed(keys.bytes[row].data, keys.bytes[row].size,
                                                  own.seed + key_space);
            uint64_t word = keys.words ? keys.words[row] : hashes[i].low64;
            uint64_t mixed = (word ^ word >> 32) * 0x9E3779B97F4A7C15U >> 32;
            sets[i] = own.words + WAYS * ((mixed + key_space) & (own.sets - 1));
            __builtin_prefetch(sets[i]);
        }
        if (i < AHEAD) continue;
        uint16_t row = selection.rows[i - AHEAD];
        if (!(keys.words ? check_word(sets[i - AHEAD], keys.words[row])
                         : check_hash(sets[i - AHEAD], hashes[i - AHEAD])))
            unseen[count++] = row;
    }
    filter->added += count;
    return count;
}
