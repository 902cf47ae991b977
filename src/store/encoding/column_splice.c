#include "store/encoding/column_splice.h"

/* The values of one source's column that have yet to be taken. */
typedef struct {
    const gk_splice_source *source;
    const gk_group_column *column;
    size_t at;
    size_t end;
} value_cursor;

static value_cursor start_values(const gk_splice_source *source, const gk_group_column *column) {
    if (!column) return (value_cursor){0};
    return (value_cursor){source, column, gk_group_rank(column, source->first),
                          gk_group_rank(column, source->end)};
}

/* Takes a source's values for as long as their rows in the result are below `limit`, and lists
 * those rows. Returns the row of the first value that is left, or SIZE_MAX. This is compiled once
 * for each size of value. */
GK_INLINE size_t take_values(value_cursor *cursor, size_t limit, size_t size, uint16_t *rows,
                             uint8_t *values, size_t *count) {
    if (cursor->at == cursor->end) return SIZE_MAX;
    const gk_group_column column = *cursor->column;
    const gk_splice_source source = *cursor->source;
    const uint8_t *from = column.values.words ? (const uint8_t *)column.values.words
                                              : (const uint8_t *)column.values.payloads;
    size_t taken = *count;
    size_t next = SIZE_MAX;
    size_t at = cursor->at;
    for (size_t end = cursor->end; at < end; at++) {
        size_t place = gk_group_row(&column, at);
        if (source.places) place = source.places[place];
        if (place == GK_NO_PLACE) continue;
        size_t row = place + (size_t)source.shift;
        if (row >= limit) {
            next = row;
            break;
        }
        if (size) memcpy(values + taken * size, from + at * size, size);
        rows[taken++] = (uint16_t)row;
    }
    cursor->at = at;
    *count = taken;
    return next;
}

GK_INLINE size_t interleave(value_cursor cursors[static 2], size_t size, uint16_t *rows,
                            void *values) {
    size_t count = 0;
    size_t next[2] = {0, take_values(&cursors[1], 0, size, rows, values, &count)};
    for (size_t turn = 0; next[0] != SIZE_MAX || next[1] != SIZE_MAX; turn = !turn)
        next[turn] = take_values(&cursors[turn], next[!turn], size, rows, values, &count);
    return count;
}

/* One of the two columns may be NULL. The result may have no values. */
static gk_group_column splice_column(const gk_splice_source *sources,
                                     const gk_group_column *columns[static 2], size_t row_count,
                                     gk_arena *arena) {
    const gk_group_column *any = columns[0] ? columns[0] : columns[1];
    value_cursor cursors[] = {start_values(&sources[0], columns[0]),
                              start_values(&sources[1], columns[1])};
    size_t most = cursors[0].end - cursors[0].at + cursors[1].end - cursors[1].at;
    gk_array values = {.code = any->values.code, .coded = any->values.coded};
    size_t size = any->values.words         ? sizeof *values.words
                  : values.code == GK_LABEL ? 0
                                            : sizeof *values.payloads;
    uint16_t *rows = gk_arena_take(arena, most, sizeof *rows);
    void *space = gk_arena_take(arena, most, size);
    if (!rows || !space) return (gk_group_column){0};
    if (size == sizeof *values.words) {
        values.count = interleave(cursors, sizeof *values.words, rows, space);
        values.words = space;
    } else if (size) {
        values.count = interleave(cursors, sizeof *values.payloads, rows, space);
        values.payloads = space;
    } else {
        values.count = interleave(cursors, 0, rows, space);
    }
    return (gk_group_column){any->name, values.count < row_count ? rows : NULL, values};
}

static uint32_t order_at(const gk_column_group *group, size_t index) {
    if (index == group->column_count) return UINT32_MAX;
    return gk_column_order(group->columns[index].name, group->columns[index].values.code);
}

bool gk_column_groups_splice(const gk_splice_source sources[static 2], size_t row_count,
                             gk_arena *arena, gk_column_group *result) {
    const gk_column_group *a = sources[0].group;
    const gk_column_group *b = sources[1].group;
    gk_group_column *columns =
        gk_arena_take(arena, a->column_count + b->column_count, sizeof *columns);
    size_t count = 0;
    for (size_t i = 0, j = 0; columns && (i < a->column_count || j < b->column_count);) {
        uint32_t orders[] = {order_at(a, i), order_at(b, j)};
        const gk_group_column *pair[] = {orders[0] <= orders[1] ? &a->columns[i++] : NULL,
                                         orders[1] <= orders[0] ? &b->columns[j++] : NULL};
        columns[count] = splice_column(sources, pair, row_count, arena);
        count += columns[count].values.count > 0;
    }
    *result = (gk_column_group){row_count, columns, count};
    return !arena->failed;
}
