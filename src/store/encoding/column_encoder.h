/* Encodes column groups as chunks.
 *
 * A chunk covers up to GK_CHUNK_ROWS consecutive vertices or edges, and has a column for each name
 * and type among them. A column lists the rows that have it, and then their values. Whole numbers
 * and short decimals are bit-packed, and the rest are one blob under zstd. A label is a column
 * without values. */
#ifndef GK_STORE_ENCODING_COLUMN_ENCODER_H
#define GK_STORE_ENCODING_COLUMN_ENCODER_H

#include <zstd.h>

#include "store/encoding/column_group.h"
#include "store/format.h"

/* An encoder holds the buffers that one worker reuses for each chunk. */
typedef struct {
    gk_budget *budget;
    ZSTD_CCtx *zstd;
    gk_buf words;
    gk_buf blob;
} gk_column_encoder;

void gk_column_encoder_init(gk_column_encoder *encoder, gk_budget *budget);
void gk_column_encoder_release(gk_column_encoder *encoder);

/* Appends a chunk for the rows from `first` on to a chunk buffer, unless the group has no columns.
 */
gk_status gk_columns_encode(gk_column_encoder *encoder, gk_buf *chunks, gk_table_id table,
                            uint64_t first, const gk_column_group *group, gk_error *error);

#endif
