/* A CSV file, read in chunks of whole records that threads can then split on their own.
 *
 *   stream --> rest --> chunk (under the caller's lock) --> rows (csv_rows.h, on any thread)
 *
 * A chunk without quotes is cut at its last line end. One with quotes is read through, once here
 * and once more for its fields. Memory is one chunk, or one record if that is longer. */
#ifndef GK_SOURCE_CSV_FILE_H
#define GK_SOURCE_CSV_FILE_H

#include "graphkiln/report.h"
#include "source/column_names.h"
#include "source/csv/options.h"
#include "source/csv/traits.h"
#include "source/stream/stream.h"

/* How a file is written. Files with equal signatures have equal layouts. */
typedef struct {
    gk_csv_dialect dialect;
    gk_csv_row_rules rules;
    gk_column_names heading;
    gk_buf raw_header; /* empty if the file has none */
    gk_buf signature;  /* starts with the delimiter, which points into it */
} gk_csv_layout;

void gk_csv_layout_release(gk_csv_layout *layout);

typedef struct {
    const gk_input *input;
    const gk_scanner *scanner;
    gk_stream *stream;
    gk_buf rest; /* read, but in no chunk yet */
    bool ended;
    uint64_t line;          /* where the rest starts */
    uint64_t header_line;   /* 0 if the file is empty or has no header */
    uint64_t guessed_lines; /* Titles and comments that were passed over without being told to. */
    uint64_t stated_rows;   /* as a Matrix Market header has them, or 0 */
    gk_line_counts above;   /* The lines above the first row. */
    bool unended;           /* It has been read to its end, and its last line has no line end. */
    gk_csv_traits traits;
} gk_csv_file;

/* Opens a file and reads up to its first row. A file with nothing in it has a layout without
 * columns. The caller releases both, whatever the result. */
gk_status gk_csv_open(gk_csv_file *file, gk_csv_layout *layout, const gk_input *input,
                      const gk_csv_options *options, const gk_scanner *scanner, gk_budget *budget,
                      gk_error *error);
void gk_csv_close(gk_csv_file *file);

/* Notes that the bytes which were read last have been taken. They may be the end of the file. */
void gk_csv_note_taken(gk_csv_file *file, gk_bytes taken);

#include "source/csv/chunk.h" /* forwarded */

#endif
