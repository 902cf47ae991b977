#include "store/scan/runs.h"

/* A chunk, and the part of it before its packed neighbours, are rarely longer than these. */
enum { CHUNK_SIZE = 1792, CHUNK_HEAD_SIZE = 512 };

/* Opens the cursor's chunk, and places the cursor at its first run. */
static gk_status enter_chunk(gk_run_cursor *runs, gk_error *error) {
    const gk_table *table = runs->chunk.table;
    runs->ids_end = 0;
    if (gk_edge_chunk_open(&runs->edges, &runs->chunk) && gk_run_first(&runs->edges, &runs->run)) {
        runs->floor = runs->run.slot + 1; /* The chunk before may end with the same slot. */
        return GK_OK;
    }
    runs->chunk.table = NULL;
    return gk_fail_malformed(error, table);
}

/* Moves to the chunk's first run whose slot is at least `slot`. */
static gk_status enter_slot(gk_run_cursor *runs, uint64_t slot, gk_error *error) {
    if (!gk_run_seek(&runs->edges, &runs->run, slot))
        return gk_fail_malformed(error, runs->chunk.table);
    runs->floor = slot;
    runs->state = GK_RUNS_BEFORE;
    runs->stop = runs->run.at;
    runs->ids_end = 0;
    runs->previous = UINT64_MAX;
    return GK_OK;
}

static gk_status seek(gk_run_cursor *runs, const gk_table *table, uint64_t slot, gk_error *error) {
    gk_runs_end(runs);
    if (slot >= runs->end_slot) return GK_OK;
    bool is_near = runs->chunk.table == table && slot <= runs->chunk.position;
    if (is_near && slot < runs->floor) {
        is_near = gk_run_first(&runs->edges, &runs->run) && slot > runs->run.slot;
        runs->floor = runs->run.slot + 1;
    }
    gk_status status = GK_OK;
    if (!is_near) {
        runs->chunk.table = NULL;
        status = gk_table_seek(table, slot, &runs->chunk, error);
        /* To fetch it all is quicker than to wait for its head, and then again for the run. */
        if (!status) gk_prefetch_start(runs->chunk.bytes, CHUNK_SIZE);
        if (!status) status = enter_chunk(runs, error);
    }
    if (!status) status = enter_slot(runs, slot, error);
    if (status) gk_runs_end(runs);
    return status == GK_DONE ? GK_OK : status;
}

gk_status gk_runs_seek(gk_run_cursor *runs, const gk_store *store, gk_direction direction,
                       uint64_t first, uint64_t end, gk_error *error) {
    runs->store = store;
    runs->end_slot = end;
    return seek(runs, &store->tables[direction == GK_OUT ? GK_TABLE_OUT : GK_TABLE_IN], first,
                error);
}

static bool is_last_run(const gk_run_cursor *runs) {
    return runs->run.index + 1 == runs->edges.run_count;
}

static gk_status advance(gk_run_cursor *runs, gk_error *error) {
    uint64_t slot = runs->run.slot;
    if (is_last_run(runs)) {
        gk_status status = gk_chunk_next(&runs->chunk, error);
        if (!status) status = enter_chunk(runs, error);
        if (status || runs->run.slot == slot) return status;
        if (runs->run.slot < slot) return gk_fail_malformed(error, runs->chunk.table);
    } else if (!gk_run_next(&runs->edges, &runs->run)) {
        return gk_fail_malformed(error, runs->chunk.table);
    }
    runs->floor = slot + 1;
    runs->previous = UINT64_MAX;
    return GK_OK;
}

gk_status gk_runs_next(gk_run_cursor *runs, gk_error *error) {
    gk_status status = runs->state == GK_RUNS_BEFORE ? GK_OK : GK_DONE;
    /* Only the last run of a chunk can be followed by another of the same slot. */
    if (runs->state == GK_RUNS_INSIDE && (runs->run.slot + 1 < runs->end_slot || is_last_run(runs)))
        status = advance(runs, error);
    if (status || runs->run.slot >= runs->end_slot) {
        gk_runs_end(runs);
        return status ? status : GK_DONE;
    }
    runs->state = GK_RUNS_INSIDE;
    runs->stop = runs->run.end;
    return GK_OK;
}

