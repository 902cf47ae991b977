#include "store/encoding/column_reader.h"

#include "store/encoding/blob_cache.h"
#include "value/parse/digits.h"
#include "value/validate.h"

void gk_column_reader_release(gk_column_reader *reader) {
    ZSTD_freeDCtx(reader->zstd);
    gk_arena_release(&reader->arena);
    reader->zstd = NULL;
    reader->count = 0;
    reader->column_count = 0;
}

static gk_status fail_decoding(const gk_column_reader *reader, const gk_arena *arena,
                               gk_error *error) {
    if (arena->failed) return gk_fail_memory(error, arena->budget);
    return gk_fail_malformed(error, reader->table);
}

static bool take_column(const gk_column_reader *reader, gk_cursor *cursor, uint64_t rows,
                        gk_column *column) {
    uint64_t name = gk_take_varint(cursor);
    column->name = (uint16_t)name;
    column->code = gk_take_byte(cursor);
    column->count = gk_take_varint(cursor);
    column->body = gk_take_sized(cursor);
    if (cursor->failed || column->count == 0 || column->count > rows) return false;
    if (column->code == GK_LABEL) return name < reader->label_count;
    return name < reader->property_count && gk_type_is_scalar(gk_type_code_item(column->code));
}

static bool take_chunk(gk_column_reader *reader, const gk_chunk *chunk, uint64_t row) {
    gk_cursor cursor = {.rest = chunk->bytes};
    uint64_t rows = gk_take_varint(&cursor);
    uint64_t count = gk_take_varint(&cursor);
    if (rows - 1 >= GK_CHUNK_ROWS || rows - 1 > chunk->position || count > cursor.rest.size)
        return false;
    uint64_t first = chunk->position - (rows - 1);
    if (row < first) { /* The row is in a gap of rows without cells, which no chunk covers. */
        reader->count = first - row;
        return true;
    }
    reader->columns = gk_arena_alloc(&reader->arena, count, sizeof *reader->columns);
    if (!reader->columns) return false;
    for (size_t i = 0; i < count; i++)
        if (!take_column(reader, &cursor, rows, &reader->columns[i])) return false;
    reader->first = first;
    reader->count = rows;
    reader->column_count = count;
    return true;
}

gk_status gk_columns_seek(gk_column_reader *reader, uint64_t row, gk_error *error) {
    if (row >= reader->first && row - reader->first < reader->count) return GK_OK;
    gk_arena_release(&reader->arena);
    reader->first = row;
    reader->count = 0;
    reader->column_count = 0;
    gk_chunk chunk;
    gk_status status = gk_table_seek(reader->table, row, &chunk, error);
    if (status == GK_DONE) {
        reader->count = UINT64_MAX - row;
        return GK_OK;
    }
    if (status) return status;
    return take_chunk(reader, &chunk, row) ? GK_OK : fail_decoding(reader, &reader->arena, error);
}

static bool take_rows(gk_column_reader *reader, gk_cursor *cursor, gk_column *column) {
    if (column->count == reader->count) return true;
    gk_packed gaps = gk_packed_take(cursor, column->count);
    uint16_t *rows = gk_arena_alloc(&reader->arena, column->count, sizeof *rows);
    if (!rows) return false;
    uint64_t next = 0;
    for (size_t i = 0; i < column->count; i++) {
        uint64_t gap = gk_packed_at(&gaps, i);
        if (gap >= reader->count - next) return false;
        rows[i] = (uint16_t)(next + gap);
        next += gap + 1;
    }
    column->rows = rows;
    return true;
}

static bool take_blob(gk_column_reader *reader, gk_cursor *cursor, size_t size, gk_column *column) {
    uint8_t form = gk_take_byte(cursor);
    gk_bytes stored = cursor->rest;
    column->blob = stored.data;
    if (form == GK_BLOB_RAW) return stored.size == size;
    if (form != GK_BLOB_ZSTD || ZSTD_getFrameContentSize(stored.data, stored.size) != size)
        return false;
    ZSTD_DCtx **zstd = reader->shared_zstd ? reader->shared_zstd : &reader->zstd;
    if (!*zstd) *zstd = ZSTD_createDCtx();
    reader->arena.failed |= !*zstd;
    uint8_t *blob = *zstd ? gk_arena_take(&reader->arena, size, 1) : NULL;
    column->blob = blob;
    if (!blob || gk_blob_cache_get(reader->table->blobs, stored.data, blob, size)) return blob;
    if (ZSTD_decompressDCtx(*zstd, blob, size, stored.data, stored.size) != size) return false;
    gk_blob_cache_put(reader->table->blobs, stored.data, (gk_bytes){blob, size});
    return true;
}

static bool take_payloads(gk_column_reader *reader, gk_cursor *cursor, gk_column *column) {
    uint32_t *ends = gk_arena_alloc(&reader->arena, column->count, sizeof *ends);
    if (!ends) return false;
    uint32_t total = 0;
    for (size_t i = 0; i < column->count; i++) {
        uint64_t size = gk_packed_at(&column->words, i);
        if (size > INT32_MAX - total) return false;
        ends[i] = total += (uint32_t)size;
    }
    column->ends = ends;
    return take_blob(reader, cursor, total, column);
}

