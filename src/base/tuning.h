/* How a build or a diff divides its memory among its stages and threads. None of it affects a
 * store's bytes. */
#ifndef GK_BASE_TUNING_H
#define GK_BASE_TUNING_H

#include "graphkiln/builder.h"

typedef struct {
    unsigned workers;
    size_t memory;
    size_t page;      /* bytes in a page of records */
    size_t keep;      /* bytes of full pages that stay in memory; the rest spill */
    size_t buckets;   /* the most that a worker distributes records into at once */
    size_t slice;     /* bytes of memory that sorting a slice should take */
    size_t max_slice; /* bytes that it may take at most */
    size_t directory; /* bytes for the directories over the key arrays */
    size_t chunk;     /* bytes of input that a worker takes at a time */
    size_t long_row;  /* bytes of a row or record that every worker can have at once */
    size_t hash_bits; /* bits of a text key's hash that are used to find it */
    size_t word_bits; /* bits that an edge may take, to be sorted as one word */
    size_t portable;  /* if not 0, no vector instructions are used */
} gk_tuning;

gk_status gk_tuning_choose(gk_tuning *tuning, const gk_build_options *options, gk_error *error);

/* Returns how many workers the memory allows if records may be `largest` bytes long. */
unsigned gk_tuning_workers(const gk_tuning *tuning, size_t largest);

#endif
