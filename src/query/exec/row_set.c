#include "query/exec/row_set.h"

#include "expr/eval/compare.h"
#include "value/copy.h"

void gk_row_set_init(gk_row_set *set, size_t width, size_t extra, gk_budget *budget) {
    *set = (gk_row_set){width, width * sizeof(gk_value) + extra, .rows.budget = budget,
                        .arena.budget = budget};
}

void gk_row_set_release(gk_row_set *set) {
    gk_buf_release(&set->rows);
    gk_arena_release(&set->arena);
    gk_hash_table_release(&set->index);
}

void gk_row_set_clear(gk_row_set *set) {
    enum { MOST_KEPT = 32 };
    if (set->index.capacity > MOST_KEPT) gk_row_set_release(set);
    if (gk_row_set_count(set) == 0) return;
    gk_hash_index_clear(&set->index);
    set->rows.size = 0;
    if (set->arena.slabs) gk_arena_reset(&set->arena);
}

static uint64_t hash_of(const gk_row_set *set, const gk_value *row) {
    uint64_t hash = 0;
    for (size_t i = 0; i < set->width; i++)
        hash = gk_value_hash(&row[i], hash);
    return hash;
}

typedef struct {
    const gk_row_set *set;
    const gk_value *wanted;
} search;

static inline bool is_wanted(const void *context, size_t number) {
    const search *own = context;
    const gk_value *row = gk_row_set_at(own->set, number);
    for (size_t i = 0; i < own->set->width; i++)
        if (gk_order(&row[i], &own->wanted[i])) return false;
    return true;
}

size_t gk_row_set_find(const gk_row_set *set, const gk_value *row) {
    return gk_hash_index_find(&set->index, hash_of(set, row), is_wanted, &(search){set, row});
}

size_t gk_row_set_add(gk_row_set *set, const gk_value *row) {
    uint64_t hash = hash_of(set, row);
    size_t number = gk_hash_index_find(&set->index, hash, is_wanted, &(search){set, row});
    if (number != GK_NO_ITEM) return number;
    gk_value *copy = gk_buf_extend(&set->rows, set->stride);
    if (!copy) return GK_NO_ROW;
    memset(copy + set->width, 0, set->stride - set->width * sizeof *copy);
    for (size_t i = 0; i < set->width; i++) {
        copy[i] = row[i];
        if (!gk_value_deep_copy(&set->arena, &copy[i])) return GK_NO_ROW;
    }
    number = gk_row_set_count(set);
    return gk_hash_index_add(&set->index, hash, set->rows.budget) ? number : GK_NO_ROW;
}
