#include "store/encoding/adjacency.h"

#include "store/container/chunk_buffer.h"

void gk_adjacency_encode(gk_buf *chunks, gk_table_id table, const gk_edge_list *edges) {
    uint64_t slots[GK_CHUNK_EDGES];
    uint64_t ends[GK_CHUNK_EDGES];
    size_t last = 0;
    /* Each edge overwrites its run's entry, so that no branch depends on where runs end. */
    for (size_t i = 0; i < edges->count; i++) {
        last += i && edges->slots[i] != edges->slots[i - 1];
        slots[last] = edges->slots[i];
        ends[last] = i + 1;
    }
    size_t mark = gk_chunk_buffer_begin(chunks);
    gk_buf_add_varint(chunks, edges->count);
    gk_buf_add_varint(chunks, last + 1);
    gk_packed_add(chunks, slots, last + 1);
    gk_packed_add(chunks, ends, last + 1);
    gk_packed_add(chunks, edges->neighbours, edges->count);
    if (table == GK_TABLE_OUT)
        gk_buf_add_varint(chunks, edges->ids[0]);
    else
        gk_packed_add(chunks, edges->ids, edges->count);
    gk_chunk_buffer_end(chunks, mark, table, edges->slots[edges->count - 1]);
}

static gk_status enter_chunk(gk_run_cursor *runs, gk_error *error) {
    gk_cursor cursor = {.rest = runs->chunk.bytes};
    gk_prefetch_start(cursor.rest, 256); /* the part with the runs */
    runs->edge_count = gk_take_varint(&cursor);
    runs->run_count = gk_take_varint(&cursor);
    runs->next_run = 0;
    if (runs->edge_count > GK_CHUNK_EDGES || runs->run_count - 1 >= runs->edge_count)
        return gk_fail_malformed(error, runs->chunk.table);
    runs->slots = gk_packed_take(&cursor, runs->run_count);
    runs->ends = gk_packed_take(&cursor, runs->run_count);
    runs->neighbours = gk_packed_take(&cursor, runs->edge_count);
    if (runs->chunk.table->id == GK_TABLE_OUT)
        runs->first_id = gk_take_varint(&cursor);
    else
        runs->ids = gk_packed_take(&cursor, runs->edge_count);
    if (cursor.failed || gk_packed_at(&runs->slots, runs->run_count - 1) != runs->chunk.position)
        return gk_fail_malformed(error, runs->chunk.table);
    return GK_OK;
}

gk_status gk_runs_seek(gk_run_cursor *runs, const gk_table *table, uint64_t first, uint64_t end,
                       gk_error *error) {
    runs->end_slot = end;
    runs->slot = first;
    runs->at = runs->end = 0;
    runs->ids.bits = NULL;
    runs->chunk.table = NULL;
    gk_status status = first < end ? gk_table_seek(table, first, &runs->chunk, error) : GK_DONE;
    if (!status) status = enter_chunk(runs, error);
    if (!status) runs->next_run = gk_packed_search(&runs->slots, runs->run_count, first);
    runs->ended = status != GK_OK;
    return status == GK_DONE ? GK_OK : status;
}

gk_status gk_runs_reseek(gk_run_cursor *runs, const gk_table *table, uint64_t first, uint64_t end,
                         gk_error *error) {
    if (runs->chunk.table != table || first > runs->chunk.position ||
        first <= gk_packed_at(&runs->slots, 0) || first >= end)
        return gk_runs_seek(runs, table, first, end, error);
    /* If the previous range was read to its end, the run that ended it often starts the new one. */
    size_t last = runs->next_run - 1;
    bool is_next = last - 1 < runs->run_count && gk_packed_at(&runs->slots, last - 1) < first &&
                   gk_packed_at(&runs->slots, last) >= first;
    runs->next_run = is_next ? last : gk_packed_search(&runs->slots, runs->run_count, first);
    runs->end_slot = end;
    runs->slot = first;
    runs->at = runs->end = 0;
    runs->ended = false;
    return GK_OK;
}

static gk_status advance(gk_run_cursor *runs, gk_error *error) {
    if (runs->next_run == runs->run_count) {
        gk_status status = gk_chunk_next(&runs->chunk, error);
        if (!status) status = enter_chunk(runs, error);
        if (status) return status;
    }
    size_t run = runs->next_run++;
    uint64_t slot = gk_packed_at(&runs->slots, run);
    if (slot >= runs->end_slot) return GK_DONE;
    runs->at = run ? gk_packed_at(&runs->ends, run - 1) : 0;
    runs->end = gk_packed_at(&runs->ends, run);
    if (slot < runs->slot || runs->at >= runs->end || runs->end > runs->edge_count)
        return gk_fail_malformed(error, runs->chunk.table);
    runs->slot = slot;
    return GK_OK;
}

gk_status gk_runs_next(gk_run_cursor *runs, gk_error *error) {
    gk_status status = runs->ended ? GK_DONE : advance(runs, error);
    if (status) {
        runs->ended = true;
        runs->at = runs->end = 0;
    }
    return status;
}

gk_status gk_adjacency_decode(const gk_chunk *chunk, const gk_schema *schema, gk_edge_list *edges,
                              gk_error *error) {
    gk_run_cursor runs = {*chunk, .end_slot = gk_adjacency_slot_count(schema)};
    gk_status status = enter_chunk(&runs, error);
    bool valid = true;
    for (edges->count = 0; !status && runs.next_run < runs.run_count;) {
        status = advance(&runs, error);
        for (size_t i = runs.at; !status && i < runs.end; edges->count = ++i) {
            edges->slots[i] = runs.slot;
            edges->neighbours[i] = gk_runs_neighbour(&runs, i);
            edges->ids[i] = runs.first_id + i;
            valid &= edges->neighbours[i] < schema->vertices && edges->ids[i] < schema->edges;
        }
    }
    return status == GK_DONE || !valid ? gk_fail_malformed(error, chunk->table) : status;
}

static bool starts_at_or_before(const void *id, const gk_chunk *chunk) {
    gk_run_cursor runs = {.chunk = *chunk};
    gk_error ignored; /* A search that a malformed chunk leads astray finds nothing. */
    return !enter_chunk(&runs, &ignored) && runs.first_id <= *(const gk_id *)id;
}

gk_status gk_adjacency_find(const gk_table *table, const gk_schema *schema, gk_edge *edge,
                            gk_error *error) {
    gk_run_cursor runs = {.end_slot = gk_adjacency_slot_count(schema)};
    gk_status status = gk_table_search(table, starts_at_or_before, &edge->id, &runs.chunk, error);
    if (!status) status = enter_chunk(&runs, error);
    uint64_t at = edge->id - runs.first_id;
    while (!status && at < runs.edge_count && runs.end <= at)
        status = advance(&runs, error);
    if (status > GK_DONE) return status;
    if (status || at >= runs.edge_count) return gk_fail_malformed(error, table);
    *edge = (gk_edge){edge->id, runs.slot / schema->edge_type_count, gk_runs_neighbour(&runs, at),
                      &schema->edge_types[runs.slot % schema->edge_type_count]};
    return GK_OK;
}
