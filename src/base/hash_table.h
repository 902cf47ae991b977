/* The open-addressing hash table, with linear probing, on which every set and map is built.
 *
 * A slot is one or more words, and is empty while its first word is 0. The table is at most half
 * full, and nothing is ever removed from it. The functions that probe are inlined, so that the
 * width of a slot and the test for equality cost nothing. It is not safe for several threads. */
#ifndef GK_BASE_HASH_TABLE_H
#define GK_BASE_HASH_TABLE_H

#include "base/memory.h"

/* All zeros is an empty table. */
typedef struct {
    uint64_t *words;
    size_t capacity; /* slots: a power of two */
    size_t count;    /* slots in use, which the caller counts as it fills them */
} gk_hash_table;

typedef bool (*gk_slot_test)(const uint64_t *slot, const void *key);
typedef size_t (*gk_slot_hash)(const uint64_t *slot);

/* Returns the slot that passes the test, or else the empty slot where the key belongs. The table
 * must have slots. */
GK_INLINE uint64_t *gk_hash_table_probe(const gk_hash_table *table, size_t width, size_t hash,
                                        gk_slot_test matches, const void *key) {
    for (;; hash++) {
        uint64_t *slot = &table->words[(hash & (table->capacity - 1)) * width];
        if (!*slot || matches(slot, key)) return slot;
    }
}

bool gk_hash_table_grow(gk_hash_table *table, size_t width, gk_slot_hash hash, gk_budget *budget);

/* Makes room for one more slot to be filled. Returns false when out of memory. */
static inline bool gk_hash_table_reserve(gk_hash_table *table, size_t width, gk_slot_hash hash,
                                         gk_budget *budget) {
    return 2 * table->count < table->capacity || gk_hash_table_grow(table, width, hash, budget);
}

/* Frees the slots. The table can be used again. */
void gk_hash_table_release(gk_hash_table *table);

/* A hash index is a table that finds the items of an array that its caller keeps. Each slot is one
 * word: the high half of an item's hash, above the item's number plus one. */

#define GK_NO_ITEM SIZE_MAX

/* Returns whether the item with this number has the key. */
typedef bool (*gk_item_test)(const void *key, size_t item);

typedef struct {
    uint64_t tag;
    gk_item_test equals;
    const void *key;
} gk_item_search;

GK_INLINE bool gk_slot_has_item(const uint64_t *slot, const void *context) {
    const gk_item_search *search = context;
    return *slot >> 32 == search->tag && search->equals(search->key, (uint32_t)*slot - 1);
}

GK_INLINE uint64_t *gk_hash_index_probe(const gk_hash_table *index, uint64_t hash,
                                        gk_item_test equals, const void *key) {
    gk_item_search search = {hash >> 32, equals, key};
    return gk_hash_table_probe(index, 1, search.tag, gk_slot_has_item, &search);
}

/* Returns the number of the item with the key, or GK_NO_ITEM. */
GK_INLINE size_t gk_hash_index_find(const gk_hash_table *index, uint64_t hash, gk_item_test equals,
                                    const void *key) {
    return index->count ? (size_t)(uint32_t)*gk_hash_index_probe(index, hash, equals, key) - 1
                        : GK_NO_ITEM;
}

/* Enters the next item, whose number is the index's count. Returns false when out of memory. */
bool gk_hash_index_add(gk_hash_table *index, uint64_t hash, gk_budget *budget);

/* Forgets all items, and keeps the slots. */
void gk_hash_index_clear(gk_hash_table *index);

#endif
