/* Cuts an open CSV file into chunks of whole records, which threads can then split on their own.
 *
 *    stream --> file.rest --> chunk (under the caller's lock) --> rows.h (on any thread)
 *
 * A chunk without quotes is cut at its last line end. One with quotes is tokenized twice: here, to
 * find its last record, and again for its fields. Memory is one chunk, or one record if that is
 * longer. */
#ifndef GK_SOURCE_CSV_CHUNK_H
#define GK_SOURCE_CSV_CHUNK_H

#include <pthread.h>

#include "source/csv/file.h"

/* Zero the chunk and set the budgets of its buffers to start. It can be reused for each read. */
typedef struct {
    gk_buf bytes;
    gk_buf marks;
    bool marked;          /* `marks` was filled while the chunk was cut. */
    bool ascii;           /* The bytes are ASCII, and so need no check for UTF-8. */
    uint64_t line;        /* the line of its first record */
    gk_csv_traits traits; /* those of its file */
    /* This lock lets only one thread at a time hold a very long row. Unless it is NULL, a chunk
     * takes it before growing past `long_size`, and sets `is_long`. The caller then unlocks it. */
    pthread_mutex_t *long_row_lock;
    size_t long_size;
    bool is_long;
} gk_csv_chunk;

/* Reads a chunk of about `size` bytes, or gives GK_DONE at the end of the file. */
gk_status gk_csv_read_chunk(gk_csv_file *file, const gk_csv_dialect *dialect, size_t size,
                            gk_csv_chunk *chunk, gk_error *error);

/* Gives a cursor at the chunk's first record. */
gk_status gk_csv_chunk_cursor(gk_csv_chunk *chunk, const gk_csv_dialect *dialect,
                              const gk_scanner *scanner, gk_csv_cursor *cursor, gk_error *error);

void gk_csv_chunk_release(gk_csv_chunk *chunk);

#endif
