#include "base/string_set.h"

#include <stdlib.h>

#include "base/hash.h"

void gk_string_set_init(gk_string_set *set, gk_budget *budget) {
    *set = (gk_string_set){.text.budget = budget, .names.budget = budget};
}

void gk_string_set_release(gk_string_set *set) {
    gk_arena_release(&set->text);
    gk_buf_release(&set->names);
    gk_hash_table_release(&set->index);
    gk_string_set_init(set, set->text.budget);
}

void gk_string_set_clear(gk_string_set *set) {
    enum { MOST_KEPT = 256 };
    if (set->index.capacity > MOST_KEPT) gk_string_set_release(set);
    if (gk_string_set_count(set) == 0) return;
    gk_arena_reset(&set->text);
    set->names.size = 0;
    gk_hash_index_clear(&set->index);
}

typedef struct {
    const gk_bytes *strings;
    gk_bytes wanted;
} search;

static bool is_wanted(const void *context, size_t item) {
    const search *own = context;
    return gk_bytes_equal(own->strings[item], own->wanted);
}

static uint32_t find(const gk_string_set *set, gk_bytes string, uint64_t hash) {
    search own = {GK_ITEMS(gk_bytes, &set->names), string};
    return (uint32_t)gk_hash_index_find(&set->index, hash, is_wanted, &own);
}

uint32_t gk_string_set_find(const gk_string_set *set, gk_bytes string) {
    return find(set, string, gk_hash(string, 0));
}

uint32_t gk_string_set_add(gk_string_set *set, gk_bytes string) {
    uint64_t hash = gk_hash(string, 0);
    uint32_t number = find(set, string, hash);
    if (number != GK_NO_NAME) return number;
    gk_bytes copy = {(const uint8_t *)gk_arena_text(&set->text, string), string.size};
    if (!copy.data || !gk_buf_room(&set->names, sizeof copy) ||
        !gk_hash_index_add(&set->index, hash, set->text.budget))
        return GK_NO_NAME;
    gk_buf_add(&set->names, &copy, sizeof copy);
    return (uint32_t)gk_string_set_count(set) - 1;
}

static int compare_with_item(const void *name, const void *item) {
    return strcmp(name, *(const char *const *)item);
}

uint32_t gk_sorted_names_find(const void *items, size_t count, size_t stride, const char *name) {
    const char *found = count ? bsearch(name, items, count, stride, compare_with_item) : NULL;
    return found ? (uint32_t)((size_t)(found - (const char *)items) / stride) : GK_NO_NAME;
}

static int compare_texts(const void *a, const void *b) {
    return compare_with_item(*(const char *const *)a, b);
}

void gk_sort_texts(const char **texts, size_t count) {
    if (count) qsort(texts, count, sizeof *texts, compare_texts);
}
