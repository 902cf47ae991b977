/* What the sources of Arrow data share: their columns, and the way from a record batch to batches
 * of fields.
 *
 *    a file or a stream --> a chunk: rows of one record batch --batch/arrow_vector--> fields
 *
 * A source's columns are those of its table, then pandas' range index, and then those that its path
 * gives. Only the wanted ones are read. Rows count from 1. A row with a value that no field can
 * hold is a bad row. */
#ifndef GK_SOURCE_ARROW_ROWS_H
#define GK_SOURCE_ARROW_ROWS_H

#include "batch/arrow_value.h"
#include "source/arrow/columns.h"
#include "source/source.h"

/* This is the first member of such a format's reader. */
typedef struct {
    gk_source_reader reader;
    const gk_arrow_columns *table;
    gk_column_names names;
    gk_buf types;     /* gk_type_code, by column */
    gk_buf constants; /* gk_value, for each column behind those of the table */
    bool has_index;   /* The first of those is the table's range index, which is not constant. */
    gk_buf signature;
} gk_arrow_source;

/* Sets what opening a source must. The table's columns must outlive the reader. `rows` is how many
 * it has, or 0 if that is unknown. */
gk_status gk_arrow_source_describe(gk_arrow_source *source, const gk_arrow_columns *table,
                                   uint64_t rows, gk_error *error);
void gk_arrow_source_release(gk_arrow_source *source);

/* Returns why a column's type cannot be read, or NULL. */
static inline const char *gk_arrow_source_fault(const gk_arrow_source *source, size_t column) {
    return column < source->table->count ? source->table->faults[column] : NULL;
}

/* Fails if a wanted column has a type that cannot be read. */
gk_status gk_arrow_source_check_wanted(const gk_arrow_source *source, gk_error *error);

/* This is the first member of such a format's state. */
typedef struct {
    size_t size; /* the bytes that a chunk should have */
    gk_arrow_array batch;
    const uint32_t *children; /* as in gk_arrow_projection */
    int64_t next;             /* the indices of the rows that are left */
    int64_t end;
    uint64_t row; /* the number of the next */

    size_t batch_rows; /* how many rows will probably make a batch of the right size */
    gk_arrow_reader values;
    gk_arena arena; /* for a batch that has come over the wire */
    struct ArrowArray received;
} gk_arrow_chunk;

/* Makes the chunk the rows in the cursor's `chunk.bytes`, which have come over the wire. The caller
 * sets the first row's number. */
gk_status gk_arrow_chunk_receive(gk_source_cursor *cursor, const gk_arrow_projection *projection,
                                 gk_error *error);

/* These three are as in gk_source_format. */
gk_status gk_arrow_chunk_next(gk_source_cursor *cursor, gk_batch *batch, gk_error *error);
gk_status gk_arrow_chunk_find_row(gk_source_cursor *cursor, uint64_t row, gk_buf *text,
                                  gk_error *error);
void gk_arrow_chunk_release(void *state);

#endif
