/* Implements gk_store_verify. It reads a whole store while holding no more than the schema and one
 * chunk of each table.
 *
 * The checksums show that the bytes are those that were written. The other checks show that the
 * tables agree. Where two tables must hold the same things, the hashes of one side are added and
 * those of the other subtracted, and the result must be 0. */
#include <stdlib.h>

#include "base/hash.h"
#include "expr/eval/compare.h"
#include "store/catalog/index_entry.h"
#include "store/catalog/statistics.h"
#include "store/container/btree.h"
#include "store/encoding/adjacency.h"
#include "store/scan/reader.h"
#include "value/key.h"
#include "value/parse/json.h"

typedef struct {
    gk_store *store;
    gk_reader *reader;
    gk_statistics statistics;
    gk_buf previous; /* the last key or index entry that was read */
    gk_buf cells;
    gk_arena arena;        /* for the group, and the keys of its vertices */
    gk_column_group group; /* the chunk of columns that was read last */
    uint64_t group_end;    /* the row after it */
    gk_buf entry;
    uint64_t unmatched_entries; /* the hashes of expected entries, less those of stored ones */
    uint64_t unmatched_edges;
    gk_edge_triple last_edge;
    gk_error *error;
} verifier;

static gk_status require(const verifier *v, bool holds, const char *otherwise) {
    return holds ? GK_OK : gk_fail_damaged(v->error, v->store->path, otherwise);
}

/* Checks LMDB's header before a block: its page number, padding, overflow flag and page count. */
static bool page_header_is_valid(const gk_store *store, const gk_block *block) {
    enum { OVERFLOW_PAGE = 4 };
    gk_bytes pages = gk_block_pages(block);
    const uint8_t *first = gk_block_pages(store->tables[GK_TABLE_SCHEMA].blocks).data;
    uint64_t distance = (uint64_t)((pages.data - first) / (ptrdiff_t)store->page_size);
    return gk_load64(pages.data) - gk_load64(first) == distance && gk_load16(pages.data + 8) == 0 &&
           gk_load16(pages.data + 10) == OVERFLOW_PAGE &&
           gk_load32(pages.data + 12) * store->page_size == pages.size;
}

static gk_status check_blocks(const verifier *v, const gk_table *table) {
    gk_chunk chunk;
    gk_status status = gk_table_seek(table, 0, &chunk, v->error);
    while (!status)
        status = gk_chunk_next(&chunk, v->error);
    if (status != GK_DONE) return status;
    bool valid = true;
    for (size_t i = 0; i < table->block_count; i++)
        valid = valid && page_header_is_valid(v->store, &table->blocks[i]);
    return require(v, valid, "a page header is wrong");
}

/* Reads the key at a position, which must be above the one before unless it is the first. */
static gk_status read_ascending(verifier *v, gk_key_cursor *keys, uint64_t position, bool first) {
    gk_status status = gk_keys_move_to(keys, position, v->error);
    if (status) return status;
    gk_bytes key = gk_buf_bytes(&keys->key);
    status = require(v, first || gk_bytes_compare(gk_buf_bytes(&v->previous), key) < 0,
                     "its keys are out of order");
    v->previous.size = 0;
    gk_buf_add_bytes(&v->previous, key);
    return status ? status : gk_buf_check(&v->previous, v->error);
}

static bool payloads_are_valid(const gk_array *values, gk_arena *arena) {
    gk_arena mark = *arena;
    bool valid = true;
    for (size_t i = 0; valid && values->payloads && values->code != GK_STRING && i < values->count;
         i++) {
        valid = gk_payload_read(values->code, values->payloads[i], arena, &(gk_value){0});
        gk_arena_rewind(arena, &mark);
    }
    return valid;
}

/* Reads the chunk of columns that starts at a row and ends by `end`, or a few rows without one. */
static gk_status read_group(verifier *v, gk_column_reader *reader, uint64_t row, uint64_t end) {
    gk_status status = gk_columns_seek(reader, row, v->error);
    size_t most = gk_min(end - row, reader->column_count ? GK_CHUNK_ROWS : GK_CHUNK_EDGES);
    gk_arena_reset(&v->arena);
    if (!status) status = gk_columns_read_group(reader, row, most, &v->arena, &v->group, v->error);
    if (status) return status;
    v->group_end = row + v->group.row_count;
    if (reader->column_count && v->group.row_count != reader->count)
        return gk_fail_malformed(v->error, reader->table);
    for (size_t i = 0; !status && i < reader->column_count; i++) {
        const gk_array *values = &v->group.columns[i].values;
        const gk_value_range *stored;
        if (!payloads_are_valid(values, &v->arena))
            return v->arena.failed ? gk_fail_memory(v->error, NULL)
                                   : gk_fail_malformed(v->error, reader->table);
        status = gk_columns_range(reader, &reader->columns[i], &stored, v->error);
        if (status || !stored) continue;
        gk_value_range found = gk_value_range_of(values);
        status = require(v, memcmp(&found, stored, sizeof found) == 0,
                         "a chunk's least or greatest value is wrong");
    }
    return status;
}

