#include "store/encoding/bitmap.h"

#include "base/system.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

void gk_bitmap_add(gk_buf *out, const uint64_t *values, size_t count, uint64_t base, size_t size) {
    uint8_t *bits = gk_buf_extend(out, (size + 7) / 8);
    if (!bits) return;
    memset(bits, 0, (size + 7) / 8);
    /* The word stays in a register, so that no bit waits for the store of the one before. */
    uint64_t word = 0;
    size_t previous = 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = values[i] - base;
        word = (word & (0 - (uint64_t)(at / 64 == previous))) | (uint64_t)1 << at % 64;
        previous = at / 64;
        gk_store64(bits + 8 * previous, word);
    }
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

bool gk_bitmap_list(gk_bitmap bitmap, size_t at, uint64_t base, size_t count, uint64_t *values) {
    size_t done = 0;
    for (; done < count && at < bitmap.size; at += GK_BITMAP_STEP)
        for (uint64_t word = gk_bitmap_word(bitmap, at); word && done < count; word &= word - 1)
            values[done++] = base + at + (size_t)__builtin_ctzll(word);
    return done == count && (count == 0 || values[count - 1] - base < bitmap.size);
}
