/* Every way of reading comes down to find_run and read_run, which find the values that some rows
 * have in one column, and decode them. */
#include "store/encoding/column_reader.h"

#include "store/encoding/array_decoder.h"
#include "store/encoding/presence.h"
#include "value/calendar.h"

typedef struct gk_column_decoder {
    gk_presence presence;
    gk_value_range range;
    gk_array_decoder *values; /* NULL for a label */
} column_decoder;

void gk_column_reader_release(gk_column_reader *reader) {
    ZSTD_freeDCtx(reader->zstd);
    gk_arena_release(&reader->arena);
    reader->zstd = NULL;
    reader->count = 0;
    reader->column_count = 0;
}

static gk_status fail_decoding(const gk_column_reader *reader, const gk_arena *arena,
                               gk_error *error) {
    if (reader->arena.failed) return gk_fail_memory(error, reader->arena.budget);
    if (arena && arena->failed) return gk_fail_memory(error, arena->budget);
    return gk_fail_malformed(error, reader->table);
}

static bool take_column(const gk_column_reader *reader, gk_cursor *cursor, uint64_t rows,
                        gk_column *column) {
    uint64_t name = gk_take_varint(cursor);
    uint8_t code = gk_take_byte(cursor);
    uint64_t count = gk_take_varint(cursor);
    *column = (gk_column){(uint16_t)name, code & (GK_TAGGED_COLUMN - 1), (uint32_t)count,
                          !(code & GK_TAGGED_COLUMN), .body = gk_take_sized(cursor)};
    if (cursor->failed || count == 0 || count > rows) return false;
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
    gk_column *columns = gk_arena_take(&reader->arena, count, sizeof *columns);
    if (!columns) return false;
    for (size_t i = 0; i < count; i++) {
        if (!take_column(reader, &cursor, rows, &columns[i])) return false;
        if (i && gk_column_order(columns[i - 1].name, columns[i - 1].code) >=
                     gk_column_order(columns[i].name, columns[i].code))
            return false;
    }
    reader->first = first;
    reader->count = rows;
    reader->columns = columns;
    reader->column_count = count;
    reader->chunk = chunk->bytes;
    return true;
}

gk_status gk_columns_seek(gk_column_reader *reader, uint64_t row, gk_error *error) {
    if (row >= reader->first && row - reader->first < reader->count) return GK_OK;
    gk_arena_reset(&reader->arena);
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
    return take_chunk(reader, &chunk, row) ? GK_OK : fail_decoding(reader, NULL, error);
}

static gk_decode_memory memory_of(gk_column_reader *reader, gk_arena *arena) {
    return (gk_decode_memory){&reader->arena,
                              reader->shared_zstd ? reader->shared_zstd : &reader->zstd, arena};
}

static bool has_range(const gk_column *column) {
    return !column->plain && gk_type_code_has_range(column->code);
}

static bool open_column(gk_column_reader *reader, gk_column *column) {
    gk_cursor cursor = {.rest = column->body};
    gk_decode_memory memory = memory_of(reader, NULL);
    column_decoder *decoder = gk_arena_take(&reader->arena, 1, sizeof *decoder);
    if (!decoder) return false;
    decoder->presence =
        gk_presence_take(&cursor, reader->count, column->count, column->plain, &reader->arena);
    if (has_range(column)) decoder->range = gk_value_range_take(&cursor, column->code);
    decoder->values = NULL;
    if (column->code != GK_LABEL) {
        decoder->values =
            gk_array_take(&cursor, column->code, column->count, column->plain, &memory);
        if (!decoder->values) return false;
    }
    if (!cursor.failed) column->decoder = decoder;
    return !cursor.failed;
}

gk_status gk_columns_range(gk_column_reader *reader, gk_column *column,
                           const gk_value_range **range, gk_error *error) {
    *range = NULL;
    if (!has_range(column)) return GK_OK;
    if (!column->decoder && !open_column(reader, column)) return fail_decoding(reader, NULL, error);
    *range = &column->decoder->range;
    return GK_OK;
}

