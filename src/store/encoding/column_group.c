/* The cells of a row are in the order of the columns. So the grouper keeps a cursor in each row,
 * and takes one whole column after another from under the cursors. Each cell is decoded once, in a
 * loop that knows its type.
 *
 * The next column is found in one of three ways:
 *
 *   - If all cursors are at the same name and type, that is it. This is the usual case.
 *   - Otherwise the cursors are searched for the least.
 *   - Once searches have cost much more than they found, the cells that are left are listed and
 *     sorted. The work then follows the number of cells, however wide and sparse the group is.
 *
 * The memory is 12 bytes for a row and about 30 for a cell. */
#include "store/encoding/column_group.h"

#include <stdlib.h>

/* A tag is the first three bytes of a cell, which are its name and its code. */
enum { TAG_MASK = 0xFFFFFF, NO_TAG = GK_LABEL << 16 | 0xFFFF, ORDER_BITS = 25, ROW_BITS = 16 };

enum {
    PREFETCH_ROWS = 32,
    VISITS_PER_CELL = 12, /* A search may look at this many cursors for each cell that it finds. */
};

typedef struct {
    gk_column_grouper *grouper;
    const gk_bytes *rows;
    size_t row_count;
    const uint8_t **cursors;
    uint32_t *tags;
    bool uniform; /* All rows are known to have the same tag. */
} walk;

size_t gk_array_bytes(const gk_array *values) {
    size_t total = 0;
    for (size_t i = 0; i < values->count; i++)
        total += values->payloads[i].size;
    return total;
}

size_t gk_group_rank(const gk_group_column *column, size_t row) {
    if (!column->rows) return row;
    size_t low = 0;
    for (size_t size = column->values.count; size > 0; size /= 2)
        low += (column->rows[low + size / 2] < row) * (size - size / 2);
    return low;
}

size_t gk_column_group_weight(const gk_column_group *group) {
    size_t weight = 0;
    for (size_t i = 0; i < group->column_count; i++) {
        const gk_array *values = &group->columns[i].values;
        weight += values->count * GK_CELL_WEIGHT + (values->payloads ? gk_array_bytes(values) : 0);
    }
    return weight;
}

void gk_column_group_add_row(const gk_column_group *group, size_t row, gk_buf *cells) {
    for (size_t i = 0; i < group->column_count; i++) {
        const gk_group_column *column = &group->columns[i];
        const gk_array *values = &column->values;
        size_t at = gk_group_rank(column, row);
        if (at == values->count || gk_group_row(column, at) != row) continue;
        if (values->words)
            gk_cell_add_word(cells, column->name, values->code, values->words[at]);
        else
            gk_cell_add(cells, (gk_cell){column->name, values->code,
                                         values->payloads ? values->payloads[at] : (gk_bytes){0}});
    }
}

void gk_column_grouper_init(gk_column_grouper *grouper, gk_budget *budget) {
    gk_buf empty = {.budget = budget};
    *grouper = (gk_column_grouper){empty, empty, empty, empty, empty, empty};
}

void gk_column_grouper_release(gk_column_grouper *grouper) {
    gk_buf_release(&grouper->cursors);
    gk_buf_release(&grouper->tags);
    gk_buf_release(&grouper->columns);
    gk_buf_release(&grouper->rows);
    gk_buf_release(&grouper->words);
    gk_buf_release(&grouper->payloads);
}

/* NO_TAG comes last, since no name has its number. */
static inline uint32_t order_of(uint32_t tag) {
    return gk_column_order((uint16_t)tag, (gk_type_code)(tag >> 16));
}

static inline uint32_t tag_at(const uint8_t *at, gk_bytes row) {
    return at == row.data + row.size ? NO_TAG : gk_load32(at) & TAG_MASK;
}

static void start(walk *w) {
    uint32_t any = 0;
    uint32_t all = TAG_MASK;
    for (size_t row = 0; row < w->row_count; row++) {
        gk_bytes later = w->rows[gk_min(row + PREFETCH_ROWS, w->row_count - 1)];
        __builtin_prefetch(later.data);
        __builtin_prefetch(later.data + later.size);
        w->cursors[row] = w->rows[row].data;
        uint32_t tag = w->tags[row] = tag_at(w->rows[row].data, w->rows[row]);
        any |= tag;
        all &= tag;
    }
    w->uniform = any == all;
}

/* Moves the cursors of some rows past a cell, whose value goes to `words` or `payloads`. A label
 * goes to neither. This is compiled once for each kind of value. */
GK_INLINE void take_cells(walk *w, gk_type_code code, const uint16_t *listed, size_t count,
                          uint64_t *words, gk_bytes *payloads) {
    const uint8_t **cursors = w->cursors;
    uint32_t *tags = w->tags;
    const gk_bytes *rows = w->rows;
    size_t row_count = w->row_count;
    uint32_t any = 0;
    uint32_t all = TAG_MASK;
    for (size_t i = 0; i < count; i++) {
        size_t row = listed ? listed[i] : i;
        const uint8_t *at = cursors[row];
        if (row + PREFETCH_ROWS < row_count) __builtin_prefetch(cursors[row + PREFETCH_ROWS] + 8);
        gk_bytes payload = {at + 4, code == GK_FLOAT ? 8 : at[3]};
        if (words)
            words[i] = gk_cell_word((gk_cell){0, code, payload});
        else if (payloads)
            payloads[i] = payload = gk_load_sized(at + 3);
        cursors[row] = at = payload.data + payload.size;
        uint32_t tag = tags[row] = tag_at(at, rows[row]);
        any |= tag;
        all &= tag;
    }
    w->uniform = !listed && any == all;
}

