#include "store/scan/walk.h"

#include <inttypes.h>

#include "base/string_set.h"

gk_status gk_walk_open(gk_store *store, gk_walk **opened, gk_error *error) {
    gk_walk *walk = *opened = gk_alloc(NULL, 1, sizeof *walk);
    if (!walk) return gk_fail_memory(error, NULL);
    walk->store = store;
    return GK_OK;
}

void gk_walk_close(gk_walk *walk) {
    gk_free(walk);
}

static gk_status start_slots(gk_walk *walk, gk_direction direction, uint64_t first, uint64_t count,
                             gk_error *error) {
    walk->direction = direction;
    return gk_runs_seek(&walk->runs, walk->store, direction, first, first + count, error);
}

gk_status gk_walk_start(gk_walk *walk, gk_id vertex, gk_direction direction, const char *type,
                        gk_error *error) {
    const gk_catalog *catalog = &walk->store->catalog;
    size_t types = catalog->schema.edge_type_count;
    if (vertex >= catalog->schema.vertices) {
        start_slots(walk, direction, 0, 0, error);
        return gk_fail(error, GK_NOT_FOUND, "%s has no vertex %" PRIu64, walk->store->path, vertex);
    }
    if (!type) return start_slots(walk, direction, vertex * types, types, error);
    uint32_t number = gk_catalog_find(catalog, GK_EDGE_TYPES, type);
    return start_slots(walk, direction, vertex * types + number, number != GK_NO_NAME, error);
}

gk_status gk_walk_start_all(gk_walk *walk, gk_error *error) {
    return start_slots(walk, GK_OUT, 0, gk_adjacency_slot_count(&walk->store->catalog.schema),
                       error);
}

/* Moves to the next run, if this one has no edges left. */
static gk_status refill(gk_walk *walk, gk_error *error) {
    const gk_schema *schema = &walk->store->catalog.schema;
    gk_run_cursor *runs = &walk->runs;
    if (gk_runs_left(runs)) return GK_OK;
    gk_status status = gk_runs_next(runs, error);
    if (status) return status;
    walk->vertex = runs->run.slot / schema->edge_type_count;
    walk->type = &schema->edge_types[runs->run.slot % schema->edge_type_count];
    return GK_OK;
}

gk_status gk_walk_next(gk_walk *walk, gk_edge *edge, gk_error *error) {
    gk_id other;
    gk_status status = refill(walk, error);
    if (!status) status = gk_runs_take(&walk->runs, &other, error);
    if (status) return status;
    bool out = walk->direction == GK_OUT;
    edge->from = out ? walk->vertex : other;
    edge->to = out ? other : walk->vertex;
    edge->type = walk->type;
    return gk_runs_id(&walk->runs, &edge->id, error);
}

gk_status gk_walk_neighbours(gk_walk *walk, gk_neighbours *neighbours, gk_error *error) {
    gk_status status = refill(walk, error);
    if (status) return status;
    *neighbours =
        (gk_neighbours){walk->vertex, walk->type, walk->neighbours, gk_runs_left(&walk->runs)};
    return gk_runs_read(&walk->runs, neighbours->count, walk->neighbours, error);
}

gk_status gk_walk_skip(gk_walk *walk, uint64_t *count, gk_error *error) {
    gk_status status = GK_OK;
    while (*count && !(status = refill(walk, error))) {
        size_t skipped = gk_min(*count, gk_runs_left(&walk->runs));
        gk_runs_skip(&walk->runs, skipped);
        *count -= skipped;
    }
    return status == GK_DONE ? GK_OK : status;
}

gk_status gk_walk_count(gk_walk *walk, uint64_t *count, gk_error *error) {
    gk_status status = GK_OK;
    for (*count = 0; !status; status = gk_runs_next(&walk->runs, error))
        *count += gk_runs_left(&walk->runs);
    return status == GK_DONE ? GK_OK : status;
}