static gk_status add_expected_entries(verifier *v, size_t space, gk_id id, gk_bytes key) {
    const gk_catalog *catalog = &v->store->catalog;
    gk_arena arena = {0};
    gk_value parts[GK_MAX_KEY_PARTS];
    gk_status status = GK_OK;
    bool readable = gk_key_read(key, &catalog->spaces[space], &arena, parts);
    v->cells.size = 0;
    for (size_t i = 0; !status && i < catalog->schema.index_count; i++) {
        if (catalog->layouts[i].space != space) continue;
        if (v->cells.size == 0)
            status =
                gk_columns_copy(&v->reader->vertex_columns, id, NULL, NULL, &v->cells, v->error);
        v->entry.size = 0;
        if (!status &&
            gk_index_entry_add(&v->entry, catalog, i, id, key, gk_buf_bytes(&v->cells), &arena))
            v->unmatched_entries += gk_hash(gk_buf_bytes(&v->entry), i);
    }
    bool failed = arena.failed || v->entry.failed;
    gk_arena_release(&arena);
    if (status) return status;
    return failed ? gk_fail_memory(v->error, NULL) : require(v, readable, "a key is malformed");
}

/* Checks the vertices of the group, which start at `first`. */
static gk_status check_group(verifier *v, size_t number, gk_id first) {
    const gk_key_space *space = &v->store->catalog.spaces[number];
    gk_bytes *keys = gk_arena_take(&v->arena, v->group.row_count, sizeof *keys);
    gk_status status = keys ? GK_OK : gk_fail_memory(v->error, NULL);
    for (gk_id id = first; !status && id < v->group_end; id++) {
        if (space->key_count) status = read_ascending(v, &v->reader->keys, id, id == space->first);
        if (status) return status;
        gk_bytes key = {v->previous.data, space->key_count ? v->previous.size : 0};
        keys[id - first] = (gk_bytes){(uint8_t *)gk_arena_text(&v->arena, key), key.size};
        status = v->arena.failed ? gk_fail_memory(v->error, NULL)
                                 : add_expected_entries(v, number, id, key);
    }
    if (!status) gk_statistics_add_vertices(&v->statistics, number, first, keys, &v->group);
    return status;
}

static gk_status check_vertices(verifier *v) {
    const gk_schema *schema = &v->store->catalog.schema;
    gk_status status = GK_OK;
    for (size_t i = 0; i < schema->key_space_count; i++) {
        gk_id end = schema->key_spaces[i].first + schema->key_spaces[i].count;
        for (gk_id id = schema->key_spaces[i].first; !status && id < end; id = v->group_end) {
            status = read_group(v, &v->reader->vertex_columns, id, end);
            if (!status) status = check_group(v, i, id);
        }
    }
    return status;
}

static gk_status check_indexes(verifier *v) {
    const gk_catalog *catalog = &v->store->catalog;
    gk_key_cursor entries = {.table = &v->store->tables[GK_TABLE_INDEX]};
    gk_status status = GK_OK;
    for (size_t i = 0; i < catalog->schema.index_count; i++) {
        for (uint64_t j = 0; !status && j < catalog->indexes[i].count; j++) {
            status = read_ascending(v, &entries, catalog->layouts[i].first + j, j == 0);
            v->unmatched_entries -= gk_hash(gk_buf_bytes(&entries.key), i);
        }
    }
    gk_keys_release(&entries);
    if (status) return status;
    return require(v, v->unmatched_entries == 0, "an index does not match the vertices");
}

/* Counts the edges from the id `first` on, which follow those of the last call. */
static gk_status count_edges(verifier *v, const gk_edge_triple *edges, size_t count, gk_id first) {
    for (gk_id id = first, size; id < first + count; id += size) {
        gk_status status =
            id == 0 || id == v->group_end
                ? read_group(v, &v->reader->edge_columns, id, v->store->catalog.schema.edges)
                : GK_OK;
        if (status) return status;
        size = gk_min(first + count, v->group_end) - id;
        gk_statistics_add_edges(&v->statistics, edges + (id - first), size, &v->group,
                                v->group.row_count - (v->group_end - id));
    }
    return GK_OK;
}

/* In both tables `from` is the vertex of the slot here, and `to` is the neighbour. */
static bool in_order(gk_edge_triple a, gk_edge_triple b) {
    return a.from != b.from ? a.from < b.from : a.type != b.type ? a.type < b.type : a.to <= b.to;
}

