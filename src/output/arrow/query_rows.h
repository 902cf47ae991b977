/* Keeps the rows of a query, since their Arrow types are known only once all have been seen.
 *
 *   gk_query_next --> vertices, edges and paths become maps --> survey, and blocks of bytes
 *   a block --> values --> batch/arrow_builder.h
 *
 * The blocks stay in memory until they fill a few mebibytes, and then go to a temporary file. What
 * grows with the result is a list with 16 bytes for each block of 64 KiB. Once they are kept the
 * rows do not change, and any number of cursors may read them, each holding one block. */
#ifndef GK_OUTPUT_ARROW_QUERY_ROWS_H
#define GK_OUTPUT_ARROW_QUERY_ROWS_H

#include "base/spill_file.h"
#include "batch/arrow_builder.h"
#include "batch/arrow_schema.h"
#include "graphkiln/query.h"

typedef struct {
    gk_spill_file bytes; /* Without a file, all are pending. */
    gk_buf blocks;
    uint64_t count;
} gk_query_rows;

#define GK_QUERY_ROWS_INIT ((gk_query_rows){.bytes.file = GK_TEMP_FILE_INIT})

/* A column of a query that is to be kept. */
typedef struct {
    size_t number;
    gk_arrow_field *field;
} gk_query_column;

/* Runs the query to its end, and notes the values in the survey. The folder is for the temporary
 * file, and must outlive the rows. */
gk_status gk_query_rows_keep(gk_query_rows *rows, gk_query *query, const gk_query_column *columns,
                             size_t column_count, gk_arrow_survey *survey, const char *folder,
                             gk_error *error);
void gk_query_rows_release(gk_query_rows *rows);

typedef struct {
    const gk_query_rows *rows;
    size_t next_block;
    size_t end_block;
    uint64_t left; /* the rows that the current block still has */
    gk_cursor rest;
    gk_buf block;
    gk_arena arena;
} gk_query_cursor;

/* Returns a cursor on one of some parts of the rows. */
gk_query_cursor gk_query_cursor_of(const gk_query_rows *rows, uint32_t part, uint32_t parts);
void gk_query_cursor_release(gk_query_cursor *cursor);

/* Appends from 1 to `*count` rows to a record batch and sets `*count`, or gives GK_DONE. */
gk_status gk_query_cursor_append(gk_query_cursor *cursor, gk_arrow_builder *batch, size_t *count,
                                 gk_error *error);

#endif
