/* The words for a row that cannot be read: the fault and the remedy. */
#ifndef GK_SOURCE_CSV_ROW_ERRORS_H
#define GK_SOURCE_CSV_ROW_ERRORS_H

#include "source/csv/rows.h"

/* Adds them for the current row. Returns the column at fault, or NULL. */
const char *gk_csv_explain_row(const gk_csv_rows *rows, gk_buf *out);

#endif