/* Takes the column that `count` rows are at. Unless that is all of them, the caller has listed them
 * in the room of the grouper's `rows`. */
static bool take_column(walk *w, size_t count) {
    gk_column_grouper *grouper = w->grouper;
    const uint16_t *listed =
        count < w->row_count ? gk_buf_extend(&grouper->rows, count * sizeof *listed) : NULL;
    uint32_t tag = w->tags[listed ? listed[0] : 0];
    gk_type_code code = (gk_type_code)(tag >> 16);
    gk_group_column column = {(uint16_t)tag, .values = {.code = code, .count = count}};
    gk_buf_add(&grouper->columns, &column, sizeof column);
    if (code == GK_LABEL) {
        take_cells(w, GK_LABEL, listed, count, NULL, NULL);
    } else if (gk_type_code_is_word(code)) {
        uint64_t *words = gk_buf_extend(&grouper->words, count * sizeof *words);
        if (!words) return false;
        if (code == GK_FLOAT)
            take_cells(w, GK_FLOAT, listed, count, words, NULL);
        else
            take_cells(w, GK_INT, listed, count, words, NULL);
    } else {
        gk_bytes *payloads = gk_buf_extend(&grouper->payloads, count * sizeof *payloads);
        if (!payloads) return false;
        take_cells(w, GK_STRING, listed, count, NULL, payloads);
    }
    return !grouper->columns.failed;
}

/* Lists the rows that are at the least column. Returns their number, which is 0 if all have ended.
 */
static size_t list_least(const walk *w, uint16_t *listed) {
    uint32_t least = NO_TAG;
    for (size_t row = 0; row < w->row_count; row++)
        if (order_of(w->tags[row]) < order_of(least)) least = w->tags[row];
    if (least == NO_TAG) return 0;
    size_t count = 0;
    for (size_t row = 0; row < w->row_count; row++) {
        listed[count] = (uint16_t)row;
        count += w->tags[row] == least;
    }
    return count;
}

/* Sorts cells by column into `spare`, and keeps the order of their rows. */
static void sort_cells(uint64_t *cells, uint64_t *spare, size_t count) {
    enum { DIGIT_BITS = 9, DIGITS = 1 << DIGIT_BITS };
    _Static_assert((ORDER_BITS + DIGIT_BITS - 1) / DIGIT_BITS % 2, "the last pass writes `spare`");
    for (unsigned shift = ROW_BITS; shift < ROW_BITS + ORDER_BITS; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(cells[i] >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[(cells[i] >> shift) % DIGITS]++] = cells[i];
        uint64_t *sorted = spare;
        spare = cells;
        cells = sorted;
    }
}

/* Returns the cells that are left, each as its column above its row, in order. The caller frees
 * them. Returns NULL when out of memory. */
static uint64_t *list_cells(const walk *w, size_t *count) {
    gk_buf cells = {.budget = w->grouper->columns.budget};
    for (size_t row = 0; row < w->row_count; row++) {
        const uint8_t *end = w->rows[row].data + w->rows[row].size;
        for (gk_bytes rest = gk_bytes_between(w->cursors[row], end); rest.size;) {
            uint64_t cell = (uint64_t)order_of(tag_at(rest.data, rest)) << ROW_BITS | row;
            gk_buf_add(&cells, &cell, sizeof cell);
            gk_cell_next(&rest);
        }
    }
    *count = GK_LENGTH(uint64_t, &cells);
    uint64_t *sorted = cells.failed ? NULL : gk_resize(cells.budget, NULL, cells.size);
    if (sorted) sort_cells(GK_ITEMS(uint64_t, &cells), sorted, *count);
    gk_buf_release(&cells);
    return sorted;
}

static bool take_sparse_columns(walk *w) {
    size_t total;
    uint64_t *cells = list_cells(w, &total);
    bool taken = cells != NULL;
    for (size_t at = 0, count; taken && at < total; at += count) {
        for (count = 0; at + count < total && (cells[at + count] ^ cells[at]) >> ROW_BITS == 0;)
            count++;
        uint16_t *listed = (void *)gk_buf_room(&w->grouper->rows, count * sizeof *listed);
        for (size_t i = 0; listed && i < count; i++)
            listed[i] = (uint16_t)cells[at + i];
        taken = listed && take_column(w, count);
    }
    gk_free(cells);
    return taken;
}

