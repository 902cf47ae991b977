/* Implements gk_store_verify. It reads a whole store on all processors, each of which holds no more
 * than its counts and one batch.
 *
 * The checksums show that the bytes are those that were written. The other checks show that the
 * tables agree. Where two tables must hold the same things, the hashes of one side are added and
 * those of the other subtracted, and the result must be 0. */
#include <stdlib.h>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/system.h"
#include "expr/eval/compare.h"
#include "store/catalog/index_entry.h"
#include "store/container/btree.h"
#include "store/scan/scan.h"
#include "value/key.h"
#include "value/parse/json.h"

enum { TASK_ROWS = 64 * 1024, TASK_BLOCKS = 8, MOST_THREADS = 64 };

/* What one thread works with. */
typedef struct {
    gk_store *store;
    gk_scan scan;
    gk_key_cursor entries;
    gk_statistics statistics;
    gk_buf entry;
    uint64_t unmatched_entries; /* the hashes of expected entries, less those of stored ones */
    uint64_t unmatched_edges;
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

static gk_status check_blocks(verifier *v, size_t table_id, uint64_t first, uint64_t end) {
    const gk_table *table = &v->store->tables[table_id];
    gk_status status = GK_OK;
    for (size_t i = first; !status && i < end; i++) {
        status = gk_table_seek_block(table, i, &(gk_chunk){0}, v->error);
        if (!status)
            status = require(v, page_header_is_valid(v->store, &table->blocks[i]),
                             "a page header is wrong");
    }
    return status;
}

/* Checks that the keys from a position on ascend. Unless they `start` their series, they must also
 * be above the key before. */
static gk_status check_ascending(verifier *v, gk_key_cursor *cursor, uint64_t first, bool start,
                                 const gk_bytes *keys, size_t count) {
    gk_status status = start ? GK_OK : gk_keys_move_to(cursor, first - 1, v->error);
    if (status) return status;
    bool ascending = start || gk_bytes_compare(gk_buf_bytes(&cursor->key), keys[0]) < 0;
    for (size_t i = 1; i < count; i++)
        ascending &= gk_bytes_compare(keys[i - 1], keys[i]) < 0;
    return require(v, ascending, "its keys are out of order");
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

/* Moves both ends of a range back to the starts of their chunks of columns, so that each chunk is
 * in one range. */
static gk_status align(verifier *v, gk_column_reader *reader, uint64_t total, uint64_t *first,
                       uint64_t *end) {
    gk_status status = *end < total ? gk_columns_seek(reader, *end, v->error) : GK_OK;
    if (!status && *end < total && reader->column_count) *end = reader->first;
    if (!status) status = gk_columns_seek(reader, *first, v->error);
    if (!status && reader->column_count) *first = reader->first;
    return status;
}

/* Checks the columns of a batch, which must be all of the reader's chunk. */
static gk_status check_columns(verifier *v, gk_column_reader *reader,
                               const gk_column_group *group) {
    gk_status status = GK_OK;
    if (reader->column_count && group->row_count != reader->count)
        return gk_fail_malformed(v->error, reader->table);
    for (size_t i = 0; !status && i < reader->column_count; i++) {
        const gk_array *values = &group->columns[i].values;
        const gk_value_range *stored;
        if (!payloads_are_valid(values, &v->scan.arena))
            return v->scan.arena.failed ? gk_fail_memory(v->error, NULL)
                                        : gk_fail_malformed(v->error, reader->table);
        status = gk_columns_range(reader, &reader->columns[i], &stored, v->error);
        if (status || !stored) continue;
        gk_value_range found = gk_value_range_of(values);
        status = require(v, memcmp(&found, stored, sizeof found) == 0,
                         "a chunk's least or greatest value is wrong");
    }
    return status;
}

static gk_status check_keys(verifier *v, const gk_vertex_batch *batch) {
    gk_arena *arena = &v->scan.arena;
    gk_arena mark = *arena;
    gk_value parts[GK_MAX_KEY_PARTS];
    for (size_t i = 0; i < batch->count; i++) {
        if (!gk_key_read(batch->keys[i], batch->space, arena, parts))
            return arena->failed ? gk_fail_memory(v->error, NULL)
                                 : require(v, false, "a key is malformed");
        gk_arena_rewind(arena, &mark);
    }
    return check_ascending(v, &v->scan.keys, batch->first, batch->first == batch->space->first,
                           batch->keys, batch->count);
}

static gk_status add_expected_entries(verifier *v, size_t space, const gk_vertex_batch *batch) {
    const gk_catalog *catalog = &v->store->catalog;
    gk_arena *arena = &v->scan.arena;
    const gk_bytes *cells = NULL;
    for (size_t index = 0; index < catalog->schema.index_count; index++) {
        if (catalog->layouts[index].space != space) continue;
        if (!cells) cells = gk_column_group_rows(&batch->columns, NULL, NULL, arena);
        for (size_t i = 0; cells && i < batch->count; i++) {
            v->entry.size = 0;
            if (gk_index_entry_add(&v->entry, catalog, index, batch->first + i, batch->keys[i],
                                   cells[i], arena))
                v->unmatched_entries += gk_hash(gk_buf_bytes(&v->entry), index);
        }
    }
    return arena->failed || v->entry.failed ? gk_fail_memory(v->error, NULL) : GK_OK;
}

static gk_status check_vertices(verifier *v, size_t unused, uint64_t first, uint64_t end) {
    const gk_schema *schema = &v->store->catalog.schema;
    gk_vertex_batch batch;
    (void)unused;
    gk_status status = align(v, &v->scan.vertex_columns, schema->vertices, &first, &end);
    for (; !status && first < end; first += batch.count) {
        status = gk_scan_vertices(&v->scan, first, end, GK_SCAN_ALL, &batch, v->error);
        if (!status) status = check_columns(v, &v->scan.vertex_columns, &batch.columns);
        if (!status && batch.space->key_count) status = check_keys(v, &batch);
        if (status) return status;
        size_t space = (size_t)(batch.space - schema->key_spaces);
        gk_statistics_add_vertices(&v->statistics, space, first, batch.keys, &batch.columns);
        status = add_expected_entries(v, space, &batch);
    }
    return status;
}

static gk_status check_entries(verifier *v, size_t index, uint64_t first, uint64_t end) {
    uint64_t start = v->store->catalog.layouts[index].first;
    gk_bytes entries[GK_BATCH_ROWS];
    gk_status status = GK_OK;
    for (size_t count; !status && first < end; first += count) {
        count = gk_min(end - first, GK_COUNT(entries));
        gk_arena_reset(&v->scan.arena);
        status = gk_keys_read(&v->entries, start + first, &count, GK_MIB, &v->scan.arena, entries,
                              v->error);
        if (!status)
            status = check_ascending(v, &v->entries, start + first, first == 0, entries, count);
        for (size_t i = 0; !status && i < count; i++)
            v->unmatched_entries -= gk_hash(entries[i], index);
    }
    return status;
}

static gk_status check_edges(verifier *v, size_t unused, uint64_t first, uint64_t end) {
    gk_edge_batch batch;
    (void)unused;
    gk_status status =
        align(v, &v->scan.edge_columns, v->store->catalog.schema.edges, &first, &end);
    for (; !status && first < end; first += batch.count) {
        status = gk_scan_edges(&v->scan, first, end, GK_SCAN_ALL, &batch, v->error);
        if (!status) status = check_columns(v, &v->scan.edge_columns, &batch.columns);
        if (status) return status;
        gk_statistics_add_edges(&v->statistics, batch.edges, batch.count, &batch.columns, 0);
    }
    return status;
}

/* Returns the sum of the edges' hashes, which are the same from either end. */
static uint64_t hash_edges(const gk_edge_list *list, size_t types, bool out) {
    uint64_t sum = 0;
    for (size_t i = 0; i < list->count; i++) {
        uint64_t slot = list->slots[i];
        uint64_t vertex = types == 1 ? slot : slot / types;
        uint64_t neighbour = list->neighbours[i];
        uint64_t words[] = {out ? slot : slot + (neighbour - vertex) * types,
                            out ? neighbour : vertex};
        sum += XXH3_64bits(words, sizeof words);
    }
    return sum;
}

/* Checks some blocks of one direction, and that the chunk after them follows on. */
static gk_status check_adjacency(verifier *v, size_t table, uint64_t first, uint64_t end) {
    const gk_schema *schema = &v->store->catalog.schema;
    bool out = table == GK_TABLE_OUT;
    uint64_t slot = 0;
    uint64_t neighbour = 0;
    gk_id next_id = 0;
    gk_edge_list list;
    gk_chunk chunk;
    gk_status status = gk_table_seek_block(&v->store->tables[table], first, &chunk, v->error);
    for (bool knows_id = first == 0; !status; knows_id = true) {
        status = gk_adjacency_decode(&chunk, schema, &list, v->error);
        if (status) return status;
        bool ordered = true;
        for (size_t i = 0; i < list.count; slot = list.slots[i], neighbour = list.neighbours[i++])
            ordered &= (list.slots[i] > slot) |
                       ((list.slots[i] == slot) & (list.neighbours[i] >= neighbour));
        status = require(v, !out || !knows_id || list.first_id == next_id,
                         "its edge ids are out of order");
        if (!status) status = require(v, ordered, "its edges are out of order");
        if (status || chunk.block == end) return status;
        uint64_t hash = hash_edges(&list, schema->edge_type_count, out);
        v->unmatched_edges += out ? hash : 0 - hash;
        next_id = list.first_id + list.count;
        status = gk_chunk_next(&chunk, v->error);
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

/* One kind of check, over [0, total) of a table or an index, in ranges of `step`. */
typedef struct {
    gk_status (*check)(verifier *v, size_t subject, uint64_t first, uint64_t end);
    size_t subject;
    uint64_t total;
    uint64_t step;
    verifier *verifiers;
} pass;

static gk_status run_task(void *context, const gk_task *task) {
    const pass *job = context;
    verifier *v = &job->verifiers[task->worker];
    uint64_t first = task->number * job->step;
    v->error = task->error;
    return job->check(v, job->subject, first, gk_min(first + job->step, job->total));
}

static gk_status run_pass(pass job, unsigned threads, gk_error *error) {
    return gk_parallel_for(threads, (job.total + job.step - 1) / job.step, run_task, &job, error);
}

static gk_status run_passes(verifier *all, unsigned threads, gk_error *error) {
    const gk_table *tables = all->store->tables;
    const gk_schema *schema = &all->store->catalog.schema;
    gk_status status = GK_OK;
    for (gk_table_id id = 0; !status && id < GK_TABLES; id++)
        status = run_pass((pass){check_blocks, id, tables[id].block_count, TASK_BLOCKS, all},
                          threads, error);
    if (!status)
        status =
            run_pass((pass){check_vertices, 0, schema->vertices, TASK_ROWS, all}, threads, error);
    for (size_t i = 0; !status && i < schema->index_count; i++)
        status = run_pass((pass){check_entries, i, schema->indexes[i].count, TASK_ROWS, all},
                          threads, error);
    for (gk_table_id id = 0; !status && id < GK_TABLES; id++)
        if (id == GK_TABLE_OUT || id == GK_TABLE_IN)
            status = run_pass((pass){check_adjacency, id, tables[id].block_count, TASK_BLOCKS, all},
                              threads, error);
    return status ? status
                  : run_pass((pass){check_edges, 0, schema->edges, TASK_ROWS, all}, threads, error);
}

/* Adds what the threads have found into the first verifier, and checks the totals. */
static gk_status check_totals(verifier *all, unsigned threads, gk_error *error) {
    all->error = error;
    for (const verifier *other = all + 1; other < all + threads; other++) {
        all->unmatched_entries += other->unmatched_entries;
        all->unmatched_edges += other->unmatched_edges;
        gk_statistics_merge(&all->statistics, &other->statistics);
    }
    gk_status status =
        require(all, !all->unmatched_entries, "an index does not match the vertices");
    if (!status) status = require(all, !all->unmatched_edges, "its two edge directions differ");
    return status ? status : check_schema(all);
}

gk_status gk_store_verify(gk_store *store, gk_error *error) {
    unsigned threads = (unsigned)gk_min(gk_system_processors(), MOST_THREADS);
    verifier *all = gk_alloc(NULL, threads, sizeof *all);
    if (!all) return gk_fail_memory(error, NULL);
    for (verifier *v = all; v < all + threads; v++) {
        v->store = store;
        v->entries.table = &store->tables[GK_TABLE_INDEX];
        v->statistics.catalog = &store->catalog;
        gk_scan_init(&v->scan, store, NULL);
    }
    gk_status status = run_passes(all, threads, error);
    if (!status) status = check_totals(all, threads, error);
    for (verifier *v = all; v < all + threads; v++) {
        gk_scan_release(&v->scan);
        gk_keys_release(&v->entries);
        gk_statistics_release(&v->statistics);
        gk_buf_release(&v->entry);
    }
    gk_free(all);
    return status;
}
