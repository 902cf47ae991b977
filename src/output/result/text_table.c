#include "output/result/text_table.h"

#include <utf8proc.h>

#include "base/text.h"

#define ELLIPSIS "\u2026"

enum {
    ROWS_AHEAD = 1000,
    GAP = 2,
    MAX_WIDTH = 80, /* Without a width to fit, a wider cell is not cut, but breaks the alignment. */
    LEAST_WIDTH = 12 /* A column is left out rather than cut to less. */
};

typedef struct {
    size_t widest;
    size_t least; /* A number is never cut if its column is shown beside another. */
} column_size;

/* Takes characters as long as they fit in a width, and returns theirs. */
static size_t take_fitting(gk_bytes *text, size_t most) {
    size_t width = 0;
    for (gk_bytes rest = *text; rest.size; *text = rest) {
        size_t more = (size_t)utf8proc_charwidth(gk_text_take_character(&rest));
        if (width + more > most) break;
        width += more;
    }
    return width;
}

static size_t width_of(gk_bytes text, size_t most) {
    size_t width = take_fitting(&text, most);
    return text.size ? most : width;
}

static size_t column_width(const gk_text_table *table, size_t column, size_t cap) {
    const column_size *size = &GK_ITEMS(column_size, &table->sizes)[column];
    size_t width = gk_max(size->least, gk_min(size->widest, cap));
    return table->width && table->columns - table->hidden == 1 ? gk_min(width, gk_max(cap, 1))
                                                               : width;
}

static size_t line_width(const gk_text_table *table, size_t cap) {
    size_t width = table->hidden ? 1 + GAP : 0;
    for (size_t i = 0; i < table->columns - table->hidden; i++)
        width += (i ? GAP : 0) + column_width(table, i, cap);
    return width;
}

/* Hides the columns that have no room, and returns the greatest width that the others may have. */
static size_t fit(gk_text_table *table) {
    if (!table->width) return MAX_WIDTH;
    size_t fitting = 0;
    size_t too_wide = table->width + 1;
    table->hidden = gk_max(table->hidden, table->columns - gk_min(table->columns, table->width));
    while (table->hidden + 1 < table->columns && line_width(table, 0) > table->width)
        table->hidden++;
    while (too_wide - fitting > 1) {
        size_t cap = fitting + (too_wide - fitting) / 2;
        *(line_width(table, cap) > table->width ? &too_wide : &fitting) = cap;
    }
    return fitting;
}

static void repeat(gk_buf *out, char filler, size_t count) {
    void *room = gk_buf_extend(out, count);
    if (room) memset(room, filler, count);
}

/* `padding` is what the text before leaves of its column. */
static void end_cell(const gk_text_table *table, size_t column, size_t padding, gk_buf *out) {
    bool is_last = column + 1 + table->hidden == table->columns;
    if (!is_last || table->hidden) repeat(out, ' ', padding + GAP);
    if (is_last) gk_buf_add_text(out, table->hidden ? ELLIPSIS "\n" : "\n");
}

static void add_rule(const gk_text_table *table, size_t cap, gk_buf *out) {
    for (size_t i = 0; i < table->columns - table->hidden; i++) {
        repeat(out, '-', column_width(table, i, cap));
        end_cell(table, i, 0, out);
    }
}

static void add_cell(gk_text_table *table, size_t column, size_t room, gk_bytes text, bool right,
                     gk_buf *out) {
    gk_bytes rest = text;
    size_t width = take_fitting(&rest, room);
    bool is_cut = rest.size && table->width;
    if (is_cut) {
        rest = text;
        width = take_fitting(&rest, room - 1) + 1;
        text.size -= rest.size;
        table->cut++;
    } else if (rest.size) {
        width = room;
    }
    repeat(out, ' ', right ? room - width : 0);
    gk_buf_add_bytes(out, text);
    if (is_cut) gk_buf_add_text(out, ELLIPSIS);
    end_cell(table, column, right ? 0 : room - width, out);
}

void gk_text_table_flush(gk_text_table *table, gk_buf *out) {
    out->failed |= table->cells.failed || table->sizes.failed;
    size_t cap = out->failed || table->written == table->count ? 0 : fit(table);
    for (const uint8_t *at = table->cells.data; !out->failed && table->written < table->count;) {
        size_t column = table->written++ % table->columns;
        gk_bytes text = gk_load_sized(at + 1);
        if (column + table->hidden < table->columns)
            add_cell(table, column, column_width(table, column, cap), text, *at, out);
        if (table->written == table->columns) add_rule(table, cap, out);
        at = text.data + text.size;
    }
    table->cells.size = 0;
}

void gk_text_table_add(gk_text_table *table, gk_bytes text, bool right, gk_buf *out) {
    if (table->count == 0) gk_buf_add_zeros(&table->sizes, table->columns * sizeof(column_size));
    if (table->sizes.failed) return;
    column_size *size = &GK_ITEMS(column_size, &table->sizes)[table->count++ % table->columns];
    size_t width = width_of(text, table->width ? table->width : MAX_WIDTH);
    size->widest = gk_max(size->widest, width);
    size->least = gk_max(size->least, right ? width : gk_min(width, LEAST_WIDTH));
    gk_buf_add_byte(&table->cells, right);
    gk_buf_add_sized(&table->cells, text);
    if (table->count % table->columns == 0 &&
        (table->count > ROWS_AHEAD * table->columns || table->cells.size > 4 * GK_MIB))
        gk_text_table_flush(table, out);
}

void gk_text_table_release(gk_text_table *table) {
    gk_buf_release(&table->sizes);
    gk_buf_release(&table->cells);
}
