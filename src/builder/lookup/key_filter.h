/* Remembers the keys that one worker has seen lately, so that a vertex which many edges imply is
 * sorted about once, and not once for each.
 *
 * It is a set-associative cache, which grows up to a limit. It may forget a key, which costs only a
 * repeat. A key of eight bytes is kept as it is. Any other is kept as a hash of 128 bits, under a
 * random seed. */
#ifndef GK_BUILDER_LOOKUP_KEY_FILTER_H
#define GK_BUILDER_LOOKUP_KEY_FILTER_H

#include "base/memory.h"
#include "builder/elements.h"

/* Zero it and set the first three members to start. */
typedef struct {
    gk_budget *budget;
    size_t limit; /* in bytes */
    uint64_t seed;
    uint64_t *words;
    size_t sets;
    size_t added; /* since it last grew */
} gk_key_filter;

/* Lists the selected rows whose keys it has not seen in that key space, and returns their number.
 */
size_t gk_key_filter_apply(gk_key_filter *filter, uint16_t key_space, gk_key_vector keys,
                           gk_selection selection, uint16_t *unseen);

/* Frees its memory. It can be used again. */
void gk_key_filter_release(gk_key_filter *filter);

#endif
