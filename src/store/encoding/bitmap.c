#include "store/encoding/bitmap.h"

#include "base/system.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

void gk_bitmap_add(gk_buf *out, const uint8_t *flags, size_t size) {
    uint8_t *bits = gk_buf_extend(out, (size + 7) / 8);
    /* The product gathers the lowest bit of each of eight bytes in its top byte. */
    for (size_t i = 0; bits && i < (size + 7) / 8; i++)
        bits[i] = (uint8_t)(gk_load64(flags + 8 * i) * 0x0102040810204080U >> 56);
}

/* Rank and select are each compiled twice, since the instructions that count and find bits are not
 * on every processor. */

GK_INLINE size_t rank(gk_bitmap bitmap, size_t at, size_t end) {
    size_t count = 0;
    for (; at + GK_BITMAP_STEP < end; at += GK_BITMAP_STEP)
        count += (size_t)__builtin_popcountll(gk_bitmap_word(bitmap, at));
    if (at >= end) return count;
    return count + (size_t)__builtin_popcountll(gk_bitmap_word(bitmap, at) << (64 - (end - at)));
}

/* Clears the lowest set bits of a word. */
typedef uint64_t (*bit_dropper)(uint64_t word, size_t count);

GK_INLINE size_t select_with(bit_dropper drop, gk_bitmap bitmap, bool set, size_t at,
                             size_t skipped) {
    uint64_t flip = set ? 0 : gk_byte_mask(GK_BITMAP_STEP / 8);
    for (; at < bitmap.size; at += GK_BITMAP_STEP) {
        uint64_t word = gk_bitmap_word(bitmap, at) ^ flip;
        size_t count = (size_t)__builtin_popcountll(word);
        if (skipped < count) return at + (size_t)__builtin_ctzll(drop(word, skipped));
        skipped -= count;
    }
    return at;
}

static inline uint64_t drop_portable(uint64_t word, size_t count) {
    while (count--)
        word &= word - 1;
    return word;
}

#ifdef __x86_64__

GK_AVX2 static inline uint64_t drop_avx2(uint64_t word, size_t count) {
    return _pdep_u64(UINT64_MAX << count, word);
}

GK_AVX2 static size_t rank_avx2(gk_bitmap bitmap, size_t at, size_t end) {
    return rank(bitmap, at, end);
}

GK_AVX2 static size_t select_avx2(gk_bitmap bitmap, bool set, size_t at, size_t skipped) {
    return select_with(drop_avx2, bitmap, set, at, skipped);
}

#endif

size_t gk_bitmap_rank(gk_bitmap bitmap, size_t at, size_t end) {
#ifdef __x86_64__
    if (gk_system_has_avx2()) return rank_avx2(bitmap, at, end);
#endif
    return rank(bitmap, at, end);
}

size_t gk_bitmap_select(gk_bitmap bitmap, bool set, size_t at, size_t skipped) {
#ifdef __x86_64__
    if (skipped > 1 && gk_system_has_avx2()) return select_avx2(bitmap, set, at, skipped);
#endif
    return select_with(drop_portable, bitmap, set, at, skipped);
}

/* A nibble at a time, it writes four positions and keeps as many as the nibble has set bits, so
 * that no branch depends on the bits. */
size_t gk_bitmap_list(gk_bitmap bitmap, size_t at, size_t count, uint16_t *positions) {
    static const uint16_t lists[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const uint64_t each_lane = 0x0001000100010001U;
    size_t done = 0;
    for (; done < count && at < bitmap.size; at += GK_BITMAP_STEP) {
        uint64_t word = gk_bitmap_word(bitmap, at);
        if (bitmap.size - at < GK_BITMAP_STEP) word &= ((uint64_t)1 << (bitmap.size - at)) - 1;
        uint64_t first = at * each_lane;
#pragma GCC unroll 14
        for (unsigned bit = 0; bit < GK_BITMAP_STEP; bit += 4, first += 4 * each_lane) {
            uint64_t list;
            memcpy(&list, lists[word >> bit & 15], sizeof list);
            list += first;
            memcpy(positions + done, &list, sizeof list);
            done += counts[word >> bit & 15];
        }
    }
    return gk_min(done, count);
}
