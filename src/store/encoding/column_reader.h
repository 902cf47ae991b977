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
    bool decoded;         /* The members below are set. */
    const uint16_t *rows; /* the rows that have the column; NULL if all do */
    gk_packed words;
    unsigned scale;
    const uint32_t *ends; /* where each value ends in the blob */
    const uint8_t *blob;
} gk_column;

/* Zero the reader and set its first three members to start. */
typedef struct {
    const gk_table *table;
    size_t property_count; /* the number of names in the store, for checking */
    size_t label_count;
    ZSTD_DCtx *zstd;
    ZSTD_DCtx **shared_zstd; /* another reader's context to use, or NULL */
    gk_arena arena;
    uint64_t first; /* the first of the `count` rows that `columns` cover */
    uint64_t count;
    gk_column *columns; /* properties in order of name, then labels */
    size_t column_count;
} gk_column_reader;

/* Loads the chunk of a row. Values that point into another chunk become invalid. */
gk_status gk_columns_seek(gk_column_reader *reader, uint64_t row, gk_error *error);

/* Gives a row's value in one of the loaded columns, which is GK_NULL if it has none, and true for a
 * label. The value points into the reader, and a list's items into `arena`. */
gk_status gk_columns_value(gk_column_reader *reader, gk_column *column, uint64_t row,
                           gk_arena *arena, gk_value *value, gk_error *error);

/* Seeks a row and decodes one property. */
gk_status gk_columns_find(gk_column_reader *reader, uint64_t row, uint32_t name, gk_arena *arena,
                          gk_value *value, gk_error *error);

/* Seeks a row and replaces the contents of `cells` by the row's cells, checking each value. */
gk_status gk_columns_cells(gk_column_reader *reader, uint64_t row, gk_buf *cells, gk_error *error);

/* Seeks a row and appends its cells without checking their payloads, which is quicker. The arrays
 * `properties` and `labels` renumber the names, unless they are NULL. */
gk_status gk_columns_copy(gk_column_reader *reader, uint64_t row, const uint16_t *properties,
                          const uint16_t *labels, gk_buf *cells, gk_error *error);

void gk_column_reader_release(gk_column_reader *reader);

#endif
