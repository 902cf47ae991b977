#include "query/exec/edge_cursor.h"

#include "store/scan/reader.h"

void gk_edges_start(gk_executor *worker, gk_edge_cursor *cursor, const gk_edge_filter *filter,
                    gk_id vertex, gk_id wanted) {
    cursor->filter = filter;
    cursor->vertex = vertex;
    cursor->wanted = wanted;
    cursor->among.count = cursor->turns = 0;
    cursor->with_ids = filter->with_ids;
    cursor->passed_over = NULL;
    cursor->at = cursor->end = 0;
    cursor->is_tiled = filter->lane_count > 0;
    for (size_t i = 0; i < filter->lane_count; i++)
        cursor->is_tiled &= gk_lane_tile(worker, &filter->lanes[i], vertex) != NULL;
    gk_runs_end(&cursor->runs);
}

/* Starts again with the next of the wanted vertices, or returns false. */
static bool want_next(gk_edge_cursor *cursor) {
    if (!cursor->among.count) return false;
    cursor->wanted = *cursor->among.first;
    if (--cursor->among.count) cursor->among.first += cursor->among.stride;
    cursor->turns = 0;
    return true;
}

/* Narrows a range of ascending neighbours to those that are the vertex. */
static void narrow(const gk_id *neighbours, gk_id vertex, size_t *first, size_t *end) {
    size_t stop = *first += gk_neighbours_below(neighbours + *first, *end - *first, vertex);
    while (stop < *end && neighbours[stop] == vertex)
        stop++;
    *end = stop;
}

static gk_status next_lane(gk_executor *worker, gk_edge_cursor *cursor) {
    while (cursor->turns < cursor->filter->lane_count || want_next(cursor)) {
        const gk_lane *lane = &cursor->filter->lanes[cursor->turns++];
        const gk_edge_tile *tile = cursor->tile =
            gk_tile_of(&worker->query->caches[lane->cache], cursor->vertex);
        if (!tile) break;
        cursor->at = tile->starts[cursor->vertex % GK_TILE];
        cursor->end = tile->starts[cursor->vertex % GK_TILE + 1];
        if (cursor->wanted != GK_ANY_VERTEX)
            narrow(tile->neighbours, cursor->wanted, &cursor->at, &cursor->end);
        cursor->direction = lane->direction;
        cursor->skips_loops = lane->skips_loops;
        cursor->type = &worker->graph.schema->edge_types[lane->type];
        cursor->runs.previous = GK_ANY_VERTEX;
        if (cursor->at < cursor->end) return GK_OK;
    }
    return GK_DONE;
}

/* Starts on the next direction that the filter allows, or returns GK_DONE. */
static gk_status turn(gk_executor *worker, gk_edge_cursor *cursor) {
    const gk_edge_filter *filter = cursor->filter;
    for (; cursor->turns == 2 || !filter->directions[cursor->turns];)
        if (cursor->turns < 2)
            cursor->turns++;
        else if (!want_next(cursor))
            return GK_DONE;
    cursor->direction = (gk_direction)cursor->turns++;
    cursor->skips_loops = cursor->direction == GK_IN && filter->directions[GK_OUT];
    uint64_t base = cursor->vertex * worker->graph.schema->edge_type_count;
    return gk_runs_seek(&cursor->runs, worker->graph.reader->store, cursor->direction,
                        base + filter->first_type, base + filter->end_type, &worker->failure);
}

/* Moves to the next run that has edges to give. */
static gk_status next_run(gk_executor *worker, gk_edge_cursor *cursor) {
    const gk_schema *schema = worker->graph.schema;
    gk_run_cursor *runs = &cursor->runs;
    if (cursor->is_tiled) return next_lane(worker, cursor);
    for (;;) {
        if (!gk_eval_tick(&worker->eval)) return worker->failure.status;
        gk_status status = runs->state == GK_RUNS_ENDED ? GK_DONE
                           : cursor->wanted == GK_ANY_VERTEX
                               ? gk_runs_next(runs, &worker->failure)
                               : gk_runs_next_to(runs, cursor->wanted, &worker->failure);
        if (status == GK_DONE && !(status = turn(worker, cursor))) continue;
        if (status) return status;
        size_t type = runs->run.slot - cursor->vertex * schema->edge_type_count;
        cursor->type = &schema->edge_types[type];
        if (cursor->filter->types[type]) return GK_OK;
    }
}