gk_status gk_columns_weight(gk_column_reader *reader, size_t *weight, gk_error *error) {
    *weight = 0;
    for (gk_column *each = reader->columns; each < reader->columns + reader->column_count; each++) {
        if (!each->decoder && !open_column(reader, each)) return fail_decoding(reader, NULL, error);
        *weight += each->decoder->values ? gk_array_weight(each->decoder->values)
                                         : (size_t)each->count * GK_CELL_WEIGHT;
    }
    return GK_OK;
}

/* The values that one column has in some consecutive rows. */
typedef struct {
    size_t index; /* that of the first in the column */
    size_t count;
} run;

/* Finds the values of the `count` rows from `first` on, which the loaded chunk has. Unless all rows
 * of the chunk have the column, it lists their rows, less `first`. */
GK_INLINE bool find_run(gk_column_reader *reader, gk_column *column, uint64_t first, size_t count,
                        uint16_t *rows, run *found) {
    if (!column->decoder && !open_column(reader, column)) return false;
    *found = (run){first - reader->first, count};
    return column->count == reader->count ||
           gk_presence_list(&column->decoder->presence, first - reader->first, count, rows,
                            &found->index, &found->count);
}

static bool words_are_valid(gk_type_code code, const uint64_t *words, size_t count) {
    if (code == GK_INT || code == GK_FLOAT) return true;
    gk_packed_range range = gk_packed_range_of(words, count);
    if (code == GK_BOOL) return range.least >= 0 && range.most <= 1;
    return gk_days_in_range(range.least) && gk_days_in_range(range.most);
}

/* Decodes a run into the array for its type. A label's words are all 1, as those of true are. */
GK_INLINE bool read_run(gk_column_reader *reader, const gk_column *column, run values,
                        uint64_t *words, gk_bytes *payloads, gk_arena *arena) {
    gk_array_decoder *decoder = column->decoder->values;
    gk_decode_memory memory = memory_of(reader, arena);
    for (size_t i = 0; !decoder && words && i < values.count; i++)
        words[i] = 1;
    if (!decoder || values.count == 0) return true;
    if (!gk_type_code_is_word(column->code))
        return gk_array_read_payloads(decoder, values.index, values.count, payloads, &memory);
    return gk_array_read_words(decoder, values.index, values.count, words, &memory) &&
           words_are_valid(column->code, words, values.count);
}

/* Fills a column's rows among `count` rows of a vector, which lie in the loaded chunk. */
static bool fill_vector(gk_column_reader *reader, gk_column *column, uint64_t first, size_t count,
                        gk_vector vector, gk_arena *arena) {
    gk_type_code type = column->code == GK_LABEL ? GK_BOOL : column->code;
    uint16_t rows[GK_BATCH_ROWS];
    uint64_t words[GK_BATCH_ROWS];
    gk_bytes payloads[GK_BATCH_ROWS];
    run values;
    if (!find_run(reader, column, first, count, rows, &values)) return false;
    if (values.count == count) {
        memset(vector.types, type, count);
        return read_run(reader, column, values, vector.words, vector.payloads, arena);
    }
    if (!read_run(reader, column, values, words, payloads, arena)) return false;
    bool of_words = gk_type_code_is_word(type);
    for (size_t i = 0; i < values.count; i++) {
        vector.types[rows[i]] = type;
        if (of_words)
            vector.words[rows[i]] = words[i];
        else
            vector.payloads[rows[i]] = payloads[i];
    }
    return true;
}

gk_status gk_columns_read_vector(gk_column_reader *reader, gk_column_key key, uint64_t first,
                                 size_t count, gk_arena *arena, const gk_vector *vector,
                                 gk_error *error) {
    memset(vector->types, GK_NULL, count);
    for (size_t done = 0, size; done < count; done += size) {
        gk_status status = gk_columns_seek(reader, first + done, error);
        if (status) return status;
        size = gk_min(count - done, reader->first + reader->count - (first + done));
        gk_vector part = {vector->types + done, vector->words + done, vector->payloads + done};
        for (size_t i = 0; i < reader->column_count; i++) {
            gk_column *column = &reader->columns[i];
            if (column->name == key.name && (column->code == GK_LABEL) == key.is_label &&
                !fill_vector(reader, column, first + done, size, part, arena))
                return fail_decoding(reader, arena, error);
        }
    }
    return GK_OK;
}

