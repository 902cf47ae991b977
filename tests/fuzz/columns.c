/* Chunks of columns. If any bytes can be read whole, each row read alone must agree with that. And
 * what the encoder makes of any values must give them back. */
#include "block.h"
#include "store/container/chunk_buffer.h"
#include "store/encoding/column_encoder.h"
#include "store/encoding/column_reader.h"

enum { CHUNK, STRINGS, INTS, FLOATS, KINDS, NAMES = 64, PROBES = 24 };

static bool same_at(const gk_array *values, size_t index, uint64_t word, gk_bytes payload) {
    if (values->payloads) return gk_bytes_equal(values->payloads[index], payload);
    return !values->words || values->words[index] == word;
}

/* Reads a few rows on their own. `whole` has all rows, or is NULL if they cannot be read. */
static void probe(gk_column_reader *reader, uint64_t first, size_t count,
                  const gk_column_group *whole, gk_arena *arena) {
    gk_column_group part;
    gk_error error;
    gk_status status = gk_columns_read_group(reader, first, count, arena, &part, &error);
    check_message(status, &error);
    require(!whole || status != GK_DAMAGED);
    for (size_t i = 0, next = 0; whole && !status && i < whole->column_count; i++) {
        const gk_group_column *column = &whole->columns[i];
        size_t start = gk_group_rank(column, first);
        size_t size = gk_group_rank(column, first + part.row_count) - start;
        if (size == 0) continue;
        require(next < part.column_count && part.columns[next].values.count == size);
        const gk_group_column *read = &part.columns[next++];
        for (size_t j = 0; j < size; j++)
            require(first + gk_group_row(read, j) == gk_group_row(column, start + j) &&
                    same_at(&column->values, start + j,
                            read->values.words ? read->values.words[j] : 0,
                            read->values.payloads ? read->values.payloads[j] : (gk_bytes){0}));
    }
}

static void read_by_name(gk_column_reader *reader, uint64_t row, gk_arena *arena) {
    gk_vector vector;
    gk_value value;
    gk_error error;
    check_message(gk_columns_seek(reader, row, &error), &error);
    if (reader->column_count == 0 || !gk_vector_allocate(&vector, 40, arena)) return;
    gk_column column = reader->columns[row % reader->column_count];
    gk_column_key key = {column.name, column.code == GK_LABEL};
    check_message(gk_columns_find(reader, row, column.name, arena, &value, &error), &error);
    check_message(gk_columns_read_vector(reader, key, row, 40, arena, &vector, &error), &error);
}

/* Reads a chunk that starts at row 0. Its first column must have the `expected` values, if any. */
static void read_chunk(gk_bytes chunk, const gk_array *expected) {
    uint64_t rows = gk_clamp(gk_take_varint(&(gk_cursor){.rest = chunk}), 1, GK_CHUNK_ROWS);
    gk_block block = make_block(chunk, rows - 1);
    gk_table table = {"fuzz", GK_TABLE_VERTEX_COLUMNS, .blocks = &block, .block_count = 1};
    gk_budget budget = {.limit = 16 * GK_MIB};
    gk_column_reader reader = {&table, NAMES, NAMES, .arena.budget = &budget};
    gk_arena kept = {.budget = &budget};
    gk_arena arena = {.budget = &budget};
    gk_column_group whole;
    gk_error error;
    gk_status status = gk_columns_read_group(&reader, 0, rows, &kept, &whole, &error);
    check_message(status, &error);
    require(!expected || (!status && whole.columns->values.count == expected->count));
    for (size_t i = 0; expected && i < expected->count; i++)
        require(same_at(&whole.columns->values, i, expected->words ? expected->words[i] : 0,
                        expected->payloads ? expected->payloads[i] : (gk_bytes){0}));
    for (size_t i = PROBES; i--; gk_arena_reset(&arena)) {
        uint64_t row = i * (rows - 1) / (PROBES - 1);
        probe(&reader, row, 1 + i % 2 * i, status ? NULL : &whole, &arena);
        if (i % 4 == 0) read_by_name(&reader, row, &arena);
    }
    gk_arena_release(&kept);
    gk_arena_release(&arena);
    gk_column_reader_release(&reader);
    gk_table_release_caches(&table);
    free((void *)block.bytes.data);
}

/* Each byte of the input starts a value, so that a short input makes a long column. */
static void encode_values(gk_type_code code, gk_bytes input) {
    gk_arena arena = {0};
    const uint8_t *bytes = (uint8_t *)gk_arena_text(&arena, input);
    size_t count = gk_min(input.size - 8, GK_CHUNK_ROWS);
    uint64_t *words = gk_arena_take(&arena, count, sizeof *words);
    gk_bytes *payloads = gk_arena_take(&arena, count, sizeof *payloads);
    require(!arena.failed);
    for (size_t i = 0; i < count; i++) {
        words[i] = gk_load64(bytes + i) >> bytes[0] % 64;
        if (code == GK_FLOAT && bytes[i] % 16)
            words[i] = gk_float_bits((double)(int32_t)words[i] / 100);
        payloads[i] = (gk_bytes){bytes + i, gk_min(bytes[i] % (1U + bytes[0]), input.size - i)};
    }
    gk_array values = {code, count, code == GK_STRING ? NULL : words,
                       .payloads = code == GK_STRING ? payloads : NULL};
    gk_column_group group = {count, &(gk_group_column){.values = values}, 1};
    gk_array_encoder encoder;
    gk_buf chunks = {0};
    gk_error error;
    gk_array_encoder_init(&encoder, NULL);
    require(!gk_columns_encode(&encoder, &chunks, GK_TABLE_VERTEX_COLUMNS, 0, &group, &error));
    gk_bytes rest = gk_buf_bytes(&chunks);
    read_chunk(gk_chunk_buffer_next(&rest, &(gk_chunk_header){0}), &values);
    gk_array_encoder_release(&encoder);
    gk_buf_release(&chunks);
    gk_arena_release(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gk_bytes input = {data, size};
    unsigned kind = take_choice(&input, KINDS);
    if (kind == CHUNK)
        read_chunk(input, NULL);
    else if (input.size > 8)
        encode_values(kind == STRINGS ? GK_STRING : kind == INTS ? GK_INT : GK_FLOAT, input);
    return 0;
}
