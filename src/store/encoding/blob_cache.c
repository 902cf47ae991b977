#include "store/encoding/blob_cache.h"

#include <sched.h>

#include "base/u64_map.h"

enum { BYTES_PER_SLOT = 2048, MAX_BLOB_SIZE = 64 * 1024 };

typedef struct {
    atomic_bool busy;
    const void *stored;
    uint8_t *blob;
} cache_slot;

struct gk_blob_cache {
    gk_budget budget;
    size_t count;
    cache_slot slots[];
};

gk_blob_cache *gk_blob_cache_new(size_t limit) {
    size_t count = limit / BYTES_PER_SLOT + 1;
    gk_blob_cache *cache = gk_alloc(NULL, 1, sizeof *cache + count * sizeof(cache_slot));
    if (cache) cache->budget.limit = limit, cache->count = count;
    return cache;
}

void gk_blob_cache_free(gk_blob_cache *cache) {
    for (size_t i = 0; cache && i < cache->count; i++)
        gk_free(cache->slots[i].blob);
    gk_free(cache);
}

/* Locks every slot for good, so that all later calls miss. */
void gk_blob_cache_disable(gk_blob_cache *cache) {
    for (size_t i = 0; cache && i < cache->count; i++) {
        while (atomic_exchange(&cache->slots[i].busy, true))
            sched_yield();
        gk_free(cache->slots[i].blob);
        cache->slots[i].blob = NULL;
    }
}

static cache_slot *try_lock(gk_blob_cache *cache, const void *stored) {
    cache_slot *slot =
        cache ? &cache->slots[gk_u64_map_hash((uintptr_t)stored) % cache->count] : NULL;
    return slot && !atomic_exchange(&slot->busy, true) ? slot : NULL;
}

bool gk_blob_cache_get(gk_blob_cache *cache, const void *stored, uint8_t *blob, size_t size) {
    cache_slot *slot = try_lock(cache, stored);
    bool found = slot && slot->stored == stored;
    if (found) memcpy(blob, slot->blob, size);
    if (slot) slot->busy = false;
    return found;
}

/* The blob replaces whatever its slot holds, and is kept only if the limit then allows. */
void gk_blob_cache_put(gk_blob_cache *cache, const void *stored, gk_bytes blob) {
    cache_slot *slot = blob.size <= MAX_BLOB_SIZE ? try_lock(cache, stored) : NULL;
    if (!slot) return;
    gk_free(slot->blob);
    slot->blob = gk_resize(&cache->budget, NULL, blob.size);
    slot->stored = slot->blob ? stored : NULL;
    if (slot->blob) memcpy(slot->blob, blob.data, blob.size);
    slot->busy = false;
}