static bool take_columns(walk *w) {
    size_t visits = VISITS_PER_CELL * w->row_count; /* that searches may still make */
    for (start(w); !w->uniform || w->tags[0] != NO_TAG;) {
        size_t count = w->row_count;
        if (!w->uniform) {
            if (visits < w->row_count) return take_sparse_columns(w);
            void *listed = gk_buf_room(&w->grouper->rows, w->row_count * sizeof(uint16_t));
            if (!listed) return false;
            count = list_least(w, listed);
            if (count == 0) break;
            visits = visits - w->row_count + VISITS_PER_CELL * count;
        }
        if (!take_column(w, count)) return false;
    }
    return true;
}

/* Points each column at its arrays, now that the buffers have stopped moving. */
static void place_arrays(const gk_column_grouper *grouper, size_t row_count) {
    const uint16_t *rows = GK_ITEMS(uint16_t, &grouper->rows);
    const uint64_t *words = GK_ITEMS(uint64_t, &grouper->words);
    const gk_bytes *payloads = GK_ITEMS(gk_bytes, &grouper->payloads);
    for (size_t i = 0; i < GK_LENGTH(gk_group_column, &grouper->columns); i++) {
        gk_group_column *column = &GK_ITEMS(gk_group_column, &grouper->columns)[i];
        gk_array *values = &column->values;
        if (values->count < row_count) {
            column->rows = rows;
            rows += values->count;
        }
        if (gk_type_code_is_word(values->code)) {
            values->words = words;
            words += values->count;
        } else if (values->code != GK_LABEL) {
            values->payloads = payloads;
            payloads += values->count;
        }
    }
}

gk_status gk_column_group_make(gk_column_grouper *grouper, const gk_bytes *rows, size_t count,
                               gk_column_group *group, gk_error *error) {
    walk w = {grouper, rows, count, gk_buf_array(&grouper->cursors, count, sizeof *w.cursors),
              .tags = gk_buf_array(&grouper->tags, count, sizeof *w.tags)};
    grouper->columns.size = grouper->rows.size = grouper->words.size = grouper->payloads.size = 0;
    if (count && (!w.cursors || !w.tags || !take_columns(&w)))
        return gk_fail_memory(error, grouper->columns.budget);
    place_arrays(grouper, count);
    *group = (gk_column_group){count, GK_ITEMS(gk_group_column, &grouper->columns),
                               GK_LENGTH(gk_group_column, &grouper->columns)};
    return GK_OK;
}

static int compare_names(const void *a, const void *b) {
    return gk_compare_numbers(((const gk_group_column *)a)->name,
                              ((const gk_group_column *)b)->name);
}

/* Returns a copy of the columns with their new names, and the labels in order of those. */
static gk_group_column *renumber(const gk_column_group *group, const uint16_t *properties,
                                 const uint16_t *labels, gk_arena *arena) {
    gk_group_column *columns = gk_arena_take(arena, group->column_count, sizeof *columns);
    size_t property_count = 0;
    if (!columns) return NULL;
    for (size_t i = 0; i < group->column_count; i++) {
        bool is_label = (columns[i] = group->columns[i]).values.code == GK_LABEL;
        const uint16_t *numbers = is_label ? labels : properties;
        if (numbers) columns[i].name = numbers[columns[i].name];
        if (!is_label) property_count = i + 1;
    }
    qsort(columns + property_count, group->column_count - property_count, sizeof *columns,
          compare_names);
    return columns;
}

gk_bytes *gk_column_group_rows(const gk_column_group *group, const uint16_t *properties,
                               const uint16_t *labels, gk_arena *arena) {
    /* A cell takes at most so many bytes beside its payload, and writing one may touch so many
     * behind it. */
    enum { CELL_BOUND = 12, OVERRUN = 32 };
    const gk_group_column *columns = renumber(group, properties, labels, arena);
    gk_bytes *rows = gk_arena_alloc(arena, group->row_count, sizeof *rows);
    if (!columns || !rows) return NULL;
    size_t total = group->row_count * OVERRUN;
    for (const gk_group_column *column = columns; column < columns + group->column_count;
         column++) {
        for (size_t i = 0; i < column->values.count; i++) {
            size_t size =
                CELL_BOUND + (column->values.payloads ? column->values.payloads[i].size : 0);
            rows[gk_group_row(column, i)].size += size;
            total += size;
        }
    }
    uint8_t *space = gk_arena_take(arena, total, 1);
    if (!space) return NULL;
    for (size_t row = 0, at = 0; row < group->row_count; row++) {
        size_t size = rows[row].size;
        rows[row] = (gk_bytes){space + at, 0};
        at += size + OVERRUN;
    }
    for (const gk_group_column *column = columns; column < columns + group->column_count;
         column++) {
        gk_array values = column->values;
        for (size_t i = 0; i < values.count; i++) {
            gk_bytes *row = &rows[gk_group_row(column, i)];
            uint8_t *at = space + (row->data - space) + row->size;
            *row = gk_bytes_between(
                row->data,
                values.words
                    ? gk_cell_store_word(at, column->name, values.code, values.words[i])
                    : gk_cell_store_padded(at, column->name, values.code,
                                           values.payloads ? values.payloads[i]
                                                           : (gk_bytes){space + total, 0}));
        }
    }
    return rows;
}
