/* Prints cells in aligned columns. Up to 1,000 rows or 4 MiB are held back to find the widths, and
 * the rest are streamed. */
#ifndef GK_OUTPUT_RESULT_TEXT_TABLE_H
#define GK_OUTPUT_RESULT_TEXT_TABLE_H

#include "base/buf.h"

/* Zero it and set the number of columns to start. The first row is the header. */
typedef struct {
    size_t columns;
    size_t width;  /* The caller may set the most that a line may have. */
    uint64_t cut;  /* the cells that were too long for that */
    size_t hidden; /* the last columns, for which it has no room */
    gk_buf sizes;  /* one for each column */
    gk_buf cells;  /* held back: each is a byte for its alignment, and its sized text */
    size_t count;  /* of all cells so far */
    size_t written;
} gk_text_table;

/* Adds a cell, whose text must be safe on a terminal. Whole rows go to `out` as they become
 * ready. */
void gk_text_table_add(gk_text_table *table, gk_bytes text, bool right, gk_buf *out);

/* Adds the rows that are held back. */
void gk_text_table_flush(gk_text_table *table, gk_buf *out);

void gk_text_table_release(gk_text_table *table);

#endif
