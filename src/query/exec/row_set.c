#include "query/exec/row_set.h"

#include "expr/eval/compare.h"
#include "value/copy.h"

enum { LEAST_CAPACITY = 8 };

void gk_row_set_init(gk_row_set *set, size_t width, size_t extra, gk_budget *budget) {
    *set = (gk_row_set){width, width * sizeof(gk_value) + extra, .rows.budget = budget,
                        .arena.budget = budget};
}

void gk_row_set_release(gk_row_set *set) {
    gk_buf_release(&set->rows);
    gk_arena_release(&set->arena);
    gk_free(set->table);
    set->table = NULL;
    set->count = set->capacity = 0;
}

void gk_row_set_clear(gk_row_set *set) {
    if (set->capacity > 4 * LEAST_CAPACITY) gk_row_set_release(set);
    if (set->count == 0) return;
    memset(set->table, 0, set->capacity * sizeof *set->table);
    set->count = set->rows.size = 0;
    if (set->arena.slabs) gk_arena_reset(&set->arena);
}

static uint64_t tag_of(const gk_row_set *set, const gk_value *row) {
    uint64_t hash = 0;
    for (size_t i = 0; i < set->width; i++)
        hash = gk_value_hash(&row[i], hash);
    return hash >> 32;
}

static bool ties(const gk_row_set *set, size_t number, const gk_value *row) {
    const gk_value *own = gk_row_set_at(set, number);
    for (size_t i = 0; i < set->width; i++)
        if (gk_order(&own[i], &row[i])) return false;
    return true;
}

/* The row's entry, or the empty one where it would go. A NULL row ties with none. */
static uint64_t *entry_of(const gk_row_set *set, uint64_t tag, const gk_value *row) {
    for (size_t i = tag;; i++) {
        uint64_t *entry = &set->table[i & (set->capacity - 1)];
        if (!*entry || (row && *entry >> 32 == tag && ties(set, (uint32_t)*entry - 1, row)))
            return entry;
    }
}

size_t gk_row_set_find(const gk_row_set *set, const gk_value *row) {
    return set->count ? (size_t)(uint32_t)*entry_of(set, tag_of(set, row), row) - 1 : GK_NO_ROW;
}

static bool grow(gk_row_set *set) {
    gk_row_set larger = {.capacity = gk_max(LEAST_CAPACITY, 2 * set->capacity)};
    larger.table = larger.capacity >> 32
                       ? NULL
                       : gk_alloc(set->rows.budget, larger.capacity, sizeof *larger.table);
    if (!larger.table) return false;
    for (size_t i = 0; i < set->capacity; i++)
        if (set->table[i]) *entry_of(&larger, set->table[i] >> 32, NULL) = set->table[i];
    gk_free(set->table);
    set->table = larger.table;
    set->capacity = larger.capacity;
    return true;
}

size_t gk_row_set_add(gk_row_set *set, const gk_value *row) {
    if (2 * set->count >= set->capacity && !grow(set)) return GK_NO_ROW;
    uint64_t tag = tag_of(set, row);
    uint64_t *entry = entry_of(set, tag, row);
    if (*entry) return (uint32_t)*entry - 1;
    gk_value *copy = gk_buf_extend(&set->rows, set->stride);
    if (!copy) return GK_NO_ROW;
    memset(copy + set->width, 0, set->stride - set->width * sizeof *copy);
    for (size_t i = 0; i < set->width; i++) {
        copy[i] = row[i];
        if (!gk_value_deep_copy(&set->arena, &copy[i])) return GK_NO_ROW;
    }
    *entry = tag << 32 | ++set->count;
    return set->count - 1;
}
