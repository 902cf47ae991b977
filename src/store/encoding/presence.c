#include "store/encoding/presence.h"

#include "store/format.h"

static size_t rank_count(size_t row_count) {
    return (row_count + GK_ROWS_PER_RANK - 1) / GK_ROWS_PER_RANK;
}

static void add_bitmap(gk_buf *out, const gk_group_column *column, size_t row_count,
                       uint64_t *ranks) {
    size_t size = (row_count + 7) / 8;
    uint8_t *bitmap = gk_buf_extend(out, size);
    if (!bitmap) return;
    memset(bitmap, 0, size);
    for (size_t i = 0; i < column->values.count; i++)
        bitmap[column->rows[i] / 8] |= (uint8_t)(1U << column->rows[i] % 8);
    for (size_t i = 0; i < rank_count(row_count); i++)
        ranks[i] = gk_group_rank(column, i * GK_ROWS_PER_RANK);
    gk_packed_add(out, ranks, rank_count(row_count));
}

void gk_presence_add(gk_buf *out, const gk_group_column *column, size_t row_count, bool plain,
                     gk_arena *scratch) {
    const uint16_t *rows = column->rows;
    size_t count = column->values.count;
    uint64_t *words = rows ? gk_arena_take(scratch, count, sizeof *words) : NULL;
    if (!words) return;
    bool dense = !plain && count * gk_bit_width(row_count) > row_count;
    if (!plain) gk_buf_add_byte(out, dense ? GK_ROW_BITMAP : GK_ROW_LIST);
    if (dense) {
        add_bitmap(out, column, row_count, words);
        return;
    }
    for (size_t i = 0; i < count; i++)
        words[i] = plain && i ? rows[i] - rows[i - 1] - 1U : rows[i];
    gk_packed_add(out, words, count);
}

/* Turns gaps into a list of rows, so that the rest of this file need not know of them. */
static gk_packed take_gaps(gk_cursor *cursor, size_t row_count, size_t count, gk_arena *arena) {
    gk_packed gaps = gk_packed_take(cursor, count);
    uint8_t *rows = gk_arena_take(arena, count, sizeof(uint16_t));
    cursor->failed |= !rows;
    uint64_t next = 0;
    for (size_t i = 0; rows && i < count; i++) {
        uint64_t gap = gk_packed_at(&gaps, i);
        cursor->failed |= gap >= row_count - next;
        gk_store16(rows + i * sizeof(uint16_t), (uint16_t)(next + gap));
        next += gap + 1;
    }
    return (gk_packed){rows, .mask = UINT16_MAX, .width = 16};
}

gk_presence gk_presence_take(gk_cursor *cursor, size_t row_count, size_t count, bool plain,
                             gk_arena *arena) {
    gk_presence presence = {.row_count = row_count, .count = count};
    if (count == row_count) return presence;
    if (plain) {
        presence.packed = take_gaps(cursor, row_count, count, arena);
        return presence;
    }
    uint8_t form = gk_take_byte(cursor);
    cursor->failed |= form != GK_ROW_LIST && form != GK_ROW_BITMAP;
    if (form == GK_ROW_BITMAP) presence.bitmap = gk_take(cursor, (row_count + 7) / 8).data;
    presence.packed = gk_packed_take(cursor, presence.bitmap ? rank_count(row_count) : count);
    return presence;
}

/* Returns the bits of the rows from `row`, a multiple of 64, up to `end`. */
static inline uint64_t bits_before(const uint8_t *bitmap, size_t row, size_t end) {
    uint64_t bits = gk_load64(bitmap + row / 8);
    return end - row < 64 ? bits & (((uint64_t)1 << (end - row)) - 1) : bits;
}

/* Each count that is passed is checked, so that listing all rows shows that a test of any one would
 * agree. */
static bool list_bitmap(const gk_presence *presence, size_t first, size_t end, uint16_t *rows,
                        size_t *index, size_t *found) {
    uint64_t rank = gk_packed_at(&presence->packed, first / GK_ROWS_PER_RANK);
    if (rank > presence->count) return false;
    for (size_t row = first - first % GK_ROWS_PER_RANK; row < first; row += 64)
        rank += (uint64_t)__builtin_popcountll(bits_before(presence->bitmap, row, first));
    size_t listed = 0;
    for (size_t row = first - first % 64; row < end; row += 64) {
        uint64_t bits = bits_before(presence->bitmap, row, end);
        if (row < first)
            bits = bits >> (first - row) << (first - row);
        else if (row % GK_ROWS_PER_RANK == 0 &&
                 rank + listed != gk_packed_at(&presence->packed, row / GK_ROWS_PER_RANK))
            return false;
        for (; bits; bits &= bits - 1)
            rows[listed++] = (uint16_t)(row + (size_t)__builtin_ctzll(bits) - first);
    }
    *index = rank;
    *found = listed;
    return rank + listed <= presence->count;
}

static bool list_rows(const gk_presence *presence, size_t first, size_t end, uint16_t *rows,
                      size_t *index, size_t *found) {
    size_t at = *index = gk_packed_search(&presence->packed, 0, presence->count, first);
    for (uint64_t next = first; at < presence->count; at++) {
        uint64_t row = gk_packed_at(&presence->packed, at);
        if (row >= end) break;
        if (row < next) return false;
        rows[at - *index] = (uint16_t)(row - first);
        next = row + 1;
    }
    *found = at - *index;
    return true;
}

bool gk_presence_list(const gk_presence *presence, size_t first, size_t count, uint16_t *rows,
                      size_t *index, size_t *found) {
    bool listed = presence->bitmap ? list_bitmap(presence, first, first + count, rows, index, found)
                                   : list_rows(presence, first, first + count, rows, index, found);
    return listed && (count < presence->row_count || *found == presence->count);
}
