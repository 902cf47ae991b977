#include "batch/cells.h"

#include "value/cell.h"

enum { LARGEST_WORD_CELL = 12 };

/* Returns a size that the cells of a column do not exceed. */
static size_t size_bound(const gk_vector *values, gk_selection selection) {
    size_t size = selection.count * LARGEST_WORD_CELL;
    for (size_t i = 0; i < selection.count; i++) {
        size_t row = selection.rows[i];
        gk_type_code type = values->types[row];
        if (type && !gk_type_code_is_word(type)) size += values->payloads[row].size;
    }
    return size;
}

bool gk_cells_from_columns(const gk_named_vector *columns, size_t width, gk_selection selection,
                           gk_arena *arena, gk_bytes *cells) {
    size_t size = 0;
    for (size_t i = 0; i < width; i++)
        size += size_bound(&columns[i].values, selection);
    /* A payload may lie just before the cells, and a padded copy must not overlap its target. */
    uint8_t *at = gk_arena_take(arena, GK_SLACK + size, 1);
    if (!at) return false;
    at += GK_SLACK;
    for (size_t i = 0; i < selection.count; i++) {
        size_t row = selection.rows[i];
        uint8_t *start = at;
        for (const gk_named_vector *column = columns; column < columns + width; column++) {
            gk_type_code type = column->values.types[row];
            if (gk_type_code_is_word(type))
                at = gk_cell_store_word(at, column->name, type, column->values.words[row]);
            else if (type)
                at = gk_cell_store_padded(at, column->name, type, column->values.payloads[row]);
        }
        cells[row] = gk_bytes_between(start, at);
    }
    return true;
}
