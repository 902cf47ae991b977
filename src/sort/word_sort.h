/* Sorts 64-bit words that are in memory, by a radix sort on the bits that differ. */
#ifndef GK_SORT_WORD_SORT_H
#define GK_SORT_WORD_SORT_H

#include "base/bytes.h"

/* A round of the sort has up to this many passes. */
enum { GK_RADIX_PASSES = 3 };

/* Returns how many bits one pass takes, for so many words. */
static inline unsigned gk_radix_digit(size_t count) {
    return (unsigned)gk_clamp(gk_bit_width(count - 1), 6, 11);
}

/* Sorts words by as many of the highest bits in `*bits` as one round takes, and clears those. The
 * sort is stable. It returns which of the two arrays the words end in. */
uint64_t *gk_word_sort_round(uint64_t *words, uint64_t *spare, size_t count, uint64_t *bits);

/* Sorts words, and returns which of the two arrays they end in. There must be fewer than 2^32. */
uint64_t *gk_word_sort(uint64_t *words, uint64_t *spare, size_t count);

#endif
