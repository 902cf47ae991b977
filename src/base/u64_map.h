/* Counters under 64-bit keys. Not for several threads at once. */
#ifndef GK_BASE_U64_MAP_H
#define GK_BASE_U64_MAP_H

#include "base/memory.h"

typedef struct {
    uint64_t key;
    uint64_t count; /* 0 in an unused entry */
} gk_u64_map_entry;

/* Zero it and set the budget to start. It remembers a failure to grow. */
typedef struct {
    gk_budget *budget;
    gk_u64_map_entry *entries;
    size_t capacity;
    size_t used;
    bool failed;
} gk_u64_map;

static inline size_t gk_u64_map_hash(uint64_t key) {
    return (key ^ key >> 32) * 0x9E3779B97F4A7C15U >> 32;
}

void gk_u64_map_add(gk_u64_map *tally, uint64_t key, uint64_t count);

/* Adds one, without a call when the key is where it is first looked for. */
static inline void gk_u64_map_increment(gk_u64_map *tally, uint64_t key) {
    gk_u64_map_entry *entry =
        tally->entries ? &tally->entries[gk_u64_map_hash(key) & (tally->capacity - 1)] : NULL;
    if (entry && entry->key == key && entry->count)
        entry->count++;
    else
        gk_u64_map_add(tally, key, 1);
}

/* 0 for a key that was never added. */
uint64_t gk_u64_map_get(const gk_u64_map *tally, uint64_t key);
void gk_u64_map_merge(gk_u64_map *tally, const gk_u64_map *other);

/* Moves the `used` entries to the front, in key order. Nothing can be added afterwards. */
void gk_u64_map_sort(gk_u64_map *tally);

void gk_u64_map_release(gk_u64_map *tally);

#endif
