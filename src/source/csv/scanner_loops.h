/* The loops of a scanner, around a function that classifies 64 bytes. Each scanner inlines them, so
 * that they are compiled for its instructions. */
#ifndef GK_SOURCE_CSV_SCANNER_LOOPS_H
#define GK_SOURCE_CSV_SCANNER_LOOPS_H

#include "source/csv/scanner.h"

/* A bit for each byte. */
typedef struct {
    uint64_t delimiter;
    uint64_t quote; /* or escape */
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

/* Writes marks eight at a time, wanted or not: a loop of the exact length would be mispredicted. */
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

#endif
