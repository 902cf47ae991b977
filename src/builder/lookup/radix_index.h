/* Binary search in a large sorted array of words, for many values at once.
 *
 * A directory on the words' top bits narrows each search, usually to a few words. The searches of a
 * batch are pipelined: each step prefetches what a later one will read, so that their cache misses
 * overlap.
 *
 * Where the directory leaves only 16 bits of a word undecided, as with most ids, those bits are
 * also kept in a cache line for each slot. A search then has one miss, and a few vector compares.
 */
#ifndef GK_BUILDER_LOOKUP_RADIX_INDEX_H
#define GK_BUILDER_LOOKUP_RADIX_INDEX_H

#include "base/memory.h"

typedef struct {
    const uint64_t *words;
    size_t count;
    uint64_t least;
    unsigned shift;   /* turns a word, less the least, into its slot */
    unsigned granule; /* shifts a position into 32 bits: 0 below 2^32 words */
    size_t slots;
    uint32_t *directory;       /* where each slot's words start */
    struct gk_tag_line *lines; /* one for each slot, or NULL */
    size_t size;               /* of the memory for those two */
} gk_radix_index;

typedef struct {
    size_t memory; /* It takes about this many bytes at most. */
    bool portable; /* No vector instructions are used. */
} gk_radix_options;

/* Returns false when out of memory. */
bool gk_radix_index_build(gk_radix_index *index, const uint64_t *words, size_t count,
                          gk_radix_options options, gk_budget *budget);
void gk_radix_index_release(gk_radix_index *index, gk_budget *budget);

enum {
    GK_RADIX_BATCH = 1024,
    GK_RADIX_BYTES_PER_WORD = 6, /* An index gains little from more memory than this. */
};

/* Gives `first` plus the position of each of up to GK_RADIX_BATCH values among words that are all
 * different, or UINT64_MAX if it is not there. */
void gk_radix_index_find(const gk_radix_index *index, const uint64_t *values, size_t count,
                         uint64_t first, uint64_t *found);

#endif
