#include "store/scan/scan.h"

#include "store/scan/runs.h"
#include "value/key.h"

/* Rows without columns come in batches that stay in the processor's cache. */
enum { BARE_ROWS = 2048 };

void gk_scan_init(gk_scan *scan, const gk_store *store, gk_budget *budget) {
    scan->store = store;
    scan->arena = (gk_arena){.budget = budget};
    scan->keys = (gk_key_cursor){&store->tables[GK_TABLE_KEYS], .key.budget = budget};
    scan->vertex_columns = gk_store_columns(store, GK_TABLE_VERTEX_COLUMNS, budget);
    scan->edge_columns = gk_store_columns(store, GK_TABLE_EDGE_COLUMNS, budget);
    scan->edges.first_id = scan->edges.count = 0;
}

void gk_scan_release(gk_scan *scan) {
    gk_arena_release(&scan->arena);
    gk_keys_release(&scan->keys);
    gk_column_reader_release(&scan->vertex_columns);
    gk_column_reader_release(&scan->edge_columns);
}

/* Starts a batch, and decides how many rows it has. */
static gk_status read_columns(gk_scan *scan, gk_column_reader *reader, gk_id first, gk_id end,
                              unsigned parts, gk_column_group *group, gk_error *error) {
    gk_arena_reset(&scan->arena);
    *group = (gk_column_group){.row_count = gk_min(end - first, BARE_ROWS)};
    if (!(parts & GK_SCAN_COLUMNS)) return GK_OK;
    gk_status status = gk_columns_seek(reader, first, error);
    size_t most = reader->column_count ? gk_min(end - first, GK_CHUNK_ROWS) : group->row_count;
    return status ? status : gk_columns_read_group(reader, first, most, &scan->arena, group, error);
}

gk_status gk_scan_vertices(gk_scan *scan, gk_id first, gk_id end, unsigned parts,
                           gk_vertex_batch *batch, gk_error *error) {
    *batch = (gk_vertex_batch){.first = first};
    if (first >= end) return GK_DONE;
    const gk_key_space *space = batch->space =
        gk_schema_key_space_of(&scan->store->catalog.schema, first);
    gk_status status =
        read_columns(scan, &scan->vertex_columns, first, gk_min(end, space->first + space->count),
                     parts, &batch->columns, error);
    batch->count = batch->columns.row_count;
    if (status || !(parts & GK_SCAN_KEYS)) return status;
    gk_bytes *keys = gk_arena_alloc(&scan->arena, batch->count, sizeof *keys);
    batch->keys = keys;
    if (!keys) return gk_fail_memory(error, scan->arena.budget);
    if (space->key_count == 0) return GK_OK;
    /* Where the columns have not bounded the batch's size, long keys end it early. */
    status =
        gk_keys_read(&scan->keys, first, &batch->count,
                     batch->columns.column_count ? SIZE_MAX : GK_MIB, &scan->arena, keys, error);
    batch->columns.row_count = batch->count;
    return status;
}

/* A lone string or int needs no decoding. */
static bool split_keys(const gk_vertex_batch *batch, gk_buf *scratch, gk_arena *arena,
                       gk_vector *vectors) {
    const gk_key_space *space = batch->space;
    const gk_bytes *keys = batch->keys;
    size_t count = batch->count;
    bool valid = true;
    for (size_t i = 0; i < space->key_count; i++)
        if (!gk_vector_allocate(&vectors[i], count, arena)) return false;
    gk_type lone = space->key_count == 1 && !space->partial_key ? space->key->type : GK_NULL;
    memset(vectors->types, (int)lone, count);
    if (lone == GK_STRING) return memcpy(vectors->payloads, keys, count * sizeof *keys), true;
    for (size_t row = 0; lone == GK_INT && row < count; row++) {
        vectors->words[row] = gk_load64_big(keys[row].data) ^ GK_SIGN_BIT;
        valid &= keys[row].size == sizeof(uint64_t);
    }
    for (size_t row = 0; lone != GK_INT && valid && row < count; row++) {
        gk_value parts[GK_MAX_KEY_PARTS];
        valid = gk_key_read(keys[row], space, arena, parts);
        for (size_t i = 0; valid && i < space->key_count; i++) {
            vectors[i].types[row] = GK_NULL;
            valid = !parts[i].type || gk_vector_set(&vectors[i], row, &parts[i], scratch, arena);
        }
    }
    return valid;
}

