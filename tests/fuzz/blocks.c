/* The decoders of a store, on blocks whose checksums are right and whose content is anything. */
#include "base/hash.h"
#include "fuzz.h"
#include "store/encoding/adjacency.h"
#include "store/encoding/column_reader.h"
#include "store/encoding/keys.h"
#include "store/store.h"
#include "value/key.h"

enum { COLUMNS, KEYS, OUT, IN, SCHEMA, BLOCK, KINDS, LAST_POSITION = 40 };

static void read_columns(const gk_table *table, gk_error *error) {
    gk_budget budget = {.limit = 8 * GK_MIB};
    gk_column_reader reader = {table, 8, 8, .arena.budget = &budget};
    gk_buf cells = {.budget = &budget};
    for (uint64_t row = 0; row <= LAST_POSITION + 1; row++) {
        check_message(gk_columns_cells(&reader, row, &cells, error), error);
        check_message(gk_columns_copy(&reader, row, NULL, NULL, &cells, error), error);
    }
    gk_buf_release(&cells);
    gk_column_reader_release(&reader);
}

static void read_keys(const gk_table *table, gk_error *error) {
    static const uint8_t wanted[GK_SLACK] = "key";
    gk_key_cursor cursor = {.table = table};
    gk_arena arena = {0};
    gk_value values[2];
    for (uint64_t position = 0; position <= LAST_POSITION + 1; position++) {
        if (gk_keys_move_to(&cursor, position, error)) continue;
        gk_key_part parts[] = {{"a", 1 + position % GK_LAST_TYPE}, {"b", GK_STRING}};
        gk_key_read(gk_buf_bytes(&cursor.key),
                    &(gk_key_space){"K", parts, 2, .partial_key = position % 2}, &arena, values);
        gk_key_take_tagged(&(gk_cursor){.rest = gk_buf_bytes(&cursor.key)}, &arena, values);
    }
    gk_keys_seek(&cursor, 0, LAST_POSITION + 1, (gk_bytes){wanted, 3}, error);
    gk_arena_release(&arena);
    gk_keys_release(&cursor);
}

static void keep(uint64_t number) {
    __asm__ volatile("" : : "r"(number));
}

static void read_edges(const gk_table *table, gk_error *error) {
    gk_schema schema = {.vertices = 100, .edges = 1000, .edge_type_count = 2};
    gk_run_cursor runs;
    gk_edge_list list;
    gk_chunk chunk;
    for (gk_status status = gk_runs_seek(&runs, table, 1, 100, error);
         !status && !gk_runs_next(&runs, error);)
        for (size_t at = runs.at; at < runs.end; at++)
            keep(gk_runs_neighbour(&runs, at) + gk_runs_id(&runs, at));
    if (table->id == GK_TABLE_OUT && !gk_table_seek_block(table, 0, &chunk, error) &&
        !gk_adjacency_decode(&chunk, &schema, &list, error))
        for (size_t i = 0; i < list.count; i++)
            require(list.neighbours[i] < schema.vertices && list.slots[i] < 200);
}

/* Of just the block's size, so that a read past it is seen. */
static gk_block make_block(gk_bytes input, bool whole) {
    size_t size = input.size + (whole ? 0 : GK_BLOCK_ENTRY_SIZE + GK_BLOCK_FOOTER_SIZE);
    uint8_t *bytes = malloc(size + (size == 0));
    require(bytes);
    if (input.size) memcpy(bytes, input.data, input.size);
    if (!whole) {
        gk_store64(bytes + input.size, LAST_POSITION);
        gk_store32(bytes + input.size + 8, (uint32_t)input.size);
        gk_store32(bytes + input.size + GK_BLOCK_ENTRY_SIZE, 1);
    }
    return (gk_block){
        LAST_POSITION, {bytes, size}, .checksum = gk_hash((gk_bytes){bytes, size}, 0)};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gk_bytes input = {data, size};
    unsigned kind = take_choice(&input, KINDS);
    gk_block block = make_block(input, kind == BLOCK);
    gk_table table = {"fuzz", kind == IN ? GK_TABLE_IN : GK_TABLE_OUT, &block, .block_count = 1};
    gk_catalog catalog = {0};
    gk_error error;
    if (kind == COLUMNS || kind == BLOCK) read_columns(&table, &error);
    if (kind == KEYS || kind == BLOCK) read_keys(&table, &error);
    if (kind == OUT || kind == IN || kind == BLOCK) read_edges(&table, &error);
    if (kind == SCHEMA) check_message(gk_catalog_read(&catalog, input, "fuzz", &error), &error);
    gk_catalog_release(&catalog);
    free((void *)block.bytes.data);
    return 0;
}
