/* A map from 64-bit keys to 64-bit values, in which an absent key has the value 0. Values are only
 * ever added to, so it serves as a set of counters. It is not safe for several threads. */
#ifndef GK_BASE_U64_MAP_H
#define GK_BASE_U64_MAP_H

#include "base/hash_table.h"

typedef struct {
    uint64_t value;
    uint64_t key;
} gk_u64_map_entry;

/* Zero it and set the budget to start. It remembers a failure to grow. */
typedef struct {
    gk_budget *budget;
    gk_hash_table table; /* of gk_u64_map_entry */
    bool failed;
} gk_u64_map;

static inline size_t gk_u64_map_hash(uint64_t key) {
    return (key ^ key >> 32) * 0x9E3779B97F4A7C15U >> 32;
}

static inline size_t gk_u64_map_size(const gk_u64_map *map) {
    return map->table.count;
}

/* Adds `amount` to the key's value. */
void gk_u64_map_add(gk_u64_map *map, uint64_t key, uint64_t amount);

uint64_t gk_u64_map_get(const gk_u64_map *map, uint64_t key);

/* Adds each value of `other` to that of its key in `map`. */
void gk_u64_map_merge(gk_u64_map *map, const gk_u64_map *other);

/* Returns the entries in key order. Afterwards the map can only be asked its size, and released. */
const gk_u64_map_entry *gk_u64_map_sort(gk_u64_map *map);

/* Empties the map and frees its memory. It can be used again. */
void gk_u64_map_release(gk_u64_map *map);

#endif
