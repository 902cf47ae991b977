#include "batch/batch.h"

#include "base/u64_map.h"

#define ROWS_4(n) (n), (n) + 1, (n) + 2, (n) + 3
#define ROWS_16(n) ROWS_4(n), ROWS_4((n) + 4), ROWS_4((n) + 8), ROWS_4((n) + 12)
#define ROWS_64(n) ROWS_16(n), ROWS_16((n) + 16), ROWS_16((n) + 32), ROWS_16((n) + 48)
#define ROWS_256(n) ROWS_64(n), ROWS_64((n) + 64), ROWS_64((n) + 128), ROWS_64((n) + 192)

gk_selection gk_select_all(size_t count) {
    static const uint16_t all[] = {ROWS_256(0), ROWS_256(256), ROWS_256(512), ROWS_256(768)};
    _Static_assert(GK_COUNT(all) == GK_BATCH_ROWS, "every row of a batch is listed");
    return (gk_selection){all, count};
}

const gk_selection *gk_group_rows(gk_selection selection, const uint64_t *keys, gk_arena *arena,
                                  size_t *count) {
    uint16_t group_of[GK_BATCH_ROWS];
    size_t sizes[GK_BATCH_ROWS];
    gk_u64_map numbers = {.budget = arena->budget};
    *count = 0;
    for (size_t i = 0; i < selection.count; i++) {
        uint64_t key = keys[selection.rows[i]];
        size_t number = gk_u64_map_get(&numbers, key);
        if (number == 0) {
            sizes[*count] = 0;
            gk_u64_map_add(&numbers, key, number = ++*count);
        }
        sizes[group_of[i] = (uint16_t)(number - 1)]++;
    }
    arena->failed |= numbers.failed;
    gk_u64_map_release(&numbers);
    gk_selection *groups = gk_arena_take(arena, *count, sizeof *groups);
    uint16_t *rows = gk_arena_take(arena, selection.count, sizeof *rows);
    if (arena->failed) return NULL;
    for (size_t i = 0; i < *count; rows += sizes[i++])
        groups[i] = (gk_selection){rows, 0};
    for (size_t i = 0; i < selection.count; i++) {
        gk_selection *group = &groups[group_of[i]];
        ((uint16_t *)group->rows)[group->count++] = selection.rows[i];
    }
    return groups;
}
