/* A chunk's rows, with their fields decoded and checked. */
#ifndef GK_SOURCE_CSV_ROWS_H
#define GK_SOURCE_CSV_ROWS_H

#include "source/csv/chunk.h"
#include "source/csv/decoder.h"

typedef enum {
    GK_ROW_OK,
    GK_ROW_NEAR_HEADER, /* It is sound, and has the header's names in another spelling. */
    GK_ROW_HEADER,      /* It is sound, and repeats the header, as where parts were joined. */
    GK_ROW_REORDERED,   /* It has those names in another order, so the rows below it may too. */
    GK_ROW_MALFORMED,
    GK_ROW_MULTILINE,    /* where the rules forbid that */
    GK_ROW_STRAY_QUOTE,  /* The record's fault_field seems to be several rows. */
    GK_ROW_LIKE_COMMENT, /* It starts as the comments at the top of its file do. */
    GK_ROW_NOT_TEXT,
} gk_row_state;

typedef struct {
    const gk_csv_layout *layout;
    gk_csv_cursor cursor;
    const uint8_t *valid_until; /* the next byte that is not UTF-8, or the chunk's end */
    uint64_t name_filter;       /* a bit for each column's name, to rule out most rows at once */
    bool has_rules;             /* that every row must go through */
    bool plain_starts[256];     /* the first bytes of rows that need no closer look */
    uint64_t long_rows;         /* that lost fields with text, as the rules allow */
    uint64_t short_rows;
    gk_line_counts lines; /* the chunk's blank, comment and continued ones so far */
    gk_csv_traits traits;
    gk_csv_decoder decoder;
    gk_buf field_buffer;
    gk_csv_record record; /* from here on: the current row */
    gk_field *fields;     /* one for each column, if it is sound */
    gk_row_state state;
} gk_csv_rows;

void gk_csv_rows_init(gk_csv_rows *rows, gk_budget *budget);
void gk_csv_rows_release(gk_csv_rows *rows);

/* Fields are decoded where they lie, so a chunk can be gone through once. */
gk_status gk_csv_rows_start(gk_csv_rows *rows, const gk_csv_layout *layout,
                            const gk_scanner *scanner, gk_csv_chunk *chunk, gk_error *error);

/* GK_DONE after the last row. */
gk_status gk_csv_rows_next(gk_csv_rows *rows, gk_error *error);

/* Whether the current row is sound and no repeat of the header. */
static inline bool gk_csv_row_is_data(const gk_csv_rows *rows) {
    return rows->state <= GK_ROW_NEAR_HEADER;
}

/* How many of the current row's fields are in `fields`. */
static inline size_t gk_csv_fields_held(const gk_csv_rows *rows) {
    return gk_min(rows->record.count, gk_column_names_count(&rows->layout->heading));
}

#endif
