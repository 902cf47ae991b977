/* Reads the properties and labels of vertices or of edges, from the chunks that column_encoder.h
 * describes. A row is a vertex id or an edge id. There are three ways to read:
 *
 *    by vector   one property or label of up to a batch of consecutive rows
 *    by group    all columns of the consecutive rows of one chunk
 *    by row      one value
 *
 * Each decodes only what it is asked for. What it gives lies in the caller's arena, and does not
 * depend on the reader afterwards. Names are numbers in the store's catalog.
 *
 * A reader belongs to one thread. It holds the headers of one chunk, and those of its zstd frames
 * that it has read a part of, so it is quickest if it stays in a chunk. Nothing in a chunk is
 * trusted: words are checked here, and payloads are checked by gk_payload_read. */
#ifndef GK_STORE_ENCODING_COLUMN_READER_H
#define GK_STORE_ENCODING_COLUMN_READER_H

#include <zstd.h>

#include "batch/vector.h"
#include "store/container/table.h"
#include "store/encoding/value_range.h"

/* A column of the loaded chunk. A property has one for each type that it has there. */
typedef struct {
    uint16_t name;
    gk_type_code code; /* GK_LABEL for a label */
    uint32_t count;    /* the rows that have it */
    /* The rest is the reader's own. */
    bool plain;
    /* These rows of the chunk are known to lack it, so that a scan by row need not look. */
    uint16_t gap_start;
    uint16_t gap_size;
    gk_bytes body;
    struct gk_column_decoder *decoder; /* NULL until it is first read */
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
    gk_column *columns; /* properties by name and then code, and then labels by name */
    size_t column_count;
    gk_bytes chunk; /* as it is stored, if there are columns */
} gk_column_reader;

void gk_column_reader_release(gk_column_reader *reader);

/* Loads the chunk of a row, unless it is loaded. Between chunks and after the last there may be
 * rows without cells, and then the reader covers those with no columns. The next chunk starts at
 * `first` plus `count`. */
gk_status gk_columns_seek(gk_column_reader *reader, uint64_t row, gk_error *error);

/* Gives the range of one of the loaded columns, without decoding its values. It is NULL if the
 * chunk has none: for a type without a range, a column of few values, and any column of format 1.
 * It lasts until another chunk is loaded. */
gk_status gk_columns_range(gk_column_reader *reader, gk_column *column,
                           const gk_value_range **range, gk_error *error);

/* Estimates the weight that the loaded chunk has as a group, without decoding its values. */
gk_status gk_columns_weight(gk_column_reader *reader, size_t *weight, gk_error *error);

/* A property, or else a label. GK_NO_NAME is one that no row has. */
typedef struct {
    uint32_t name;
    bool is_label;
} gk_column_key;

/* Fills the first `count` rows of a vector, at most GK_BATCH_ROWS, from the rows from `first` on.
 * They may lie in several chunks. A row without the property is GK_NULL. A label is the bool true
 * in the rows that have it; those that a whole key space has are not in its chunks. */
gk_status gk_columns_read_vector(gk_column_reader *reader, gk_column_key key, uint64_t first,
                                 size_t count, gk_arena *arena, const gk_vector *vector,
                                 gk_error *error);

/* Gives the rows from `first` on as a group: `most` of them, at least 1, or fewer if their chunk
 * ends sooner. So a caller that starts at a chunk's first row, with a `most` of GK_CHUNK_ROWS, gets
 * the whole chunk. That chunk is loaded afterwards. The group has the columns that those rows have.
 */
gk_status gk_columns_read_group(gk_column_reader *reader, uint64_t first, size_t most,
                                gk_arena *arena, gk_column_group *group, gk_error *error);

/* Gives a row's value in one of the loaded columns, which is GK_NULL if it has none, and true for a
 * label. The arena may be NULL for a label or a type that is held in a word. */
gk_status gk_columns_value(gk_column_reader *reader, gk_column *column, uint64_t row,
                           gk_arena *arena, gk_value *value, gk_error *error);

/* Seeks a row and gives the value of one property. */
gk_status gk_columns_find(gk_column_reader *reader, uint64_t row, uint32_t name, gk_arena *arena,
                          gk_value *value, gk_error *error);

/* Gives the texts of a group their codes, so that they need not be compressed again. The group must
 * be the whole of the loaded chunk, and the codes last as long as that is loaded. */
void gk_columns_attach_codes(gk_column_reader *reader, gk_column_group *group, gk_arena *arena);

#endif
