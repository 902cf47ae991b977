/* A source gives the rows of a file as batches, whatever its format.
 *
 * A reader is one open file. Threads take chunks from it, one thread at a time, and each then turns
 * its chunk into batches by itself, through its own cursor:
 *
 *    gk_source_open --> gk_source_take (under the caller's lock) --> gk_source_next, repeatedly
 *
 * Every row has an id: the cursor's `first_id` plus the row's line. Where rows are not lines, as in
 * a JSON array, Arrow data or a query's result, they are counted from 1 instead. A cursor holds one
 * chunk and one batch. A format is a gk_source_format, and the name of its file ends in source.c.
 */
#ifndef GK_SOURCE_SOURCE_H
#define GK_SOURCE_SOURCE_H

#include "batch/batch.h"
#include "graphkiln/reader.h"
#include "graphkiln/report.h"
#include "source/column_names.h"
#include "source/csv/options.h"
#include "source/json/items.h"
#include "source/json/keys.h"
#include "source/text/chunker.h"

typedef struct gk_source_reader gk_source_reader;
typedef struct gk_source_cursor gk_source_cursor;
typedef struct gk_source_format gk_source_format;

/* How a source's files are read. The options must outlive its readers. */
typedef struct {
    const gk_source_format *format;
    gk_budget *budget;
    const gk_scanner *scanner;
    bool read_ahead;    /* A long file may be decoded on a thread of its own. */
    gk_csv_options csv; /* Its encoding, skip, comment, trim and empty hold for every format. */
    const char *const *nulls; /* the texts that stand for no value */
    size_t null_count;

    gk_json_keys *keys; /* of JSON, whose columns are numbered as they are met */
    bool json_items;    /* The rows are the items of an array, and not lines. */
    gk_json_path json_path;
    gk_json_item_callback on_item;

    const struct gk_regex *pattern; /* of lines of text */

    const char *query;
    const char *temp_dir; /* This and the next three are as in gk_query_options. */
    bool (*keep_going)(void *context);
    void *context;
    unsigned threads;
    bool wants_objects;             /* The batches of a query need their `objects`. */
    struct gk_helper_pool *helpers; /* for Parquet and Arrow files */
    bool binary_is_text;
} gk_source_options;

/* What is known of a file once it has been read to its end. */
typedef struct {
    gk_line_counts lines;   /* `read`, and the lines above the first row */
    uint64_t guessed_lines; /* titles and comments that were skipped without a setting */
    uint64_t stated_rows;   /* the rows that its header announces, or 0 */
    bool unended;           /* Its last line has no line end. */
} gk_source_totals;

/* This is the first member of each format's own struct. */
struct gk_source_reader {
    const gk_source_options *options;
    const gk_input *input;
    atomic_uint references;

    /* Opening sets these. */
    bool empty; /* The file lacks the header that it needs, and so has no rows. */
    const gk_column_names *columns;   /* NULL for JSON, which has `options->keys` */
    const gk_type_code *column_types; /* of Arrow data, or else NULL; GK_NULL where values differ */
    gk_bytes signature;               /* Files with equal signatures have the same columns. */
    gk_bytes header;                  /* as it is written; empty if there is none */
    uint64_t header_line;
    bool semicolons; /* They stand between its fields. */
    bool spaced;     /* The spaces after each delimiter are dropped, without a setting. */

    /* The caller may set this before it takes a chunk. A format may then leave the other columns
     * absent. */
    const bool *wanted;

    /* Taking a chunk sets these. */
    uint64_t offset; /* how many bytes of the file have been read */
    gk_source_totals totals;
};

/* What the rows of some chunks were. */
typedef struct {
    gk_line_counts lines;
    uint64_t long_rows;
    uint64_t short_rows;
    uint64_t rows_near_header; /* rows with the header's names that were taken for data */
} gk_source_counts;

/* Is told of a row that cannot be read, with the fault and the remedy. `column` may be NULL. */
typedef gk_status (*gk_bad_row_callback)(void *context, uint64_t row_id, bool of_encoding,
                                         const char *column, const char *reason, gk_error *error);

