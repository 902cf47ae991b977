/* Writes the message for a row that cannot be read, with the fault and its remedy. */
#ifndef GK_SOURCE_CSV_ROW_ERRORS_H
#define GK_SOURCE_CSV_ROW_ERRORS_H

#include "source/csv/rows.h"

/* Appends the message for the current row. Returns the name of the column at fault, or NULL. */
const char *gk_csv_explain_row(const gk_csv_rows *rows, gk_buf *out);

#endif
