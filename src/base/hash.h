/* xxHash, inlined: most inputs are a few words, where a call would cost more than the hash. */
#ifndef GK_BASE_HASH_H
#define GK_BASE_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/bytes.h"

static inline uint64_t gk_hash(gk_bytes bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data, bytes.size, seed);
}

#endif
