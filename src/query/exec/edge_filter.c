#include "query/exec/edge_filter.h"

#include "store/scan/neighbours.h"
#include "store/scan/reader.h"

/* A search of the store costs as much as decoding EDGES_FOR_MISS edges. */
enum { MOST_LANES = 8, EDGES_FOR_MISS = 80, LEAST_PRICE = 48, MOST_TILE_EDGES = 1 << 22 };

gk_edge_filter gk_edge_filter_of_types(const gk_schema *schema, const bool *types) {
    gk_edge_filter filter = {.types = types};
    for (uint32_t type = 0; type < schema->edge_type_count; type++) {
        if (!types[type]) continue;
        if (!filter.end_type) filter.first_type = type;
        filter.end_type = type + 1;
    }
    return filter;
}

/* Fills in a lane, and returns whether it has any edges. */
static bool fill_lane(const gk_schema *schema, const bool *spaces, bool has_outgoing,
                      gk_lane *lane) {
    const gk_edge_type *type = &schema->edge_types[lane->type];
    uint64_t degree = 0;
    bool has_edges = false;
    for (const gk_connection *at = type->connections;
         at < type->connections + type->connection_count; at++) {
        const gk_key_space *near = lane->direction == GK_OUT ? at->from : at->to;
        if (spaces && !spaces[near - schema->key_spaces]) continue;
        has_edges = true;
        degree += at->count / gk_max(near->count, 1);
        lane->skips_loops |= lane->direction == GK_IN && has_outgoing && at->from == at->to;
    }
    if (lane->skips_loops && lane->detail == GK_DEGREES) lane->detail = GK_NEIGHBOURS;
    /* Listing long runs takes about as long from the store as making a tile of them does. */
    lane->price = LEAST_PRICE;
    if (lane->detail != GK_DEGREES)
        lane->price += (unsigned)(GK_TILE * degree / (EDGES_FOR_MISS + degree));
    return has_edges;
}

void gk_edge_filter_add_lanes(gk_prepared *query, gk_edge_filter *filter, const bool *spaces,
                              bool only_counts) {
    gk_lane lanes[MOST_LANES];
    size_t count = 0;
    filter->lane_count = 0;
    for (gk_direction direction = GK_OUT; direction <= GK_IN; direction++) {
        for (uint32_t type = filter->first_type;
             filter->directions[direction] && type < filter->end_type; type++) {
            gk_lane lane = {direction, type,
                            .detail = filter->with_ids ? GK_EDGE_IDS
                                      : only_counts    ? GK_DEGREES
                                                       : GK_NEIGHBOURS};
            if (!filter->types[type] ||
                !fill_lane(query->graph.schema, spaces, filter->directions[GK_OUT], &lane))
                continue;
            if (count == MOST_LANES || (direction == GK_IN && filter->with_ids)) return;
            uint32_t name[] = {direction, type, lane.detail};
            lane.cache =
                gk_prepared_cache(query, 'l', (gk_bytes){(const uint8_t *)name, sizeof name});
            lanes[count++] = lane;
        }
    }
    gk_lane *kept = gk_prepared_alloc(query, count, sizeof *kept);
    if (!kept) return;
    filter->lanes = memcpy(kept, lanes, count * sizeof *kept);
    filter->lane_count = count;
}

static void *make_tile(gk_executor *worker, const void *context, gk_id first, size_t count) {
    const gk_lane *lane = context;
    gk_arena *arena = &worker->eval.arena;
    gk_buf *neighbours = &worker->decoded;
    gk_edge_tile *tile = gk_arena_take(arena, 1, sizeof *tile);
    gk_id *first_ids =
        lane->detail == GK_EDGE_IDS ? gk_arena_take(arena, count, sizeof(gk_id)) : NULL;
    if (arena->failed) return NULL;
    gk_neighbour_lists lists = {lane->direction,
                                lane->type,
                                first,
                                count,
                                gk_min(arena->budget->limit / 8 / sizeof(gk_id), MOST_TILE_EDGES),
                                tile->starts,
                                lane->detail == GK_DEGREES ? NULL : neighbours,
                                first_ids};
    if (lane->detail == GK_DEGREES) lists.most = INT32_MAX;
    gk_id *kept = gk_read_neighbours(worker->graph.reader->store, &lists, &worker->failure)
                      ? NULL
                      : gk_arena_take(arena, neighbours->size, 1);
    if (kept && neighbours->size) memcpy(kept, neighbours->data, neighbours->size);
    if (neighbours->failed) gk_buf_release(neighbours);
    gk_buf_reset(neighbours, GK_MIB);
    tile->neighbours = kept;
    tile->first_ids = first_ids;
    return kept ? tile : NULL;
}

const gk_edge_tile *gk_lane_miss(gk_executor *worker, const gk_lane *lane, gk_id vertex) {
    gk_tiling tiling = {&worker->query->caches[lane->cache], worker->graph.schema->vertices,
                        lane->price, make_tile, lane};
    return gk_tile_miss(worker, &tiling, vertex, 1);
}

gk_status gk_edge_filter_test(gk_executor *worker, const gk_edge_filter *filter,
                              const gk_value *element) {
    for (const gk_path_predicate *predicate = filter->predicates; predicate;
         predicate = predicate->next) {
        gk_truth truth;
        if (predicate->of_vertices != (element->type == GK_VERTEX)) continue;
        worker->eval.slots[predicate->slot] = *element;
        if (!gk_evaluate_truth(&worker->eval, predicate->test, &truth))
            return worker->failure.status;
        if (truth != predicate->wanted) return GK_DONE;
    }
    return GK_OK;
}