/* A search that a malformed chunk leads astray finds nothing. */
static uint64_t first_neighbour(const gk_chunk *chunk) {
    gk_edge_chunk edges;
    gk_run run;
    gk_prefetch_start(chunk->bytes, CHUNK_HEAD_SIZE);
    return gk_edge_chunk_open(&edges, chunk) && gk_run_first(&edges, &run)
               ? gk_run_take(&edges, &run)
               : 0;
}

/* Finds the last of the chunks that end with a slot and start below `neighbour`. Only the first of
 * them can have other slots too, and a search never tests that one. */
static gk_status find_chunk(const gk_table *table, uint64_t slot, gk_id neighbour, gk_chunk *chunk,
                            gk_error *error) {
    gk_chunk_search search = {slot, slot + 1, first_neighbour, .summary = neighbour};
    return gk_table_search(table, &search, chunk, error);
}

/* Goes on with a search that has come to the end of its chunk, in a later one. */
static gk_status search_chunks(gk_run_cursor *runs, gk_id neighbour, gk_error *error) {
    uint64_t slot = runs->run.slot;
    gk_chunk found;
    gk_status status = find_chunk(runs->chunk.table, slot, neighbour, &found, error);
    if (status || found.block < runs->chunk.block ||
        (found.block == runs->chunk.block && found.index <= runs->chunk.index))
        return status;
    runs->chunk = found;
    status = enter_chunk(runs, error);
    if (!status && runs->run.slot != slot) status = gk_fail_malformed(error, found.table);
    if (!status) gk_run_search(&runs->edges, &runs->run, neighbour);
    return status;
}

/* Moves to the next run that has an edge to `neighbour` or a later vertex, and to that edge. */
static gk_status next_not_below(gk_run_cursor *runs, gk_id neighbour, gk_error *error) {
    gk_status status;
    while (!(status = gk_runs_next(runs, error))) {
        gk_run_search(&runs->edges, &runs->run, neighbour);
        if (!gk_runs_left(runs) && is_last_run(runs)) {
            status = search_chunks(runs, neighbour, error);
            runs->stop = runs->run.end;
        }
        if (status || gk_runs_left(runs)) break;
    }
    if (status) gk_runs_end(runs);
    return status;
}

gk_status gk_runs_next_to(gk_run_cursor *runs, gk_id neighbour, gk_error *error) {
    for (;;) {
        gk_status status = GK_OK;
        /* The slot may go on in later chunks, but it has come to later neighbours. */
        if (runs->state == GK_RUNS_INSIDE && runs->stop < runs->run.end && is_last_run(runs))
            status = seek(runs, runs->chunk.table, runs->run.slot + 1, error);
        if (!status) status = next_not_below(runs, neighbour, error);
        if (status) return status;
        gk_run after = runs->run;
        gk_run_search(&runs->edges, &after, neighbour + 1);
        runs->stop = after.at;
        if (gk_runs_left(runs)) return GK_OK;
    }
}

size_t gk_runs_count_to(const gk_run_cursor *runs, gk_id neighbour) {
    if (!gk_runs_left(runs)) return 0;
    gk_run run = runs->run;
    run.end = runs->stop;
    gk_run_search(&runs->edges, &run, neighbour);
    size_t first = run.at;
    gk_run_search(&runs->edges, &run, neighbour + 1);
    return run.at - first;
}

/* Records that `count` edges were passed, of which the last `equal` go to `neighbour`. */
static void note_passed(gk_run_cursor *runs, size_t count, gk_id neighbour, size_t equal) {
    runs->rank = equal == count && neighbour == runs->previous ? runs->rank + equal : equal - 1;
    runs->previous = neighbour;
}

gk_status gk_runs_read(gk_run_cursor *runs, size_t count, gk_id *neighbours, gk_error *error) {
    if (!gk_run_read(&runs->edges, &runs->run, count, neighbours) ||
        !gk_packed_all_below(neighbours, count, runs->store->catalog.schema.vertices))
        return gk_fail_malformed(error, runs->chunk.table);
    size_t equal = 1;
    while (equal < count && neighbours[count - 1 - equal] == neighbours[count - 1])
        equal++;
    note_passed(runs, count, neighbours[count - 1], equal);
    return GK_OK;
}

