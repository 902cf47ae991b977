/* Blobs that have been decompressed, for a store that answers many small requests. Safe for many
 * threads, and none ever waits: a place that is in use counts as a miss. */
#ifndef GK_STORE_ENCODING_BLOB_CACHE_H
#define GK_STORE_ENCODING_BLOB_CACHE_H

#include "base/memory.h"

typedef struct gk_blob_cache gk_blob_cache;

/* NULL when out of memory. The other functions take that for a cache that keeps nothing. */
gk_blob_cache *gk_blob_cache_new(size_t limit);
void gk_blob_cache_free(gk_blob_cache *cache);

/* Frees what it holds, and keeps nothing from then on. Other threads may be using it. Only once. */
void gk_blob_cache_disable(gk_blob_cache *cache);

/* A blob is known by where it lies in the store's map. Both copy it. */
bool gk_blob_cache_get(gk_blob_cache *cache, const void *stored, uint8_t *blob, size_t size);
void gk_blob_cache_put(gk_blob_cache *cache, const void *stored, gk_bytes blob);

#endif