static gk_status check_edge_list(verifier *v, const gk_edge_list *list, bool out) {
    size_t types = v->store->catalog.schema.edge_type_count;
    gk_edge_triple edges[GK_CHUNK_EDGES];
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < list->count; i++) {
        gk_edge_triple edge = {list->slots[i] / types, list->slots[i] % types, list->neighbours[i]};
        uint64_t words[] = {out ? edge.from : edge.to, out ? edge.to : edge.from, edge.type};
        uint64_t hash = XXH3_64bits(words, sizeof words);
        v->unmatched_edges += out ? hash : 0 - hash;
        status = require(v, in_order(v->last_edge, edge), "its edges are out of order");
        edges[i] = v->last_edge = edge;
    }
    return status || !out ? status : count_edges(v, edges, list->count, list->first_id);
}

static gk_status check_edges(verifier *v, gk_table_id table) {
    bool out = table == GK_TABLE_OUT;
    gk_edge_list list;
    gk_chunk chunk;
    v->last_edge = (gk_edge_triple){0};
    gk_status status = gk_table_seek(&v->store->tables[table], 0, &chunk, v->error);
    for (gk_id next_id = 0; !status; next_id += list.count) {
        status = gk_adjacency_decode(&chunk, &v->store->catalog.schema, &list, v->error);
        if (status) return status;
        status = require(v, !out || list.first_id == next_id, "its edge ids are out of order");
        if (!status) status = check_edge_list(v, &list, out);
        if (!status) status = gk_chunk_next(&chunk, v->error);
    }
    return status == GK_DONE ? GK_OK : status;
}

/* Returns whether a part of the stored schema says what was found. Its objects may have members
 * that this version does not know, unless their keys are names, as they are for so many levels. */
static bool agrees(const gk_value *found, const gk_value *stored, unsigned levels_of_names) {
    if (!stored || found->type != stored->type) return false;
    if (found->type != GK_MAP && found->type != GK_LIST) return gk_order(found, stored) == 0;
    const gk_value *items = found->as.list.items;
    size_t count = found->as.list.count;
    bool same = count == stored->as.list.count || (found->type == GK_MAP && !levels_of_names);
    for (size_t i = 0; same && found->type == GK_LIST && i < count; i++)
        same = agrees(&items[i], &stored->as.list.items[i], 0);
    for (size_t i = 0; same && found->type == GK_MAP && i < count; i++) {
        gk_bytes key = gk_value_text(&items[2 * i]);
        const gk_value *own = i < stored->as.list.count ? &stored->as.list.items[2 * i] : NULL;
        own = own && gk_bytes_equal(gk_value_text(own), key) ? own + 1 : gk_map_find(stored, key);
        unsigned levels = gk_bytes_equal(key, gk_bytes_of("properties")) ? 2 : 1;
        same = agrees(&items[2 * i + 1], own, levels_of_names ? levels_of_names - 1 : levels);
    }
    return same;
}

/* Compares the stored schema with the one that the content gives. They are compared as values,
 * since the formatting of the JSON is no part of the store format. */
static gk_status check_schema(verifier *v) {
    gk_arena arena = {0};
    gk_json_parser parser = {.arena = &arena};
    gk_value found;
    gk_value stored;
    char *json = gk_statistics_json(&v->statistics);
    bool read = json && gk_json_parse(&parser, gk_bytes_of(json), &found) &&
                gk_json_parse(&parser, gk_bytes_of(v->store->catalog.stored_json), &stored);
    bool same = read && agrees(&found, &stored, 0) &&
                gk_connections_match(&v->store->catalog, gk_statistics_connections(&v->statistics));
    free(json);
    gk_buf_release(&parser.stack);
    gk_arena_release(&arena);
    if (!read) return gk_fail_memory(v->error, NULL);
    return require(v, same, "its content does not match its digest and counts");
}

static gk_status check_all(verifier *v) {
    gk_status status = GK_OK;
    for (gk_table_id id = 0; id < GK_TABLES && !status; id++)
        status = check_blocks(v, &v->store->tables[id]);
    if (!status) status = check_vertices(v);
    if (!status) status = check_indexes(v);
    if (!status) status = check_edges(v, GK_TABLE_OUT);
    if (!status) status = check_edges(v, GK_TABLE_IN);
    if (!status) status = require(v, !v->unmatched_edges, "its two edge directions differ");
    return status ? status : check_schema(v);
}

gk_status gk_store_verify(gk_store *store, gk_error *error) {
    verifier v = {.store = store, .statistics.catalog = &store->catalog, .error = error};
    gk_status status = gk_reader_open(store, &v.reader, error);
    if (!status) status = check_all(&v);
    gk_reader_close(v.reader);
    gk_statistics_release(&v.statistics);
    gk_buf_release(&v.previous);
    gk_buf_release(&v.cells);
    gk_arena_release(&v.arena);
    gk_buf_release(&v.entry);
    return status;
}
