/* A CSV file, read in chunks of whole records that threads can then split on their own.
 *
 *   stream --> rest --> chunk (under the caller's lock) --> rows (csv_rows.h, on any thread)
 *
 * A chunk without quotes is cut at its last line end. One with quotes is read through, once here
 * and once more for its fields. Memory is one chunk, or one record if that is longer. */
#ifndef GK_SOURCE_CSV_FILE_H
#define GK_SOURCE_CSV_FILE_H

#include <pthread.h>

#include "base/advice.h"
#include "graphkiln/report.h"
#include "source/column_names.h"
#include "source/csv/traits.h"
#include "source/stream/stream.h"

/* What an empty field is: absent unless it is in quotes, always absent, or always text. */
typedef enum { GK_EMPTY_BY_QUOTES, GK_EMPTY_ABSENT, GK_EMPTY_TEXT } gk_empty_rule;

/* Whether a field may hold line ends. The default is that it may, unless it looks like rows. */
typedef enum { GK_MULTILINE_CHECKED, GK_MULTILINE_ALLOWED, GK_MULTILINE_REFUSED } gk_multiline_rule;

/* How rows are taken once they are split. All zeros is the default. */
typedef struct {
    bool trim;       /* fields that are not in quotes */
    bool trim_start; /* drop only the spaces that start them */
    gk_empty_rule empty;
    bool may_be_short;      /* the fields that a row lacks are absent */
    bool may_be_long;       /* those past the last column are left out */
    bool quotes_fill;       /* a row with "" in it is not blank */
    bool keeps_header_rows; /* A row with the header's names is data. */
    gk_multiline_rule multiline;
    const gk_advice *advice;
} gk_csv_row_rules;

typedef struct {
    gk_csv_dialect dialect; /* an empty delimiter is found from the file */
    gk_csv_row_rules rules;
    bool keep_spaces; /* never take those after a delimiter for part of it */
    const char *encoding;
    uint64_t skip;             /* lines to pass over before anything else */
    const char *const *header; /* for a file that has none */
    size_t header_count;
    bool has_header;           /* The first line is one even if it looks like a row. */
    bool no_comments;          /* The first lines are rows even if they look like comments. */
    const char *const *needed; /* columns by which the header is known */
    size_t needed_count;
    bool json_items; /* read it through gk_stream_json_items */
    gk_json_path json_path;
    gk_json_item_callback watcher;
    bool guess; /* where a line may be a title or the header, take it for a title */
} gk_csv_options;

/* The settings that say whether a line with that first byte is a comment. */
static inline const char *gk_comment_advice(const gk_advice *advice, uint8_t mark) {
    return GK_ADVICE(advice, comment,
                     mark == '#'   ? "comment: \"#\" or comment: none"
                     : mark == '%' ? "comment: \"%\" or comment: none"
                                   : "comment: \"//\" or comment: none");
}

/* Makes each line one field. */
void gk_csv_options_for_lines(gk_csv_options *options);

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

/* Zero it and set the budgets to start. */
typedef struct {
    gk_buf bytes;
    gk_buf marks;
    bool marked;          /* the marks were made while it was cut */
    bool ascii;           /* so it needs no check for UTF-8 */
    uint64_t line;        /* of its first record */
    gk_csv_traits traits; /* of its file */
    /* Unless this is NULL, a chunk locks it before it grows past `long_size`, and sets `is_long`.
     * The caller then unlocks it. */
    pthread_mutex_t *long_rows;
    size_t long_size;
    bool is_long;
} gk_csv_chunk;

/* Reads a chunk of about `size` bytes. GK_DONE at the end. */
gk_status gk_csv_read_chunk(gk_csv_file *file, const gk_csv_dialect *dialect, size_t size,
                            gk_csv_chunk *chunk, gk_error *error);

/* A cursor at the chunk's first record. */
gk_status gk_csv_chunk_cursor(gk_csv_chunk *chunk, const gk_csv_dialect *dialect,
                              const gk_scanner *scanner, gk_csv_cursor *cursor, gk_error *error);

void gk_csv_chunk_release(gk_csv_chunk *chunk);

#endif