struct gk_source_cursor {
    /* The caller sets these, and may change them before the first batch of any chunk. */
    uint64_t first_id;
    gk_bad_row_callback on_bad_row; /* or NULL */
    void *context;
    bool header_is_data;      /* A repeat of the header is a row. */
    bool near_header_is_data; /* So is one in another spelling. */
    gk_source_counts counts;  /* The cursor only adds to them. */
    gk_text_chunk chunk;      /* The caller may set its lock for long rows. */

    gk_source_reader *reader; /* of the current chunk */
    const gk_source_options *options;
    bool has_chunk;  /* The last attempt to take one has succeeded. */
    bool is_started; /* The format has readied it. */
    void *state;     /* the format's own */
    gk_arena arena;  /* for the current batch */
    gk_buf message;
};

struct gk_source_format {
    size_t reader_size; /* Both structs start as zeros. */
    size_t state_size;
    gk_status (*open)(gk_source_reader *reader, gk_error *error);
    /* Closes the file, and with `for_good` frees what cursors use too. */
    void (*close)(gk_source_reader *reader, bool for_good);
    gk_status (*take)(gk_source_reader *reader, gk_source_cursor *cursor, size_t size,
                      gk_error *error);
    /* Readies a chunk for its first batch or row, outside the caller's lock. It may be NULL, and
     * gives GK_DONE if the chunk turns out to have no rows. */
    gk_status (*start)(gk_source_cursor *cursor, gk_error *error);
    /* It may give an empty batch. */
    gk_status (*next)(gk_source_cursor *cursor, gk_batch *batch, gk_error *error);
    gk_status (*find_row)(gk_source_cursor *cursor, uint64_t line, gk_buf *text, gk_error *error);
    void (*release_state)(void *state);
};

void gk_line_counts_add(gk_line_counts *total, const gk_line_counts *more);

/* Opens a file at its first row. Close it whatever the result. */
gk_status gk_source_open(const gk_source_options *options, const gk_input *input,
                         gk_source_reader **reader, gk_error *error);

/* Cursors may go on with the chunks that they have taken. It accepts NULL. */
void gk_source_close(gk_source_reader *reader);

void gk_source_cursor_init(gk_source_cursor *cursor, gk_budget *budget);

/* Frees the cursor's memory. It can be used again. */
void gk_source_cursor_release(gk_source_cursor *cursor);

/* Gives a cursor the next chunk, of about `size` bytes. GK_DONE at the end of the file. */
gk_status gk_source_take(gk_source_reader *reader, gk_source_cursor *cursor, size_t size,
                         gk_error *error);

/* Gives the chunk's next batch, which lasts until the next call. GK_DONE after the last. */
gk_status gk_source_next(gk_source_cursor *cursor, gk_batch *batch, gk_error *error);

/* Appends a row as it stands in the file. It takes the place of gk_source_next for a chunk, and
 * only moves forward. GK_DONE if the row is in a later chunk. */
gk_status gk_source_find_row(gk_source_cursor *cursor, uint64_t line, gk_buf *text,
                             gk_error *error);

/* Returns the field for a typed value, under the options for spaces, empty text and null markers.
 * `json` is the text that the value came from, or empty. */
gk_field gk_source_field_of(const gk_source_options *options, gk_arena *arena, gk_value value,
                            gk_bytes json);

/* Returns whether a value that is no string is a null marker when it is printed. That is how
 * markers apply to typed values, which came from no text. `scratch` is left empty. */
bool gk_source_prints_as_null(const gk_source_options *options, const gk_value *value,
                              gk_buf *scratch);

/* The remaining functions are for writing a format. */

/* A batch that is being filled. Its columns lie `capacity` fields apart. */
typedef struct {
    uint64_t *row_ids;
    gk_field *fields;
    size_t capacity;
} gk_batch_space;

/* Makes an empty batch in the cursor's arena. */
gk_status gk_source_start_batch(gk_source_cursor *cursor, size_t width, gk_batch *batch,
                                gk_batch_space *space, gk_error *error);

/* Reports a bad row with the words in the cursor's `message`, and empties that. */
gk_status gk_source_reject(gk_source_cursor *cursor, uint64_t line, bool of_encoding,
                           const char *column, gk_error *error);

/* Sets a reader's offset and totals from the file that it reads. */
void gk_source_note_progress(gk_source_reader *reader, const gk_chunker *file);

#endif
