/* Iterates over a chunk's rows. It skips blank lines and comments, gives every other row a state,
 * and applies the row rules to good rows and decodes their fields. Each thread has its own. */
#ifndef GK_SOURCE_CSV_ROWS_H
#define GK_SOURCE_CSV_ROWS_H

#include "source/csv/chunk.h"
#include "source/csv/decoder.h"

typedef enum {
    GK_ROW_OK,
    GK_ROW_NEAR_HEADER, /* a good row that has the header's names in another spelling */
    GK_ROW_HEADER,      /* a repeat of the header, as where files were concatenated */
    GK_ROW_REORDERED,   /* the header's names in another order, which later rows may follow */
    GK_ROW_MALFORMED,
    GK_ROW_MULTILINE,    /* a line end in a field, where the rules forbid that */
    GK_ROW_STRAY_QUOTE,  /* The record's fault_field seems to hold several rows. */
    GK_ROW_LIKE_COMMENT, /* a row that starts as the comments at the top of its file do */
    GK_ROW_NOT_TEXT,
} gk_row_state;

typedef struct {
    const gk_csv_layout *layout;
    gk_csv_cursor cursor;
    const uint8_t *valid_until; /* the next byte that is not UTF-8, or the chunk's end */
    uint64_t name_filter;       /* the Bloom filter of the columns' names */
    bool has_rules;             /* Some rule applies to every row's fields. */
    uint64_t long_rows;         /* rows that lost extra fields with text, as the rules allow */
    uint64_t short_rows;
    gk_line_counts lines; /* the chunk's blank, comment and continued lines so far */
    gk_csv_traits traits;
    gk_csv_decoder decoder;
    gk_buf field_buffer;
    /* The members from here on describe the current row. */
    gk_csv_record record;
    gk_field *fields; /* one for each column, if the row is good */
    gk_row_state state;
} gk_csv_rows;

void gk_csv_rows_init(gk_csv_rows *rows, gk_budget *budget);
void gk_csv_rows_release(gk_csv_rows *rows);

/* Starts on a chunk. Fields are decoded in place, so a chunk can be iterated only once. */
gk_status gk_csv_rows_start(gk_csv_rows *rows, const gk_csv_layout *layout,
                            const gk_scanner *scanner, gk_csv_chunk *chunk, gk_error *error);

/* Moves to the next row, good or bad, or gives GK_DONE after the last. */
gk_status gk_csv_rows_next(gk_csv_rows *rows, gk_error *error);

/* Takes up to `most` rows, for as long as they are good, on one line each, and have only plain
 * fields. Returns their number. The fields go into columns that are `stride` apart. */
size_t gk_csv_rows_take_plain(gk_csv_rows *rows, gk_field *fields, size_t stride, size_t most);

/* Returns how many of the current row's fields are in `fields`. */
static inline size_t gk_csv_fields_held(const gk_csv_rows *rows) {
    return gk_min(rows->record.count, gk_column_names_count(&rows->layout->column_names));
}

#endif
