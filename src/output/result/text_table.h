/* Cells in aligned columns. The first rows wait until the widths are known, and the rest stream. */
#ifndef GK_OUTPUT_RESULT_TEXT_TABLE_H
#define GK_OUTPUT_RESULT_TEXT_TABLE_H

#include "base/buf.h"

/* Zero it and set the number of columns to start. The first row is the heading. */
typedef struct {
    size_t columns;
    gk_buf widths; /* size_t */
    gk_buf cells;  /* those that wait: each a byte for its side, and its text sized */
    size_t count;  /* of all cells so far */
    size_t written;
} gk_text_table;

/* The text must be safe on a terminal. Whole rows are added to `out` as they become ready. */
void gk_text_table_add(gk_text_table *table, gk_bytes text, bool right, gk_buf *out);

/* Adds the rows that wait. */
void gk_text_table_flush(gk_text_table *table, gk_buf *out);

void gk_text_table_release(gk_text_table *table);

#endif