gk_status gk_scan_split_keys(gk_scan *scan, const gk_vertex_batch *batch, gk_buf *scratch,
                             gk_vector *vectors, gk_error *error) {
    if (!batch->space->key_count || split_keys(batch, scratch, &scan->arena, vectors)) return GK_OK;
    return scan->arena.failed || scratch->failed ? gk_fail_memory(error, scan->arena.budget)
                                                 : gk_fail_malformed(error, scan->keys.table);
}

/* Decodes the chunk that has an edge, unless that has been done. */
static gk_status load_edges(gk_scan *scan, gk_id id, gk_error *error) {
    const gk_table *table = &scan->store->tables[GK_TABLE_OUT];
    gk_edge_list *list = &scan->edges;
    if (id - list->first_id < list->count) return GK_OK;
    gk_status status = list->count && id == list->first_id + list->count
                           ? gk_chunk_next(&scan->chunk, error)
                           : gk_adjacency_seek(table, id, &scan->chunk, error);
    if (!status)
        status = gk_adjacency_decode(&scan->chunk, &scan->store->catalog.schema, list, error);
    if (!status && id - list->first_id < list->count) return GK_OK;
    list->count = 0;
    return status > GK_DONE ? status : gk_fail_malformed(error, table);
}

void gk_edge_list_triples(const gk_edge_list *list, size_t first, size_t count, size_t types,
                          gk_edge_triple *edges) {
    const uint64_t *slots = list->slots + first;
    const uint64_t *neighbours = list->neighbours + first;
    for (size_t i = 0; types == 1 && i < count; i++)
        edges[i] = (gk_edge_triple){slots[i], 0, neighbours[i]};
    for (size_t i = 0; types > 1 && i < count; i++)
        edges[i] = (gk_edge_triple){slots[i] / types, slots[i] % types, neighbours[i]};
}

gk_status gk_scan_edge_span(gk_scan *scan, gk_id first, gk_id end, gk_edge_span *span,
                            gk_error *error) {
    const gk_edge_list *list = &scan->edges;
    gk_status status = load_edges(scan, first, error);
    size_t at = first - list->first_id;
    *span = (gk_edge_span){list, at, gk_min(list->count - at, end - first),
                           scan->store->catalog.schema.edge_type_count};
    return status;
}

gk_status gk_scan_edges(gk_scan *scan, gk_id first, gk_id end, unsigned parts, gk_edge_batch *batch,
                        gk_error *error) {
    *batch = (gk_edge_batch){.first = first};
    if (first >= end) return GK_DONE;
    gk_status status =
        read_columns(scan, &scan->edge_columns, first, end, parts, &batch->columns, error);
    size_t count = batch->count = batch->columns.row_count;
    if (status || !(parts & GK_SCAN_KEYS)) return status;
    gk_edge_triple *edges = gk_arena_take(&scan->arena, count, sizeof *edges);
    batch->edges = edges;
    if (!edges) return gk_fail_memory(error, scan->arena.budget);
    gk_edge_span span;
    for (size_t done = 0;
         done < count &&
         !(status = gk_scan_edge_span(scan, first + done, first + count, &span, error));
         done += span.count)
        gk_edge_list_triples(span.list, span.first, span.count, span.types, edges + done);
    return status;
}

gk_status gk_scan_first_edge(const gk_store *store, gk_id vertex, gk_id *edge, gk_error *error) {
    const gk_schema *schema = &store->catalog.schema;
    gk_run_cursor runs = {0};
    gk_status status = gk_runs_seek(&runs, store, GK_OUT, vertex * schema->edge_type_count,
                                    gk_adjacency_slot_count(schema), error);
    if (!status) status = gk_runs_next(&runs, error);
    *edge = status ? schema->edges : runs.edges.first_id + runs.run.at;
    if (status > GK_DONE) return status;
    return *edge <= schema->edges ? GK_OK : gk_fail_malformed(error, runs.chunk.table);
}

gk_status gk_scan_range_end(gk_scan *scan, gk_table_id table, gk_id first, gk_id *end,
                            gk_error *error) {
    gk_column_reader *reader =
        table == GK_TABLE_EDGE_COLUMNS ? &scan->edge_columns : &scan->vertex_columns;
    gk_status status = gk_columns_seek(reader, first, error);
    if (!status) *end = first + gk_min(reader->first + reader->count - first, GK_CHUNK_ROWS);
    return status;
}
