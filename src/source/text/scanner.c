/* A scanner is a function that classifies 64 bytes, inside two loops that all scanners share. Each
 * scanner inlines the loops, so that they are compiled for its instructions. */
#include "source/text/scanner.h"

#include "base/system.h"

/* Each mask has one bit for each of the 64 bytes. */
typedef struct {
    uint64_t delimiter;
    uint64_t quote; /* quotes and escapes */
    uint64_t cr;
    uint64_t lf;
    uint64_t not_ascii;
} byte_classes;

typedef byte_classes (*classifier)(gk_special_bytes specials, const uint8_t *at);

GK_INLINE uint64_t bits_within(size_t left) {
    return left >= 64 ? UINT64_MAX : ((uint64_t)1 << left) - 1;
}

GK_INLINE gk_text_summary summarize_with(classifier classify, gk_special_bytes specials,
                                         gk_bytes bytes) {
    uint64_t lines = 0;
    uint64_t quotes = 0;
    uint64_t not_ascii = 0;
    uint64_t after_cr = 0;
    for (size_t at = 0; at < bytes.size; at += 64) {
        byte_classes classes = classify(specials, bytes.data + at);
        uint64_t within = bits_within(bytes.size - at);
        uint64_t ends = classes.cr | (classes.lf & ~(classes.cr << 1 | after_cr));
        lines += (uint64_t)__builtin_popcountll(ends & within);
        after_cr = classes.cr >> 63;
        quotes |= classes.quote & within;
        not_ascii |= classes.not_ascii & within;
    }
    return (gk_text_summary){lines, quotes != 0, not_ascii == 0};
}

/* Writes marks eight at a time, even past the last, since a loop of the exact length would be
 * mispredicted. */
GK_INLINE uint32_t *find_marks_with(classifier classify, gk_special_bytes specials, gk_bytes bytes,
                                    uint32_t base, uint32_t *marks) {
    for (size_t at = 0; at < bytes.size; at += 64, base += 64) {
        byte_classes classes = classify(specials, bytes.data + at);
        uint64_t bits = classes.delimiter | classes.quote | classes.cr | classes.lf;
        bits &= bits_within(bytes.size - at);
        uint32_t *next = marks;
        marks += __builtin_popcountll(bits);
        do {
#pragma GCC unroll 8
            for (int i = 0; i < 8; i++, bits &= bits - 1)
                *next++ = base + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
        } while (bits);
    }
    return marks;
}

/* Sets the top bit of each byte that equals `byte`. The portable scanner compares eight bytes at a
 * time in this way. */
GK_INLINE uint64_t equal_portable(uint64_t word, uint8_t byte) {
    word ^= GK_EACH_BYTE(byte);
    return ~(((word & GK_EACH_BYTE(0x7F)) + GK_EACH_BYTE(0x7F)) | word);
}

/* Gathers the bytes' top bits. */
GK_INLINE uint64_t gather_portable(uint64_t word) {
    return (word & GK_EACH_BYTE(0x80)) * 0x0002040810204081U >> 56;
}

GK_INLINE byte_classes classify_portable(gk_special_bytes specials, const uint8_t *at) {
    byte_classes classes = {0};
    for (unsigned i = 0; i < 64; i += 8) {
        uint64_t word = gk_load64(at + i);
        classes.delimiter |= gather_portable(equal_portable(word, specials.delimiter)) << i;
        classes.quote |= gather_portable(equal_portable(word, specials.quote) |
                                         equal_portable(word, specials.escape))
                         << i;
        classes.cr |= gather_portable(equal_portable(word, '\r')) << i;
        classes.lf |= gather_portable(equal_portable(word, '\n')) << i;
        classes.not_ascii |= gather_portable(word | equal_portable(word, 0)) << i;
    }
    return classes;
}

static gk_text_summary summarize_portable(gk_special_bytes specials, gk_bytes bytes) {
    return summarize_with(classify_portable, specials, bytes);
}

static uint32_t *find_marks_portable(gk_special_bytes specials, gk_bytes bytes, uint32_t base,
                                     uint32_t *marks) {
    return find_marks_with(classify_portable, specials, bytes, base, marks);
}

const gk_scanner *gk_scanner_portable(void) {
    static const gk_scanner scanner = {summarize_portable, find_marks_portable};
    return &scanner;
}

#ifdef __x86_64__

#include <immintrin.h>

GK_AVX2 GK_INLINE __m256i equal_avx2(__m256i bytes, uint8_t byte) {
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8((char)byte));
}

GK_AVX2 GK_INLINE uint64_t gather_avx2(__m256i bytes) {
    return (uint32_t)_mm256_movemask_epi8(bytes);
}

GK_AVX2 GK_INLINE byte_classes classify_avx2(gk_special_bytes specials, const uint8_t *at) {
    byte_classes classes = {0};
#pragma GCC unroll 2
    for (unsigned i = 0; i < 64; i += 32) {
        __m256i bytes = _mm256_loadu_si256((const __m256i_u *)(at + i));
        classes.delimiter |= gather_avx2(equal_avx2(bytes, specials.delimiter)) << i;
        classes.quote |=
            gather_avx2(equal_avx2(bytes, specials.quote) | equal_avx2(bytes, specials.escape))
            << i;
        classes.cr |= gather_avx2(equal_avx2(bytes, '\r')) << i;
        classes.lf |= gather_avx2(equal_avx2(bytes, '\n')) << i;
        classes.not_ascii |= gather_avx2(bytes | equal_avx2(bytes, 0)) << i;
    }
    return classes;
}

GK_AVX2 static gk_text_summary summarize_avx2(gk_special_bytes specials, gk_bytes bytes) {
    return summarize_with(classify_avx2, specials, bytes);
}

GK_AVX2 static uint32_t *find_marks_avx2(gk_special_bytes specials, gk_bytes bytes, uint32_t base,
                                         uint32_t *marks) {
    return find_marks_with(classify_avx2, specials, bytes, base, marks);
}

const gk_scanner *gk_scanner_best(void) {
    static const gk_scanner scanner = {summarize_avx2, find_marks_avx2};
    return gk_system_has_avx2() ? &scanner : gk_scanner_portable();
}

#else

const gk_scanner *gk_scanner_best(void) {
    return gk_scanner_portable();
}

#endif