static bool read_group_column(gk_column_reader *reader, gk_column *column, uint64_t first,
                              size_t count, gk_arena *arena, gk_group_column *read) {
    uint16_t listed[GK_CHUNK_ROWS];
    uint16_t *rows = NULL;
    uint64_t *words = NULL;
    gk_bytes *payloads = NULL;
    run values;
    if (!find_run(reader, column, first, count, listed, &values)) return false;
    if (values.count < count && (rows = gk_arena_take(arena, values.count, sizeof *rows)))
        memcpy(rows, listed, values.count * sizeof *rows);
    if (gk_type_code_is_word(column->code))
        words = gk_arena_take(arena, values.count, sizeof *words);
    else if (column->code != GK_LABEL)
        payloads = gk_arena_take(arena, values.count, sizeof *payloads);
    *read = (gk_group_column){
        column->name, rows, {column->code, values.count, words, .payloads = payloads}};
    return !arena->failed && read_run(reader, column, values, words, payloads, arena);
}

gk_status gk_columns_read_group(gk_column_reader *reader, uint64_t first, size_t most,
                                gk_arena *arena, gk_column_group *group, gk_error *error) {
    gk_status status = gk_columns_seek(reader, first, error);
    if (status) return status;
    size_t count = gk_min(gk_min(most, GK_CHUNK_ROWS), reader->first + reader->count - first);
    gk_group_column *columns = gk_arena_take(arena, reader->column_count, sizeof *columns);
    if (!columns) return gk_fail_memory(error, arena->budget);
    *group = (gk_column_group){count, columns, 0};
    for (size_t i = 0; i < reader->column_count; i++) {
        gk_group_column *next = &columns[group->column_count];
        if (!read_group_column(reader, &reader->columns[i], first, count, arena, next))
            return fail_decoding(reader, arena, error);
        group->column_count += next->values.count > 0;
    }
    return GK_OK;
}

void gk_columns_attach_codes(gk_column_reader *reader, gk_column_group *group, gk_arena *arena) {
    for (size_t i = 0; i < group->column_count; i++)
        if (reader->columns[i].code != GK_LABEL)
            gk_array_attach_codes(reader->columns[i].decoder->values,
                                  (gk_array *)&group->columns[i].values, arena);
}

/* One row's value in one column, as a word or as a payload. */
typedef struct {
    bool present;
    uint64_t word;
    gk_bytes payload;
} single;

GK_INLINE bool read_single(gk_column_reader *reader, gk_column *column, uint64_t row,
                           gk_arena *arena, single *read) {
    uint16_t listed;
    run values;
    *read = (single){0};
    size_t place = row - reader->first;
    if (place - column->gap_start < column->gap_size) return true;
    if (!find_run(reader, column, row, 1, &listed, &values)) return false;
    read->present = values.count > 0;
    if (!read->present) {
        column->gap_start = (uint16_t)place;
        column->gap_size =
            (uint16_t)gk_presence_gap(&column->decoder->presence, place, values.index);
    }
    return read_run(reader, column, values, &read->word, &read->payload, arena);
}

gk_status gk_columns_value(gk_column_reader *reader, gk_column *column, uint64_t row,
                           gk_arena *arena, gk_value *value, gk_error *error) {
    single read;
    bool valid = read_single(reader, column, row, arena, &read);
    if (!valid || !read.present)
        value->type = GK_NULL;
    else if (column->code == GK_STRING)
        gk_value_set_text(value, read.payload);
    else if (column->code == GK_LABEL)
        *value = gk_bool(true);
    else if (gk_type_code_is_word(column->code))
        *value = gk_value_from_word((gk_type)column->code, read.word);
    else
        valid = gk_payload_read(column->code, read.payload, arena, value);
    return valid ? GK_OK : fail_decoding(reader, arena, error);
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
