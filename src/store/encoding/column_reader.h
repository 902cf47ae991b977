/* Decodes the chunks of properties and labels that column_encoder.h describes. A reader holds one
 * chunk, and decodes each column when it is first asked for. Nothing in a chunk is trusted. */
#ifndef GK_STORE_ENCODING_COLUMN_READER_H
#define GK_STORE_ENCODING_COLUMN_READER_H

#include <zstd.h>

#include "store/container/table.h"
#include "store/encoding/packed.h"
#include "value/cell.h"

typedef struct {
    uint16_t name;
    gk_type_code code;
    size_t count;
    gk_bytes body;
    bool decoded;         /* whether what follows is set */
    const uint16_t *rows; /* NULL if every row has the column */
    gk_packed words;
    unsigned scale;
    const uint32_t *ends; /* of the values in the blob */
    const uint8_t *blob;
} gk_column;

/* Holds one chunk, and decodes its columns as they are asked for. Zero it and set the first three
 * members to start. */
typedef struct {
    const gk_table *table;
    size_t property_count; /* names in the store, for checking */
    size_t label_count;
    ZSTD_DCtx *zstd;
    ZSTD_DCtx **shared_zstd; /* if not NULL, another reader's, in place of its own */
    gk_arena arena;
    uint64_t first; /* the rows that `columns` speak for */
    uint64_t count;
    gk_column *columns; /* properties in order of name, then labels */
    size_t column_count;
} gk_column_reader;

/* Brings in the columns of a row. Values from other chunks end their lives. */
gk_status gk_columns_seek(gk_column_reader *reader, uint64_t row, gk_error *error);

/* A row's value in one of those columns: GK_NULL if it has none, and true for a label. It points
 * into the reader, and a list's items into `arena`. */
gk_status gk_columns_value(gk_column_reader *reader, gk_column *column, uint64_t row,
                           gk_arena *arena, gk_value *value, gk_error *error);

/* Seeks a row and decodes one property. */
gk_status gk_columns_find(gk_column_reader *reader, uint64_t row, uint32_t name, gk_arena *arena,
                          gk_value *value, gk_error *error);

/* Seeks a row and replaces the contents of `cells` by all it has. */
gk_status gk_columns_cells(gk_column_reader *reader, uint64_t row, gk_buf *cells, gk_error *error);

/* The same, but quicker, as it adds to `cells` and does not look into the payloads. Names get the
 * numbers that the two arrays have for them, unless those are NULL. */
gk_status gk_columns_copy(gk_column_reader *reader, uint64_t row, const uint16_t *properties,
                          const uint16_t *labels, gk_buf *cells, gk_error *error);

void gk_column_reader_release(gk_column_reader *reader);

#endif
