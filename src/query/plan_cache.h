/* Keeps the plans of recent texts, for a server whose clients send the same ones again and again.
 * Any thread may use it. A plan is found by its store, its text and the types of its parameters,
 * since its notes depend on those. */
#ifndef GK_QUERY_PLAN_CACHE_H
#define GK_QUERY_PLAN_CACHE_H

#include <pthread.h>

#include "query/compile.h"

enum { GK_CACHED_PLANS = 256 };

typedef struct {
    pthread_mutex_t lock;
    const gk_store *store; /* the only one whose plans it takes */
    uint64_t hashes[GK_CACHED_PLANS];
    uint64_t used_at[GK_CACHED_PLANS]; /* 0 for a free place */
    gk_prepared *plans[GK_CACHED_PLANS];
    uint64_t clock;
    size_t bytes;
} gk_plan_cache;

/* The cache must be all zeros before. */
void gk_plan_cache_init(gk_plan_cache *cache);
void gk_plan_cache_release(gk_plan_cache *cache);

/* Drops all plans, and takes only those for this store from now on. */
void gk_plan_cache_reset(gk_plan_cache *cache, const gk_store *store);

size_t gk_plan_cache_count(gk_plan_cache *cache);

/* Does what gk_compile does, unless the plan is here. The job must have a pool, of which the cache
 * takes at most a sixteenth. */
gk_status gk_plan_cache_compile(gk_plan_cache *cache, const gk_compilation *job,
                                gk_prepared **prepared, gk_error *error);

#endif
