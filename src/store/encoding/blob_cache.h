/* Caches decompressed blobs, for a store that answers many small requests. Each blob has one
 * possible slot. Many threads may share the cache, and none ever waits: a slot that is in use
 * counts as a miss. */
#ifndef GK_STORE_ENCODING_BLOB_CACHE_H
#define GK_STORE_ENCODING_BLOB_CACHE_H

#include "base/memory.h"

typedef struct gk_blob_cache gk_blob_cache;

/* Returns NULL when out of memory. The other functions treat NULL as a cache that keeps nothing. */
gk_blob_cache *gk_blob_cache_new(size_t limit);
void gk_blob_cache_free(gk_blob_cache *cache);

/* Frees the cached blobs, and keeps none from then on. Other threads may be using the cache. Call
 * this at most once. */
void gk_blob_cache_disable(gk_blob_cache *cache);

/* These two copy a blob out of the cache and into it. `stored` is the address of its compressed
 * bytes in the store's map, which identifies it. */
bool gk_blob_cache_get(gk_blob_cache *cache, const void *stored, uint8_t *blob, size_t size);
void gk_blob_cache_put(gk_blob_cache *cache, const void *stored, gk_bytes blob);

#endif
