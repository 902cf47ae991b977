/* Binary search in a large sorted array of words, for many values at once.
 *
 * A directory on the words' top bits narrows each search, usually to a few words. Each stage is
 * taken for all the searches at once and prefetches what the next will read, so their cache misses
 * overlap each other and whatever the caller does between stages. */
#ifndef GK_BUILDER_LOOKUP_RADIX_INDEX_H
#define GK_BUILDER_LOOKUP_RADIX_INDEX_H

#include "base/memory.h"

typedef struct {
    const uint64_t *words;
    size_t count;
    uint64_t least;
    unsigned shift;   /* from a word, less the least, to its slot */
    unsigned granule; /* from a position to what the directory holds: 0 below 2^32 words */
    size_t slots;
    uint32_t *directory; /* where each slot's words start */
} gk_radix_index;

/* The words need not be in order of their `ignored` low bits, which are 0 in what is searched for.
 * The directory gets at most about `slots` entries. False when out of memory. */
bool gk_radix_index_build(gk_radix_index *ladder, const uint64_t *words, size_t count,
                          uint64_t ignored, size_t slots, gk_budget *budget);
void gk_radix_index_release(gk_radix_index *ladder, gk_budget *budget);

typedef struct {
    const gk_radix_index *ladder;
    uint64_t word;
    size_t low; /* the result: the position of the first word that is not below it */
    size_t size;
} gk_radix_probe;

/* More at once would ask for more cache lines than a processor can fetch together, and the rest of
 * the prefetches would be wasted. Fewer would slow the searches that the directory leaves wide. */
enum { GK_PROBE_BATCH = 16 };

/* The three stages of up to GK_PROBE_BATCH searches. */
void gk_radix_probes_start(gk_radix_probe *climbs, size_t count);
void gk_radix_probes_narrow(gk_radix_probe *climbs, size_t count);
void gk_radix_probes_finish(gk_radix_probe *climbs, size_t count);

#endif
