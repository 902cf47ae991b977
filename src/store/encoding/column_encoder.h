/* Encodes rows of cells as chunks of columns.
 *
 * A chunk covers up to GK_CHUNK_ROWS consecutive vertices or edges, and has a column for each name
 * and type among them. A column lists the rows that have it, and then their values. Whole numbers
 * and short decimals are bit-packed, and the rest are one blob under zstd. A label is a column
 * without values. */
#ifndef GK_STORE_ENCODING_COLUMN_ENCODER_H
#define GK_STORE_ENCODING_COLUMN_ENCODER_H

#include <zstd.h>

#include "store/format.h"
#include "value/cell.h"

/* An encoder holds the buffers that one worker reuses for each chunk. */
typedef struct {
    gk_budget *budget;
    ZSTD_CCtx *zstd;
    gk_buf heads;   /* for each name, as a property and as a label: its first column, plus one */
    gk_buf columns; /* the columns of the current chunk */
    gk_buf entries; /* its cells, by column */
    gk_buf words;
    gk_buf blob;
} gk_column_encoder;

void gk_column_encoder_init(gk_column_encoder *encoder, gk_budget *budget);
void gk_column_encoder_release(gk_column_encoder *encoder);

/* Appends a chunk for the rows from `first` on to a chunk buffer, unless no row has cells. The
 * cells need GK_SLACK. */
gk_status gk_columns_encode(gk_column_encoder *encoder, gk_buf *chunks, gk_table_id table,
                            uint64_t first, const gk_bytes *rows, size_t count, gk_error *error);

#endif
