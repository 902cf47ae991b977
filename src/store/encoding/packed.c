/* Eight elements fill a whole number of bytes, as many as the width has bits. The vector kernels
 * work on such groups, and return how many elements they did. The portable loops do the rest. */
#include "store/encoding/packed.h"

#include "base/system.h"

enum { GROUP = 8 };

#ifdef __x86_64__
#include <immintrin.h>

GK_AVX2 static inline __m256i load_four(const uint64_t *values) {
    return _mm256_loadu_si256((const __m256i *)values);
}

GK_AVX2 static inline __m256i lesser(__m256i a, __m256i b) {
    return _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi64(a, b));
}

GK_AVX2 static inline __m256i greater(__m256i a, __m256i b) {
    return _mm256_blendv_epi8(b, a, _mm256_cmpgt_epi64(a, b));
}

GK_AVX2 static size_t widen_avx2(gk_packed_range *range, const uint64_t *values, size_t count) {
    __m256i least = _mm256_set1_epi64x(range->least);
    __m256i most = least;
    size_t i = 0;
    for (; i + GROUP <= count; i += GROUP) {
        __m256i a = load_four(values + i);
        __m256i b = load_four(values + i + 4);
        least = lesser(least, lesser(a, b));
        most = greater(most, greater(a, b));
    }
    for (unsigned lane = 0; lane < 4; lane++) {
        range->least = least[lane] < range->least ? least[lane] : range->least;
        range->most = most[lane] > range->most ? most[lane] : range->most;
    }
    return i;
}

/* Joins a group's elements in pairs, and those in two halves of up to 16 bytes. If the width is
 * odd, the second half starts in the middle of a byte, and brings the four bits before it along. */
GK_AVX2 static size_t pack_avx2(uint8_t *at, const uint64_t *values, size_t count, uint64_t base,
                                unsigned width) {
    if (width < 2 || width > 30) return 0;
    long long pair = 2 * (long long)width;
    long long odd = width % 2 ? 4 : 0;
    __m256i bases = _mm256_set1_epi64x((long long)base);
    __m256i mask = _mm256_set1_epi64x((1LL << width) - 1);
    __m256i widths = _mm256_set1_epi64x(width);
    __m256i left = _mm256_setr_epi64x(0, odd, pair, pair + odd);
    __m256i right = _mm256_sub_epi64(_mm256_set1_epi64x(64), left);
    __m128i carried = _mm_set1_epi64x(pair - odd);
    size_t i = 0;
    for (; i + GROUP <= count; i += GROUP, at += width) {
        __m256i a = _mm256_sub_epi64(load_four(values + i), bases) & mask;
        __m256i b = _mm256_sub_epi64(load_four(values + i + 4), bases) & mask;
        /* The lanes have the first pair of each half, and then the second pair of each. */
        __m256i pairs =
            _mm256_unpacklo_epi64(a, b) | _mm256_sllv_epi64(_mm256_unpackhi_epi64(a, b), widths);
        __m256i lows = _mm256_sllv_epi64(pairs, left);
        __m256i highs = _mm256_srlv_epi64(pairs, right);
        __m128i carry =
            _mm_slli_si128(_mm_srlv_epi64(_mm256_extracti128_si256(pairs, 1), carried), 8);
        __m128i low = _mm256_castsi256_si128(lows) | _mm256_extracti128_si256(lows, 1) | carry;
        __m128i high = _mm256_castsi256_si128(highs) | _mm256_extracti128_si256(highs, 1);
        _mm_storeu_si128((__m128i *)at, _mm_unpacklo_epi64(low, high));
        _mm_storeu_si128((__m128i *)(at + width / 2), _mm_unpackhi_epi64(low, high));
    }
    return i;
}

/* Says where four elements of a group lie in two loads of 16 bytes, each of which has two. */
typedef struct {
    size_t offsets[2];
    __m256i bytes;
    __m256i shifts;
} quad_layout;

GK_AVX2 static inline quad_layout lay_out_quad(size_t first, size_t width) {
    long long low = (long long)(first * width % 8);
    long long high = (long long)((first + 2) * width % 8);
    __m256i bits = _mm256_setr_epi64x(low, low + (long long)width, high, high + (long long)width);
    __m256i spread = _mm256_setr_epi64x(0, 0x0808080808080808, 0, 0x0808080808080808);
    __m256i starts = _mm256_shuffle_epi8(_mm256_srli_epi64(bits, 3), spread);
    return (quad_layout){{first * width / 8, (first + 2) * width / 8},
                         _mm256_add_epi8(starts, _mm256_set1_epi64x(0x0706050403020100)),
                         bits & _mm256_set1_epi64x(7)};
}

