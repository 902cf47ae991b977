/* The decoders of a store, on blocks whose checksums are right and whose content is anything. */
#include "block.h"
#include "store/catalog/connections.h"
#include "store/encoding/column_reader.h"
#include "store/encoding/keys.h"
#include "store/scan/runs.h"
#include "value/key.h"

enum { COLUMNS, KEYS, OUT, IN, SCHEMA, BLOCK, KINDS, LAST_POSITION = 40 };

static void read_columns(const gk_table *table, gk_error *error) {
    gk_budget budget = {.limit = 8 * GK_MIB};
    gk_column_reader reader = {table, 8, 8, .arena.budget = &budget};
    gk_arena arena = {.budget = &budget};
    for (uint64_t row = 0; row <= LAST_POSITION + 1; row++, gk_arena_reset(&arena)) {
        gk_value value;
        check_message(gk_columns_seek(&reader, row, error), error);
        for (size_t i = 0; i < reader.column_count; i++)
            check_message(gk_columns_value(&reader, &reader.columns[i], row, &arena, &value, error),
                          error);
    }
    gk_arena_release(&arena);
    gk_column_reader_release(&reader);
}

static void read_keys(const gk_table *table, gk_error *error) {
    static const uint8_t wanted[GK_SLACK] = "key17@example";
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
    for (uint64_t turn = 0; turn <= LAST_POSITION; turn++) {
        gk_keys_move_to(&cursor, turn * 17 % (LAST_POSITION + 1), error);
        if (!gk_keys_seek(&cursor, 0, LAST_POSITION + 1, (gk_bytes){wanted, turn % 10}, error))
            require(cursor.position <= LAST_POSITION);
    }
    gk_arena_release(&arena);
    gk_keys_release(&cursor);
}

/* Takes some edges of the current run in each of the ways that there are. */
static gk_status read_run(gk_run_cursor *runs, gk_error *error) {
    gk_id neighbours[GK_CHUNK_EDGES];
    gk_id id;
    gk_status status = gk_runs_take(runs, neighbours, error);
    if (!status && !gk_runs_id(runs, &id, error)) require(id < runs->store->catalog.schema.edges);
    require(gk_runs_count_to(runs, 7) <= gk_runs_left(runs));
    if (gk_runs_left(runs) > 2) gk_runs_skip(runs, gk_runs_left(runs) / 3);
    if (status || !gk_runs_left(runs)) return status;
    return gk_runs_read(runs, gk_runs_left(runs), neighbours, error);
}

/* The cursor must agree with the decoder of whole chunks, wherever that accepts one. */
static void compare_edges(const gk_store *store, gk_direction direction, const gk_edge_list *list,
                          gk_error *error) {
    gk_run_cursor runs = {0};
    require(!gk_runs_seek(&runs, store, direction, 0, LAST_POSITION + 1, error));
    for (size_t i = 0; i < list->count; i++) {
        gk_id neighbour;
        require(gk_runs_left(&runs) || !gk_runs_next(&runs, error));
        require(!gk_runs_take(&runs, &neighbour, error));
        require(neighbour == list->neighbours[i] && runs.run.slot == list->slots[i]);
    }
}

static void read_edges(const gk_table *table, gk_error *error) {
    static const gk_edge_type types[2];
    gk_direction direction = table->id == GK_TABLE_OUT ? GK_OUT : GK_IN;
    gk_store store = {"fuzz", .catalog.schema = {.vertices = 100000,
                                                 .edges = 100000,
                                                 .edge_types = types,
                                                 .edge_type_count = GK_COUNT(types)}};
    store.tables[GK_TABLE_OUT] = store.tables[GK_TABLE_IN] = *table;
    store.tables[GK_TABLE_OUT].id = GK_TABLE_OUT;
    store.tables[GK_TABLE_IN].id = GK_TABLE_IN;
    gk_run_cursor runs = {0};
    gk_edge_list list;
    gk_chunk chunk;
    for (uint64_t turn = 0; turn <= LAST_POSITION; turn++) {
        uint64_t slot = turn * 17 % (LAST_POSITION + 1);
        gk_status status = gk_runs_seek(&runs, &store, direction, slot, slot + 3, error);
        while (!status && !(turn % 2 ? gk_runs_next(&runs, error)
                                     : gk_runs_next_to(&runs, turn * turn, error)))
            status = read_run(&runs, error);
    }
    check_message(gk_edge_find(&store, &(gk_edge){.id = 5}, error), error);
    if (!gk_table_seek_block(table, 0, &chunk, error) &&
        !gk_adjacency_decode(&chunk, &store.catalog.schema, &list, error))
        compare_edges(&store, direction, &list, error);
}

/* The input is the schema's JSON, and after a byte 0xFF a chunk of connections. */
static void read_schema(gk_bytes input, gk_error *error) {
    const uint8_t *end = input.size ? memchr(input.data, 0xFF, input.size) : NULL;
    gk_bytes json = end ? gk_bytes_between(input.data, end) : input;
    gk_block block = make_block(gk_bytes_after(input, json.size + (end != NULL)), 0);
    gk_table table = {"fuzz", GK_TABLE_CONNECTIONS, .blocks = &block, .block_count = end != NULL};
    gk_catalog catalog = {0};
    gk_status status = gk_catalog_read(&catalog, json, "fuzz", error);
    if (!status) status = gk_connections_read(&catalog, &table, error);
    check_message(status, error);
    if (!status) {
        require(gk_connections_reserve_json(&catalog));
        size_t reserved = catalog.json.capacity;
        gk_connections_write_json(&catalog);
        require(catalog.json.capacity == reserved && *catalog.schema.json);
    }
    gk_catalog_release(&catalog);
    free((void *)block.bytes.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gk_bytes input = {data, size};
    unsigned kind = take_choice(&input, KINDS);
    gk_block block = (kind == BLOCK ? copy_block : make_block)(input, LAST_POSITION);
    gk_table table = {"fuzz", kind == IN ? GK_TABLE_IN : GK_TABLE_OUT, .blocks = &block,
                      .block_count = 1};
    gk_error error;
    if (kind == COLUMNS || kind == BLOCK) read_columns(&table, &error);
    if (kind == KEYS || kind == BLOCK) read_keys(&table, &error);
    if (kind == OUT || kind == IN || kind == BLOCK) read_edges(&table, &error);
    if (kind == SCHEMA) read_schema(input, &error);
    gk_table_release_caches(&table);
    free((void *)block.bytes.data);
    return 0;
}