static size_t left_in_run(const gk_edge_cursor *cursor) {
    return cursor->is_tiled ? cursor->end - cursor->at : gk_runs_left(&cursor->runs);
}

static bool is_passed_over(const gk_edge_cursor *cursor, gk_id vertex) {
    return cursor->passed_over && cursor->passed_over[vertex / 64] >> vertex % 64 & 1;
}

/* Takes an edge of the current run, which must have one left. */
static gk_status take(gk_executor *worker, gk_edge_cursor *cursor, gk_id *other) {
    gk_run_cursor *runs = &cursor->runs;
    if (!cursor->is_tiled) return gk_runs_take(runs, other, &worker->failure);
    const gk_id *neighbours = cursor->tile->neighbours;
    while (cursor->at + 1 < cursor->end && is_passed_over(cursor, neighbours[cursor->at]))
        cursor->at++;
    *other = neighbours[cursor->at++];
    runs->rank = *other == runs->previous ? runs->rank + 1 : 0;
    runs->previous = *other;
    return GK_OK;
}

static gk_status find_id(gk_executor *worker, gk_edge_cursor *cursor, gk_edge *edge) {
    size_t place = cursor->vertex % GK_TILE;
    if (!cursor->is_tiled) return gk_runs_id(&cursor->runs, &edge->id, &worker->failure);
    if (!cursor->tile->first_ids) return gk_edge_identify(worker, edge);
    edge->id = cursor->tile->first_ids[place] + (cursor->at - 1 - cursor->tile->starts[place]);
    return GK_OK;
}

gk_status gk_edges_next(gk_executor *worker, gk_edge_cursor *cursor, gk_edge *edge) {
    for (;;) {
        gk_id other;
        if (!gk_eval_tick(&worker->eval)) return worker->failure.status;
        gk_status status = left_in_run(cursor) ? GK_OK : next_run(worker, cursor);
        if (!status) status = take(worker, cursor, &other);
        if (status) return status;
        if ((other == cursor->vertex && cursor->skips_loops) || is_passed_over(cursor, other))
            continue;
        bool out = cursor->direction == GK_OUT;
        *edge = (gk_edge){GK_RANKED + cursor->runs.rank, out ? cursor->vertex : other,
                          out ? other : cursor->vertex, cursor->type};
        if (cursor->with_ids && (status = find_id(worker, cursor, edge))) return status;
        if (!cursor->filter->predicates) return GK_OK;
        status =
            gk_edge_filter_test(worker, cursor->filter, &(gk_value){GK_EDGE, .as.edge = *edge});
        if (!status)
            status = gk_edge_filter_test(worker, cursor->filter,
                                         &(gk_value){GK_VERTEX, .as.vertex = other});
        if (status != GK_DONE) return status;
    }
}

gk_status gk_edges_read(gk_executor *worker, gk_edge_cursor *cursor, size_t room, gk_id *neighbours,
                        size_t *count) {
    gk_status status = left_in_run(cursor) ? GK_OK : next_run(worker, cursor);
    if (status) return status;
    size_t size = *count = gk_min(left_in_run(cursor), room);
    if (cursor->is_tiled)
        memcpy(neighbours, cursor->tile->neighbours + cursor->at, size * sizeof *neighbours);
    else if ((status = gk_runs_read(&cursor->runs, size, neighbours, &worker->failure)))
        return status;
    cursor->at += size;
    size_t first = 0;
    size_t end = cursor->skips_loops ? size : 0;
    narrow(neighbours, cursor->vertex, &first, &end);
    if (first < end)
        memmove(neighbours + first, neighbours + end, (size - end) * sizeof *neighbours);
    *count -= end - first;
    return GK_OK;
}

