#include "base/u64_map.h"

#include <stdlib.h>

static gk_u64_map_entry *entry_of(const gk_u64_map *tally, uint64_t key) {
    for (size_t i = gk_u64_map_hash(key);; i++) {
        gk_u64_map_entry *entry = &tally->entries[i & (tally->capacity - 1)];
        if (entry->count == 0 || entry->key == key) return entry;
    }
}

static bool grow(gk_u64_map *tally) {
    gk_u64_map larger = *tally;
    larger.capacity = gk_max(16, 2 * tally->capacity);
    larger.entries = gk_alloc(tally->budget, larger.capacity, sizeof *larger.entries);
    if (!larger.entries) return false;
    for (size_t i = 0; i < tally->capacity; i++)
        if (tally->entries[i].count) *entry_of(&larger, tally->entries[i].key) = tally->entries[i];
    gk_free(tally->entries);
    *tally = larger;
    return true;
}

void gk_u64_map_add(gk_u64_map *tally, uint64_t key, uint64_t count) {
    if (count == 0) return;
    if (2 * tally->used >= tally->capacity && !grow(tally)) {
        tally->failed = true;
        return;
    }
    gk_u64_map_entry *entry = entry_of(tally, key);
    tally->used += entry->count == 0;
    *entry = (gk_u64_map_entry){key, entry->count + count};
}

uint64_t gk_u64_map_get(const gk_u64_map *tally, uint64_t key) {
    return tally->entries ? entry_of(tally, key)->count : 0;
}

void gk_u64_map_merge(gk_u64_map *tally, const gk_u64_map *other) {
    tally->failed |= other->failed;
    for (size_t i = 0; i < other->capacity; i++)
        gk_u64_map_add(tally, other->entries[i].key, other->entries[i].count);
}

static int compare_entries(const void *a, const void *b) {
    return gk_compare_numbers(((const gk_u64_map_entry *)a)->key,
                              ((const gk_u64_map_entry *)b)->key);
}

void gk_u64_map_sort(gk_u64_map *tally) {
    size_t used = 0;
    for (size_t i = 0; i < tally->capacity; i++)
        if (tally->entries[i].count) tally->entries[used++] = tally->entries[i];
    if (used) qsort(tally->entries, used, sizeof *tally->entries, compare_entries);
}

void gk_u64_map_release(gk_u64_map *tally) {
    gk_free(tally->entries);
    *tally = (gk_u64_map){.budget = tally->budget};
}
