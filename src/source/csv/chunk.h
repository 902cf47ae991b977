/* Cuts an open CSV file into chunks of whole records.
 *
 * A chunk without quotes is cut at its last line end. One with quotes is tokenized twice: here, to
 * find its last record, and again for its fields. */
#ifndef GK_SOURCE_CSV_CHUNK_H
#define GK_SOURCE_CSV_CHUNK_H

#include "source/csv/file.h"

/* Set `text` and the budget of `marks` to start, and release `marks` at the end. It can be reused
 * for each read. */
typedef struct {
    gk_text_chunk *text; /* the caller's */
    gk_buf marks;
    bool marked;          /* `marks` was filled while the chunk was cut. */
    gk_csv_traits traits; /* those of its file */
} gk_csv_chunk;

/* Reads a chunk of about `size` bytes, or gives GK_DONE at the end of the file. */
gk_status gk_csv_read_chunk(gk_csv_file *file, const gk_csv_dialect *dialect, size_t size,
                            gk_csv_chunk *chunk, gk_error *error);

/* Gives a cursor at the chunk's first record. */
gk_status gk_csv_chunk_cursor(gk_csv_chunk *chunk, const gk_csv_dialect *dialect,
                              const gk_scanner *scanner, gk_csv_cursor *cursor, gk_error *error);

#endif