gk_status gk_edges_read_whole(gk_executor *worker, gk_edge_cursor *cursor, size_t room,
                              gk_id *neighbours, gk_value *edges, size_t *count) {
    gk_status status = left_in_run(cursor) ? GK_OK : next_run(worker, cursor);
    gk_id previous = cursor->runs.previous;
    uint64_t rank = cursor->runs.rank;
    gk_edge last = {0};
    if (status || (status = gk_edges_read(worker, cursor, room, neighbours, count)) ||
        (cursor->with_ids && (status = find_id(worker, cursor, &last))))
        return status;
    bool out = cursor->direction == GK_OUT;
    for (size_t i = 0; i < *count; previous = neighbours[i++]) {
        rank = neighbours[i] == previous ? rank + 1 : 0;
        edges[i].type = GK_EDGE;
        edges[i].as.edge =
            (gk_edge){cursor->with_ids ? last.id - (*count - 1 - i) : GK_RANKED + rank,
                      out ? cursor->vertex : neighbours[i], out ? neighbours[i] : cursor->vertex,
                      cursor->type};
    }
    cursor->runs.previous = previous;
    cursor->runs.rank = rank;
    return GK_OK;
}

gk_status gk_edges_list(gk_executor *worker, gk_edge_cursor *cursor, const gk_edge_filter *filter,
                        gk_id vertex, size_t most, gk_buf *list) {
    gk_status status = GK_OK;
    list->budget = worker->budget;
    list->size = 0;
    gk_edges_start(worker, cursor, filter, vertex, GK_ANY_VERTEX);
    while (!status && GK_LENGTH(gk_id, list) <= most) {
        gk_id *room = (gk_id *)(void *)gk_buf_room(list, GK_CHUNK_EDGES * sizeof *room);
        size_t count = 0;
        status = room ? gk_edges_read(worker, cursor, GK_CHUNK_EDGES, room, &count)
                      : gk_executor_fail_memory(worker);
        if (!status) list->size += count * sizeof *room;
    }
    return status == GK_DONE ? GK_OK : status;
}

static size_t count_loops(const gk_edge_cursor *cursor) {
    if (!cursor->is_tiled) return gk_runs_count_to(&cursor->runs, cursor->vertex);
    size_t first = cursor->at;
    size_t end = cursor->end;
    narrow(cursor->tile->neighbours, cursor->vertex, &first, &end);
    return end - first;
}

gk_status gk_edges_count(gk_executor *worker, gk_edge_cursor *cursor, uint64_t enough,
                         uint64_t *count) {
    gk_status status = GK_OK;
    for (*count = 0; *count < enough && !(status = next_run(worker, cursor));)
        *count += left_in_run(cursor) - (cursor->skips_loops ? count_loops(cursor) : 0);
    *count = gk_min(*count, enough);
    return status == GK_DONE ? GK_OK : status;
}

gk_status gk_edges_start_guided(gk_executor *worker, gk_edge_cursor *cursor,
                                const gk_edge_filter *filter, gk_id vertex, gk_vertex_list among) {
    uint64_t enough = GK_HUB_DEGREE + GK_EDGES_FOR_SEARCH * among.count;
    uint64_t degree;
    gk_edges_start(worker, cursor, filter, vertex, GK_ANY_VERTEX);
    gk_status status = gk_edges_count(worker, cursor, enough, &degree);
    gk_edges_start(worker, cursor, filter, vertex, GK_ANY_VERTEX);
    if (degree == enough) {
        cursor->turns = cursor->is_tiled ? (unsigned)filter->lane_count : 2;
        cursor->among = among;
    }
    return status;
}

gk_status gk_edge_identify(gk_executor *worker, gk_edge *edge) {
    if (!(edge->id & GK_RANKED)) return GK_OK;
    return gk_edge_find_id(worker->graph.reader->store, edge, edge->id - GK_RANKED,
                           &worker->failure);
}

gk_status gk_edges_differ_by_id(gk_executor *worker, gk_edge a, gk_edge b) {
    gk_status status = gk_edge_identify(worker, a.id & GK_RANKED ? &a : &b);
    return status || a.id != b.id ? status : GK_DONE;
}
