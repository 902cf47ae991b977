/* Reads all the rows of one CSV file on one thread, a chunk at a time. */
#ifndef GK_SOURCE_CSV_ROW_READER_H
#define GK_SOURCE_CSV_ROW_READER_H

#include "source/csv/rows.h"

typedef struct {
    gk_csv_file file;
    gk_csv_layout layout;
    gk_text_chunk text;
    gk_csv_chunk chunk;
    gk_csv_rows rows;
} gk_csv_reader;

/* Opens the file. The reader must not move, and the caller closes it whatever the result. */
gk_status gk_csv_reader_open(gk_csv_reader *reader, const gk_input *input,
                             const gk_csv_options *options, gk_budget *budget, gk_error *error);

/* Leaves the next row, good or bad, in `rows`. Gives GK_DONE after the last. */
gk_status gk_csv_reader_next(gk_csv_reader *reader, gk_error *error);

void gk_csv_reader_close(gk_csv_reader *reader);

#endif
