/* Encodes column groups as chunks.
 *
 * A chunk covers up to GK_CHUNK_ROWS consecutive vertices or edges, and has a column for each name
 * and type among them. A column says which rows have it (presence.h), what range its values lie in
 * (value_range.h), and then the values (array_encoder.h). A label is a column without values. */
#ifndef GK_STORE_ENCODING_COLUMN_ENCODER_H
#define GK_STORE_ENCODING_COLUMN_ENCODER_H

#include "store/encoding/array_encoder.h"
#include "store/format.h"

/* Appends the rows from `first` on to a chunk buffer. They make one chunk, or several if they have
 * many rare names, or none if they have no cells. */
gk_status gk_columns_encode(gk_array_encoder *encoder, gk_buf *chunks, gk_table_id table,
                            uint64_t first, const gk_column_group *group, gk_error *error);

#endif
