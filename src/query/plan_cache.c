#include "query/plan_cache.h"

#include "base/hash.h"
#include "store/scan/reader.h"

enum { LONGEST_TEXT = 16 * 1024 };

void gk_plan_cache_init(gk_plan_cache *cache) {
    pthread_mutex_init(&cache->lock, NULL);
}

static void drop(gk_plan_cache *cache, size_t place) {
    if (cache->plans[place]) cache->bytes -= cache->plans[place]->budget.used;
    gk_prepared_close(cache->plans[place]);
    cache->plans[place] = NULL;
    cache->used_at[place] = 0;
}

void gk_plan_cache_reset(gk_plan_cache *cache, const gk_store *store) {
    pthread_mutex_lock(&cache->lock);
    for (size_t place = 0; place < GK_CACHED_PLANS; place++)
        drop(cache, place);
    cache->store = store;
    pthread_mutex_unlock(&cache->lock);
}

void gk_plan_cache_release(gk_plan_cache *cache) {
    gk_plan_cache_reset(cache, NULL);
    pthread_mutex_destroy(&cache->lock);
}

size_t gk_plan_cache_count(gk_plan_cache *cache) {
    pthread_mutex_lock(&cache->lock);
    size_t count = 0;
    for (size_t place = 0; place < GK_CACHED_PLANS; place++)
        count += cache->plans[place] != NULL;
    pthread_mutex_unlock(&cache->lock);
    return count;
}

static bool suits(const gk_prepared *plan, const gk_compilation *job) {
    if (!plan || plan->store != job->reader->store || !gk_bytes_equal(plan->text, job->text))
        return false;
    for (size_t i = 0; i < gk_parameter_count(plan); i++) {
        const gk_parameter *parameter = gk_parameter_at(plan, i);
        const gk_value *value = gk_parameter_value(job->options, parameter->first_use->name);
        if (parameter->type != (value ? value->type : GK_NULL)) return false;
    }
    return true;
}

static gk_prepared *find(gk_plan_cache *cache, uint64_t hash, const gk_compilation *job) {
    gk_prepared *found = NULL;
    pthread_mutex_lock(&cache->lock);
    for (size_t place = 0; !found && place < GK_CACHED_PLANS; place++) {
        if (cache->hashes[place] != hash || !suits(cache->plans[place], job)) continue;
        found = gk_prepared_retain(cache->plans[place]);
        cache->used_at[place] = ++cache->clock;
    }
    pthread_mutex_unlock(&cache->lock);
    return found;
}

/* Puts the plan in the place that has been unused for longest. If the cache has no memory for it,
 * a plan is dropped instead, so that there will be. */
static void keep(gk_plan_cache *cache, uint64_t hash, gk_prepared *plan, size_t most) {
    pthread_mutex_lock(&cache->lock);
    bool fits = cache->bytes + plan->budget.used <= most;
    size_t oldest = 0;
    /* If the plan does not fit, the 0 of a free place wraps around, so that one in use is chosen.
     */
    for (size_t place = 1; place < GK_CACHED_PLANS; place++)
        if (cache->used_at[place] - !fits < cache->used_at[oldest] - !fits) oldest = place;
    if (plan->store == cache->store) drop(cache, oldest);
    if (plan->store == cache->store && fits) {
        cache->hashes[oldest] = hash;
        cache->used_at[oldest] = ++cache->clock;
        cache->plans[oldest] = gk_prepared_retain(plan);
        cache->bytes += plan->budget.used;
    }
    pthread_mutex_unlock(&cache->lock);
}

gk_status gk_plan_cache_compile(gk_plan_cache *cache, const gk_compilation *job,
                                gk_prepared **prepared, gk_error *error) {
    if (job->text.size > LONGEST_TEXT) return gk_compile(job, prepared, error);
    uint64_t hash = gk_hash(job->text, 0);
    if ((*prepared = find(cache, hash, job))) return GK_OK;
    gk_compilation lasting = *job;
    lasting.copies_text = true;
    gk_status status = gk_compile(&lasting, prepared, error);
    size_t most = job->pool->limit / 16;
    if (!status && (*prepared)->budget.used <= most / 8) keep(cache, hash, *prepared, most);
    return status;
}
