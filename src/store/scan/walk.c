#include "store/scan/walk.h"

#include <inttypes.h>

#include "base/string_set.h"
#include "store/store.h"

gk_status gk_walk_open(gk_store *store, gk_walk **opened, gk_error *error) {
    gk_walk *walk = *opened = gk_alloc(NULL, 1, sizeof *walk);
    if (!walk) return gk_fail_memory(error, NULL);
    walk->store = store;
    walk->runs.ended = true;
    return GK_OK;
}

void gk_walk_close(gk_walk *walk) {
    gk_free(walk);
}

static gk_status start_slots(gk_walk *walk, gk_direction direction, uint64_t first, uint64_t count,
                             gk_error *error) {
    const gk_table *table = &walk->store->tables[direction == GK_OUT ? GK_TABLE_OUT : GK_TABLE_IN];
    walk->direction = direction;
    return gk_runs_seek(&walk->runs, table, first, first + count, error);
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

gk_status gk_walk_start_table(gk_walk *walk, gk_direction direction, gk_error *error) {
    return start_slots(walk, direction, 0, gk_adjacency_slot_count(&walk->store->catalog.schema),
                       error);
}

gk_status gk_walk_start_all(gk_walk *walk, gk_error *error) {
    return gk_walk_start_table(walk, GK_OUT, error);
}

/* Moves to the next run, if this one has no edges left. */
static gk_status refill(gk_walk *walk, gk_error *error) {
    const gk_schema *schema = &walk->store->catalog.schema;
    gk_run_cursor *runs = &walk->runs;
    if (runs->at < runs->end) return GK_OK;
    gk_status status = gk_runs_next(runs, error);
    if (status) return status;
    walk->vertex = runs->slot / schema->edge_type_count;
    walk->type = &schema->edge_types[runs->slot % schema->edge_type_count];
    return GK_OK;
}

gk_status gk_walk_next(gk_walk *walk, gk_edge *edge, gk_error *error) {
    const gk_schema *schema = &walk->store->catalog.schema;
    gk_run_cursor *runs = &walk->runs;
    gk_status status = refill(walk, error);
    if (status) return status;
    gk_id other = gk_runs_neighbour(runs, runs->at);
    bool out = walk->direction == GK_OUT;
    *edge = (gk_edge){.id = gk_runs_id(runs, runs->at++),
                      .from = out ? walk->vertex : other,
                      .to = out ? other : walk->vertex,
                      .type = walk->type};
    if (other < schema->vertices && edge->id < schema->edges) return GK_OK;
    return gk_fail_malformed(error, runs->chunk.table);
}

gk_status gk_walk_skip(gk_walk *walk, uint64_t *count, gk_error *error) {
    gk_status status = GK_OK;
    while (*count && !(status = refill(walk, error))) {
        size_t skipped = gk_min(*count, walk->runs.end - walk->runs.at);
        walk->runs.at += skipped;
        *count -= skipped;
    }
    return status == GK_DONE ? GK_OK : status;
}

gk_status gk_walk_count(gk_walk *walk, uint64_t *count, gk_error *error) {
    uint64_t left = UINT64_MAX;
    gk_status status = gk_walk_skip(walk, &left, error);
    *count = UINT64_MAX - left;
    return status;
}
