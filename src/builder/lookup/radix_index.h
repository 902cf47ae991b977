/* Binary search in a large sorted array of words, for many values at once.
 *
 * A directory on the words' top bits narrows each search, usually to a few words. All the searches
 * take each stage together, and a stage prefetches what the next will read. Their cache misses
 * therefore overlap each other, and whatever the caller does between stages. */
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
    uint32_t *directory; /* where each slot's words start */
} gk_radix_index;

/* Builds the directory, with about `slots` entries at most. The words need not be in order of their
 * `ignored` low bits, which must be 0 in what is searched for. Returns false when out of memory. */
bool gk_radix_index_build(gk_radix_index *index, const uint64_t *words, size_t count,
                          uint64_t ignored, size_t slots, gk_budget *budget);
void gk_radix_index_release(gk_radix_index *index, gk_budget *budget);

typedef struct {
    const gk_radix_index *index;
    uint64_t word;
    size_t low; /* the result: the position of the first word that is not below it */
    size_t size;
} gk_radix_probe;

/* The number of searches in a batch. More would ask for more cache lines than a processor can fetch
 * together, and waste the other prefetches. Fewer would slow the searches that the directory leaves
 * wide. */
enum { GK_PROBE_BATCH = 16 };

/* These are the three stages, for up to GK_PROBE_BATCH searches. */
void gk_radix_probes_start(gk_radix_probe *searches, size_t count);
void gk_radix_probes_narrow(gk_radix_probe *searches, size_t count);
void gk_radix_probes_finish(gk_radix_probe *searches, size_t count);

#endif