GK_AVX2 static inline __m256i load_quad(const uint8_t *group, const quad_layout *quad) {
    __m256i bytes = _mm256_loadu2_m128i((const __m128i *)(group + quad->offsets[1]),
                                        (const __m128i *)(group + quad->offsets[0]));
    return _mm256_srlv_epi64(_mm256_shuffle_epi8(bytes, quad->bytes), quad->shifts);
}

/* `first` starts a group. It stops where a load would pass the eight bytes after the elements. */
GK_AVX2 static size_t unpack_avx2(const gk_packed *packed, size_t first, size_t count,
                                  uint64_t *values) {
    size_t width = packed->width;
    quad_layout front = lay_out_quad(0, width);
    quad_layout back = lay_out_quad(4, width);
    __m256i base = _mm256_set1_epi64x((long long)packed->base);
    __m256i mask = _mm256_set1_epi64x((long long)packed->mask);
    const uint8_t *bits = packed->bits + first / GROUP * width;
    size_t readable = count * width / 8 + 8;
    size_t i = 0;
    for (size_t at = 0; i + GROUP <= count && at + back.offsets[1] + 16 <= readable;
         i += GROUP, at += width) {
        _mm256_storeu_si256((__m256i *)(values + i),
                            _mm256_add_epi64(load_quad(bits + at, &front) & mask, base));
        _mm256_storeu_si256((__m256i *)(values + i + 4),
                            _mm256_add_epi64(load_quad(bits + at, &back) & mask, base));
    }
    return i;
}

static bool uses_vectors(size_t count) {
    return count >= (size_t)2 * GROUP && gk_system_has_avx2();
}

#endif

gk_packed_range gk_packed_range_of(const uint64_t *values, size_t count) {
    int64_t first = count ? (int64_t)values[0] : 0;
    gk_packed_range range = {first, first};
    size_t i = 0;
#ifdef __x86_64__
    if (uses_vectors(count)) i = widen_avx2(&range, values, count);
#endif
    for (; i < count; i++) {
        int64_t value = (int64_t)values[i];
        range.least = value < range.least ? value : range.least;
        range.most = value > range.most ? value : range.most;
    }
    return range;
}

typedef struct {
    uint8_t *at;
    uint64_t pending;
    unsigned used;
} bit_writer;

static inline void put(bit_writer *out, uint64_t bits, unsigned width) {
    out->pending |= bits << out->used;
    out->used += width;
    gk_store64(out->at, out->pending);
    out->at += out->used / 8;
    out->pending >>= out->used & ~7U;
    out->used %= 8;
}

/* Packs the values, two at a time where they fit in one step. */
static void pack(uint8_t *at, const uint64_t *values, size_t count, uint64_t base, unsigned width) {
    uint64_t mask = ((uint64_t)1 << width) - 1;
    size_t i = 0;
#ifdef __x86_64__
    if (uses_vectors(count)) i = pack_avx2(at, values, count, base, width);
#endif
    bit_writer out = {at + i / GROUP * width, 0, 0};
    for (; 2 * width <= GK_WIDEST_SHIFTED && i + 1 < count; i += 2)
        put(&out, ((values[i] - base) & mask) | ((values[i + 1] - base) & mask) << width,
            2 * width);
    for (; i < count; i++)
        put(&out, (values[i] - base) & mask, width);
}

void gk_packed_add_low_bits(gk_buf *out, const uint64_t *values, size_t count, uint64_t base,
                            unsigned width) {
    gk_buf_add_varint(out, gk_zigzag((int64_t)base));
    gk_buf_add_byte(out, (uint8_t)width);
    uint8_t *at = gk_buf_extend(out, (count * width + 7) / 8);
    if (!at || width == 0) return;
    if (width < 64) {
        pack(at, values, count, base, width);
        return;
    }
    for (size_t i = 0; i < count; i++)
        gk_store64(at + 8 * i, values[i] - base);
}

void gk_packed_add(gk_buf *out, const uint64_t *values, size_t count) {
    gk_packed_range range = gk_packed_range_of(values, count);
    uint64_t base = (uint64_t)range.least;
    gk_packed_add_low_bits(out, values, count, base, gk_packed_width((uint64_t)range.most - base));
}

void gk_packed_unpack(const gk_packed *packed, size_t first, size_t count, uint64_t *values) {
    gk_packed own = *packed; /* No store to `values` can change this copy. */
    size_t i = 0;
#ifdef __x86_64__
    if (uses_vectors(count)) {
        for (; (first + i) % GROUP; i++)
            values[i] = gk_packed_at(&own, first + i);
        i += unpack_avx2(packed, first + i, count - i, values + i);
    }
#endif
    for (; i < count; i++)
        values[i] = gk_packed_at(&own, first + i);
}

size_t gk_packed_search(const gk_packed *packed, size_t first, size_t end, uint64_t value) {
    for (size_t count = end - first; count > 0; count /= 2)
        first += (gk_packed_at(packed, first + count / 2) < value) * (count - count / 2);
    return first;
}
