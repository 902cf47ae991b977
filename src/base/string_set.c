#include "base/string_set.h"

#include <stdlib.h>

#include "base/hash.h"

void gk_string_set_init(gk_string_set *names, gk_budget *budget) {
    *names = (gk_string_set){.text.budget = budget, .names.budget = budget};
}

void gk_string_set_release(gk_string_set *names) {
    gk_arena_release(&names->text);
    gk_buf_release(&names->names);
    gk_free(names->slots);
    gk_string_set_init(names, names->text.budget);
}

void gk_string_set_clear(gk_string_set *names) {
    enum { MOST_KEPT = 256 };
    if (names->slot_count > MOST_KEPT) gk_string_set_release(names);
    if (gk_string_set_count(names) == 0) return;
    gk_arena_reset(&names->text);
    names->names.size = 0;
    memset(names->slots, 0, names->slot_count * sizeof *names->slots);
}

/* The slot that holds the name, or the empty one where it belongs. */
static uint32_t *slot_of(const gk_string_set *names, gk_bytes name) {
    const gk_bytes *all = GK_ITEMS(gk_bytes, &names->names);
    for (size_t i = gk_hash(name, 0);; i++) {
        uint32_t *slot = &names->slots[i & (names->slot_count - 1)];
        if (*slot == 0 || gk_bytes_equal(all[*slot - 1], name)) return slot;
    }
}

uint32_t gk_string_set_find(const gk_string_set *names, gk_bytes name) {
    return names->slots ? *slot_of(names, name) - 1 : GK_NO_NAME;
}

static bool grow(gk_string_set *names) {
    size_t slot_count = gk_max(16, 2 * names->slot_count);
    uint32_t *slots = gk_alloc(names->text.budget, slot_count, sizeof *slots);
    if (!slots) return false;
    gk_free(names->slots);
    names->slots = slots;
    names->slot_count = slot_count;
    for (uint32_t i = 0; i < gk_string_set_count(names); i++)
        *slot_of(names, GK_ITEMS(gk_bytes, &names->names)[i]) = i + 1;
    return true;
}

uint32_t gk_string_set_add(gk_string_set *names, gk_bytes name) {
    uint32_t number = gk_string_set_find(names, name);
    if (number != GK_NO_NAME) return number;
    number = (uint32_t)gk_string_set_count(names);
    if (2 * (size_t)number >= names->slot_count && !grow(names)) return GK_NO_NAME;
    const char *copy = gk_arena_text(&names->text, name);
    gk_bytes *entry = copy ? gk_buf_extend(&names->names, sizeof *entry) : NULL;
    if (!entry) return GK_NO_NAME;
    *entry = (gk_bytes){(const uint8_t *)copy, name.size};
    *slot_of(names, name) = number + 1;
    return number;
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
