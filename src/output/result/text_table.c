#include "output/result/text_table.h"

#include <utf8proc.h>

#include "base/text.h"

enum { ROWS_AHEAD = 1000, MAX_WIDTH = 80 }; /* a wider cell is not cut, but breaks the alignment */

static size_t width_of(gk_bytes text) {
    size_t width = 0;
    while (text.size && width <= MAX_WIDTH)
        width += (size_t)utf8proc_charwidth(gk_text_take_character(&text));
    return gk_min(width, MAX_WIDTH);
}

static void repeat(gk_buf *out, char filler, size_t count) {
    void *room = gk_buf_extend(out, count);
    if (room) memset(room, filler, count);
}

static void add_rule(const gk_text_table *table, gk_buf *out) {
    for (size_t i = 0; i < table->columns; i++) {
        repeat(out, '-', GK_ITEMS(size_t, &table->widths)[i]);
        gk_buf_add_text(out, i + 1 < table->columns ? "  " : "\n");
    }
}

void gk_text_table_flush(gk_text_table *table, gk_buf *out) {
    out->failed |= table->cells.failed || table->widths.failed;
    for (const uint8_t *at = table->cells.data; !out->failed && table->written < table->count;) {
        size_t column = table->written++ % table->columns;
        bool last = column + 1 == table->columns;
        gk_bytes text = gk_load_sized(at + 1);
        size_t gap = GK_ITEMS(size_t, &table->widths)[column] - width_of(text);
        repeat(out, ' ', *at ? gap : 0);
        gk_buf_add_bytes(out, text);
        repeat(out, last ? '\n' : ' ', last ? 1 : 2 + (*at ? 0 : gap));
        if (table->written == table->columns) add_rule(table, out);
        at = text.data + text.size;
    }
    table->cells.size = 0;
}

void gk_text_table_add(gk_text_table *table, gk_bytes text, bool right, gk_buf *out) {
    if (table->count == 0) gk_buf_add_zeros(&table->widths, table->columns * sizeof(size_t));
    if (table->widths.failed) return;
    size_t *width = &GK_ITEMS(size_t, &table->widths)[table->count++ % table->columns];
    *width = gk_max(*width, width_of(text));
    gk_buf_add_byte(&table->cells, right);
    gk_buf_add_sized(&table->cells, text);
    if (table->count % table->columns == 0 &&
        (table->count > ROWS_AHEAD * table->columns || table->cells.size > 4 * GK_MIB))
        gk_text_table_flush(table, out);
}

void gk_text_table_release(gk_text_table *table) {
    gk_buf_release(&table->widths);
    gk_buf_release(&table->cells);
}