void gk_runs_skip(gk_run_cursor *runs, size_t count) {
    gk_run first_equal = runs->run;
    gk_run_skip(&runs->edges, &runs->run, count - 1);
    gk_id last = gk_run_take(&runs->edges, &runs->run);
    gk_run_search(&runs->edges, &first_equal, last);
    note_passed(runs, count, last, runs->run.at - first_equal.at);
}

/* Finds the id of the first edge to `end` in each of the slots. Each loop takes one step of all the
 * searches, and prefetches what the next will read. */
static gk_status find_first_ids(const gk_store *store, const uint64_t *slots, size_t count,
                                gk_id end, gk_id *ids, gk_error *error) {
    const gk_table *table = &store->tables[GK_TABLE_OUT];
    gk_run_cursor searches[GK_IDS_AHEAD];
    gk_status status = GK_OK;
    for (size_t i = 0; i < count; i++)
        gk_table_prefetch(table, slots[i]);
    for (size_t i = 0; !status && i < count; i++) {
        gk_chunk *chunk = &searches[i].chunk;
        status = gk_table_seek(table, slots[i], chunk, error);
        if (!status && chunk->position == slots[i])
            status = find_chunk(table, slots[i], end, chunk, error);
        if (!status) gk_prefetch_start(chunk->bytes, CHUNK_HEAD_SIZE);
    }
    for (size_t i = 0; !status && i < count; i++) {
        gk_run_cursor *search = &searches[i];
        search->end_slot = slots[i] + 1;
        status = enter_chunk(search, error);
        if (!status) status = enter_slot(search, slots[i], error);
        if (status) break;
        gk_run_approach(&search->edges, &search->run, end);
        gk_run_prefetch(&search->edges, &search->run);
    }
    for (size_t i = 0; !status && i < count; i++) {
        gk_run_cursor *search = &searches[i];
        status = next_not_below(search, end, error);
        ids[i] = search->edges.first_id + search->run.at;
        if (!status && gk_run_take(&search->edges, &search->run) != end) status = GK_DONE;
    }
    return status == GK_DONE ? gk_fail_damaged(error, store->path, "its two edge directions differ")
                             : status;
}

gk_status gk_runs_look_ahead(gk_run_cursor *runs, gk_error *error) {
    const gk_schema *schema = &runs->store->catalog.schema;
    uint64_t types = schema->edge_type_count;
    uint64_t type = runs->run.slot % types;
    uint64_t slots[GK_IDS_AHEAD];
    size_t count = gk_min(gk_runs_left(runs) + 1, GK_IDS_AHEAD);
    gk_run ahead = runs->run;
    for (size_t i = 0; i < count; i++)
        slots[i] = (i ? gk_run_take(&runs->edges, &ahead) : runs->previous) * types + type;
    gk_status status =
        find_first_ids(runs->store, slots, count, runs->run.slot / types, runs->first_ids, error);
    runs->ids_start = runs->run.at - 1;
    runs->ids_end = status ? 0 : runs->ids_start + count;
    return status;
}

gk_status gk_edge_find_id(const gk_store *store, gk_edge *edge, uint64_t rank, gk_error *error) {
    const gk_schema *schema = &store->catalog.schema;
    uint64_t slot =
        edge->from * schema->edge_type_count + (uint64_t)(edge->type - schema->edge_types);
    gk_status status = find_first_ids(store, &slot, 1, edge->to, &edge->id, error);
    edge->id += rank;
    return status || edge->id < schema->edges
               ? status
               : gk_fail_malformed(error, &store->tables[GK_TABLE_IN]);
}

gk_status gk_edge_find(const gk_store *store, gk_edge *edge, gk_error *error) {
    const gk_schema *schema = &store->catalog.schema;
    const gk_table *table = &store->tables[GK_TABLE_OUT];
    gk_chunk chunk;
    gk_edge_list list;
    gk_status status = gk_adjacency_seek(table, edge->id, &chunk, error);
    if (!status) status = gk_adjacency_decode(&chunk, schema, &list, error);
    if (status > GK_DONE) return status;
    if (status || edge->id - list.first_id >= list.count) return gk_fail_malformed(error, table);
    size_t at = edge->id - list.first_id;
    *edge = (gk_edge){edge->id, list.slots[at] / schema->edge_type_count, list.neighbours[at],
                      &schema->edge_types[list.slots[at] % schema->edge_type_count]};
    return GK_OK;
}
