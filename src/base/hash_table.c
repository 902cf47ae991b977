#include "base/hash_table.h"

#include "base/huge_alloc.h"

enum { LEAST_CAPACITY = 16 };

static bool never(const uint64_t *slot, const void *key) {
    (void)slot;
    (void)key;
    return false;
}

GK_INLINE bool grow(gk_hash_table *table, size_t width, gk_slot_hash hash, gk_budget *budget) {
    gk_hash_table larger = {NULL, gk_max(LEAST_CAPACITY, 2 * table->capacity), table->count};
    size_t size = larger.capacity * width * sizeof *larger.words;
    if (!(larger.words = gk_resize(budget, NULL, size))) return false;
    gk_advise_huge(larger.words, size);
    memset(larger.words, 0, size);
    for (size_t i = 0; i < table->capacity; i++) {
        const uint64_t *slot = &table->words[i * width];
        if (*slot)
            memcpy(gk_hash_table_probe(&larger, width, hash(slot), never, NULL), slot,
                   width * sizeof *slot);
    }
    gk_free(table->words);
    *table = larger;
    return true;
}

bool gk_hash_table_grow(gk_hash_table *table, size_t width, gk_slot_hash hash, gk_budget *budget) {
    return grow(table, width, hash, budget);
}

void gk_hash_table_release(gk_hash_table *table) {
    gk_free(table->words);
    *table = (gk_hash_table){0};
}

static size_t tag_of(const uint64_t *slot) {
    return *slot >> 32;
}

bool gk_hash_index_add(gk_hash_table *index, uint64_t hash, gk_budget *budget) {
    if (2 * index->count >= index->capacity &&
        (index->count >= INT32_MAX || !grow(index, 1, tag_of, budget)))
        return false;
    uint64_t *slot = gk_hash_table_probe(index, 1, hash >> 32, never, NULL);
    *slot = hash >> 32 << 32 | ++index->count;
    return true;
}

void gk_hash_index_clear(gk_hash_table *index) {
    if (index->count) memset(index->words, 0, index->capacity * sizeof *index->words);
    index->count = 0;
}
