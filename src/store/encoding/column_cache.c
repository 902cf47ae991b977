#include "store/encoding/column_cache.h"

void gk_column_cache_init(gk_column_cache *cache, gk_column_reader *prototype, size_t limit,
                          gk_budget *pool) {
    *cache = (gk_column_cache){prototype, limit, .capacity = gk_min(limit, GK_MIB / 4),
                               .held = {.limit = SIZE_MAX, .parent = pool}};
    cache->chunks.budget = cache->indexes.budget = &cache->held;
}

static size_t chunk_count(const gk_column_cache *cache) {
    return GK_LENGTH(gk_column_reader, &cache->chunks);
}

static gk_column_reader *chunk_at(const gk_column_cache *cache, size_t index) {
    return &GK_ITEMS(gk_column_reader, &cache->chunks)[index];
}

static void clear(gk_column_cache *cache) {
    for (size_t i = 0; i < chunk_count(cache); i++)
        gk_column_reader_release(chunk_at(cache, i));
    gk_buf_release(&cache->chunks);
    gk_u64_map_release(&cache->indexes);
}

void gk_column_cache_release(gk_column_cache *cache) {
    clear(cache);
    gk_u64_map_release(&cache->seen);
}

static void make_room(gk_column_cache *cache) {
    if (atomic_load_explicit(&cache->held.used, memory_order_relaxed) < cache->capacity) return;
    if (cache->capacity < cache->limit && 8 * cache->repeats > chunk_count(cache))
        cache->capacity = gk_min(4 * cache->capacity, cache->limit);
    else
        clear(cache);
    cache->repeats = 0;
}

static gk_status add(gk_column_cache *cache, uint64_t position, gk_error *error) {
    gk_column_reader reader = {
        cache->prototype->table, cache->prototype->property_count, cache->prototype->label_count,
        .shared_zstd = &cache->prototype->zstd, .arena.budget = &cache->held};
    cache->repeats += gk_u64_map_get(&cache->seen, position) > 0;
    gk_u64_map_add(&cache->seen, position, 1);
    gk_buf_add(&cache->chunks, &reader, sizeof reader);
    gk_u64_map_add(&cache->indexes, position, chunk_count(cache));
    return cache->chunks.failed || cache->indexes.failed ? gk_fail_memory(error, NULL) : GK_OK;
}

static bool holds(const gk_column_cache *cache, size_t index, uint64_t row) {
    if (index >= chunk_count(cache)) return false;
    const gk_column_reader *reader = chunk_at(cache, index);
    return row >= reader->first && row - reader->first < reader->count;
}

/* Finds the key under which a row's chunk is cached. Rows without cells lie in the gaps between
 * chunks, and a gap has another key than the chunk after it. */
static gk_status locate(const gk_table *table, uint64_t row, uint64_t *position, gk_error *error) {
    gk_chunk chunk;
    gk_status status = gk_table_seek(table, row, &chunk, error);
    *position = UINT64_MAX;
    if (status) return status == GK_DONE ? GK_OK : status;
    uint64_t rows = gk_take_varint(&(gk_cursor){.rest = chunk.bytes});
    *position = 2 * chunk.position + (chunk.position - row >= rows);
    return GK_OK;
}

gk_status gk_column_cache_seek(gk_column_cache *cache, uint64_t row, gk_column_reader **reader,
                               gk_error *error) {
    for (size_t i = 0; i < GK_COUNT(cache->recent); i++) {
        if (!holds(cache, cache->recent[i], row)) continue;
        *reader = chunk_at(cache, cache->recent[i]);
        return GK_OK;
    }
    make_room(cache);
    uint64_t position;
    gk_status status = locate(cache->prototype->table, row, &position, error);
    if (!status && !gk_u64_map_get(&cache->indexes, position)) status = add(cache, position, error);
    if (status) return status;
    cache->recent[1] = cache->recent[0];
    cache->recent[0] = gk_u64_map_get(&cache->indexes, position) - 1;
    *reader = chunk_at(cache, cache->recent[0]);
    return gk_columns_seek(*reader, row, error);
}
