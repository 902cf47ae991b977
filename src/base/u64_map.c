#include "base/u64_map.h"

#include <stdlib.h>

enum { WIDTH = sizeof(gk_u64_map_entry) / sizeof(uint64_t) };

static bool has_key(const uint64_t *slot, const void *key) {
    return ((const gk_u64_map_entry *)slot)->key == *(const uint64_t *)key;
}

static size_t hash_slot(const uint64_t *slot) {
    return gk_u64_map_hash(((const gk_u64_map_entry *)slot)->key);
}

static gk_u64_map_entry *entry_of(const gk_u64_map *map, uint64_t key) {
    return (gk_u64_map_entry *)gk_hash_table_probe(&map->table, WIDTH, gk_u64_map_hash(key),
                                                   has_key, &key);
}

void gk_u64_map_add(gk_u64_map *map, uint64_t key, uint64_t amount) {
    if (amount == 0) return;
    if (!gk_hash_table_reserve(&map->table, WIDTH, hash_slot, map->budget)) {
        map->failed = true;
        return;
    }
    gk_u64_map_entry *entry = entry_of(map, key);
    map->table.count += entry->value == 0;
    *entry = (gk_u64_map_entry){entry->value + amount, key};
}

uint64_t gk_u64_map_get(const gk_u64_map *map, uint64_t key) {
    return map->table.words ? entry_of(map, key)->value : 0;
}

void gk_u64_map_merge(gk_u64_map *map, const gk_u64_map *other) {
    const gk_u64_map_entry *entries = (const gk_u64_map_entry *)other->table.words;
    map->failed |= other->failed;
    for (size_t i = 0; i < other->table.capacity; i++)
        gk_u64_map_add(map, entries[i].key, entries[i].value);
}

static int compare_entries(const void *a, const void *b) {
    return gk_compare_numbers(((const gk_u64_map_entry *)a)->key,
                              ((const gk_u64_map_entry *)b)->key);
}

const gk_u64_map_entry *gk_u64_map_sort(gk_u64_map *map) {
    gk_u64_map_entry *entries = (gk_u64_map_entry *)map->table.words;
    size_t used = 0;
    for (size_t i = 0; i < map->table.capacity; i++)
        if (entries[i].value) entries[used++] = entries[i];
    if (used) qsort(entries, used, sizeof *entries, compare_entries);
    return entries;
}

void gk_u64_map_release(gk_u64_map *map) {
    gk_hash_table_release(&map->table);
    map->failed = false;
}
