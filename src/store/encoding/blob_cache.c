#include "store/encoding/blob_cache.h"

#include <sched.h>

#include "base/u64_map.h"

enum { BYTES_A_PLACE = 2048, LARGEST = 64 * 1024 };

typedef struct {
    atomic_bool busy;
    const void *stored;
    uint8_t *blob;
} place;

struct gk_blob_cache {
    gk_budget budget;
    size_t count;
    place places[];
};

gk_blob_cache *gk_blob_cache_new(size_t limit) {
    size_t count = limit / BYTES_A_PLACE + 1;
    gk_blob_cache *cache = gk_alloc(NULL, 1, sizeof *cache + count * sizeof(place));
    if (cache) cache->budget.limit = limit, cache->count = count;
    return cache;
}

void gk_blob_cache_free(gk_blob_cache *cache) {
    for (size_t i = 0; cache && i < cache->count; i++)
        gk_free(cache->places[i].blob);
    gk_free(cache);
}

/* Every place stays busy. */
void gk_blob_cache_disable(gk_blob_cache *cache) {
    for (size_t i = 0; cache && i < cache->count; i++) {
        while (atomic_exchange(&cache->places[i].busy, true))
            sched_yield();
        gk_free(cache->places[i].blob);
        cache->places[i].blob = NULL;
    }
}

static place *seize(gk_blob_cache *cache, const void *stored) {
    place *own = cache ? &cache->places[gk_u64_map_hash((uintptr_t)stored) % cache->count] : NULL;
    return own && !atomic_exchange(&own->busy, true) ? own : NULL;
}

bool gk_blob_cache_get(gk_blob_cache *cache, const void *stored, uint8_t *blob, size_t size) {
    place *own = seize(cache, stored);
    bool found = own && own->stored == stored;
    if (found) memcpy(blob, own->blob, size);
    if (own) own->busy = false;
    return found;
}

/* It takes the place of whatever is there, if the limit then allows. */
void gk_blob_cache_put(gk_blob_cache *cache, const void *stored, gk_bytes blob) {
    place *own = blob.size <= LARGEST ? seize(cache, stored) : NULL;
    if (!own) return;
    gk_free(own->blob);
    own->blob = gk_resize(&cache->budget, NULL, blob.size);
    own->stored = own->blob ? stored : NULL;
    if (own->blob) memcpy(own->blob, blob.data, blob.size);
    own->busy = false;
}