static bool decode(gk_column_reader *reader, gk_column *column) {
    gk_cursor cursor = {.rest = column->body};
    if (!take_rows(reader, &cursor, column)) return false;
    if (column->code == GK_LABEL) return !cursor.failed;
    column->scale = column->code == GK_FLOAT ? gk_take_byte(&cursor) : 0;
    if (column->scale == GK_UNSCALED) return take_blob(reader, &cursor, 8 * column->count, column);
    column->words = gk_packed_take(&cursor, column->count);
    if (cursor.failed || column->scale > GK_MAX_SCALE) return false;
    return gk_type_code_is_word(column->code) || take_payloads(reader, &cursor, column);
}

static inline gk_status decode_once(gk_column_reader *reader, gk_column *column, gk_error *error) {
    if (!column->decoded) column->decoded = decode(reader, column);
    return column->decoded ? GK_OK : fail_decoding(reader, &reader->arena, error);
}

static gk_bytes payload_at(const gk_column *column, size_t index) {
    size_t start = index ? column->ends[index - 1] : 0;
    return (gk_bytes){column->blob + start, column->ends[index] - start};
}

/* Returns the index of a row's value in the column, or the column's count if the row has none. */
static size_t index_of(const gk_column *column, size_t row) {
    if (!column->rows) return row;
    size_t low = 0;
    for (size_t size = column->count; size > 1; size -= size / 2)
        low += column->rows[low + size / 2] <= row ? size / 2 : 0;
    return column->rows[low] == row ? low : column->count;
}

static bool value_at(const gk_column *column, size_t index, gk_arena *arena, gk_value *value) {
    if (column->code == GK_LABEL) {
        *value = gk_bool(true);
    } else if (column->scale == GK_UNSCALED) {
        *value = gk_value_from_word(GK_FLOAT, gk_load64(column->blob + 8 * index));
    } else if (column->code == GK_FLOAT) {
        int64_t whole = (int64_t)gk_packed_at(&column->words, index);
        *value = gk_float((double)whole / gk_power_of_ten(column->scale));
    } else if (gk_type_code_is_integral(column->code)) {
        *value = gk_value_from_word((gk_type)column->code, gk_packed_at(&column->words, index));
        return column->code == GK_INT || !gk_value_validate(value);
    } else {
        return gk_payload_read(column->code, payload_at(column, index), arena, value);
    }
    return true;
}

gk_status gk_columns_value(gk_column_reader *reader, gk_column *column, uint64_t row,
                           gk_arena *arena, gk_value *value, gk_error *error) {
    gk_status status = decode_once(reader, column, error);
    if (status) return status;
    size_t index = index_of(column, row - reader->first);
    value->type = GK_NULL;
    if (index == column->count || value_at(column, index, arena, value)) return GK_OK;
    return fail_decoding(reader, arena, error);
}

gk_status gk_columns_find(gk_column_reader *reader, uint64_t row, uint32_t name, gk_arena *arena,
                          gk_value *value, gk_error *error) {
    gk_status status = gk_columns_seek(reader, row, error);
    value->type = GK_NULL;
    for (size_t i = 0; !status && i < reader->column_count && value->type == GK_NULL; i++) {
        gk_column *column = &reader->columns[i];
        if (column->name == name && column->code != GK_LABEL)
            status = gk_columns_value(reader, column, row, arena, value, error);
    }
    return status;
}

gk_status gk_columns_cells(gk_column_reader *reader, uint64_t row, gk_buf *cells, gk_error *error) {
    gk_arena lists = {.budget = cells->budget};
    gk_status status = gk_columns_seek(reader, row, error);
    cells->size = 0;
    for (size_t i = 0; !status && i < reader->column_count; i++) {
        gk_column *column = &reader->columns[i];
        gk_value value;
        status = gk_columns_value(reader, column, row, &lists, &value, error);
        if (status || value.type == GK_NULL) continue;
        if (column->code == GK_LABEL)
            gk_cell_add(cells, (gk_cell){.name = column->name, .code = GK_LABEL});
        else
            gk_cell_add_value(cells, column->name, &value);
    }
    gk_arena_release(&lists);
    return status ? status : gk_buf_check(cells, error);
}

static void copy_cell(const gk_column *column, size_t index, uint16_t name, gk_buf *cells) {
    gk_value value;
    if (gk_type_code_is_integral(column->code)) {
        gk_cell_add_word(cells, name, column->code, gk_packed_at(&column->words, index));
    } else if (column->code == GK_FLOAT) {
        value_at(column, index, NULL, &value);
        gk_cell_add_value(cells, name, &value);
    } else {
        gk_cell_add(cells, (gk_cell){name, column->code, payload_at(column, index)});
    }
}

gk_status gk_columns_copy(gk_column_reader *reader, uint64_t row, const uint16_t *properties,
                          const uint16_t *labels, gk_buf *cells, gk_error *error) {
    size_t start = cells->size;
    gk_status status = gk_columns_seek(reader, row, error);
    if (status) return status;
    for (size_t i = 0; i < reader->column_count; i++) {
        gk_column *column = &reader->columns[i];
        status = decode_once(reader, column, error);
        if (status) return status;
        size_t index = index_of(column, row - reader->first);
        if (index == column->count) continue;
        if (column->code == GK_LABEL)
            gk_cells_add_label(cells, start, labels ? labels[column->name] : column->name);
        else
            copy_cell(column, index, properties ? properties[column->name] : column->name, cells);
    }
    return gk_buf_check(cells, error);
}
