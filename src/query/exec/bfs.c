#include "query/exec/bfs.h"

void gk_bfs_release(gk_bfs *bfs) {
    gk_buf_release(&bfs->entries);
    gk_u64_map_release(&bfs->positions);
    gk_free(bfs->reached);
}

static void set_reached(gk_bfs *bfs, size_t first) {
    for (size_t i = first; bfs->reached && i < gk_bfs_size(bfs); i++)
        bfs->reached[gk_bfs_at(bfs, i)->vertex / 64] |= (uint64_t)1
                                                        << gk_bfs_at(bfs, i)->vertex % 64;
}

static gk_status add(gk_executor *worker, gk_bfs *bfs, gk_bfs_entry entry) {
    size_t words = worker->graph.schema->vertices / 64 + 1;
    size_t known = gk_bfs_size(bfs);
    gk_buf_add(&bfs->entries, &entry, sizeof entry);
    if (!bfs->reached && known == 64 + words / 32 && words < worker->budget->limit / 256)
        bfs->reached = gk_alloc(worker->budget, words, sizeof(uint64_t)), known = 0;
    set_reached(bfs, known);
    gk_u64_map_add(&bfs->positions, entry.vertex, gk_bfs_size(bfs));
    return bfs->entries.failed || bfs->positions.failed ? gk_executor_fail_memory(worker) : GK_OK;
}

gk_status gk_bfs_start(gk_executor *worker, gk_bfs *bfs, const gk_edge_filter *filter,
                       gk_id origin) {
    bfs->entries.budget = bfs->positions.budget = worker->budget;
    bfs->filter = filter;
    for (size_t i = 0; bfs->reached && i < gk_bfs_size(bfs); i++)
        bfs->reached[gk_bfs_at(bfs, i)->vertex / 64] = 0;
    gk_u64_map_release(&bfs->positions);
    bfs->entries.size = bfs->done = bfs->enough = 0;
    bfs->open = false;
    bfs->cycle = GK_UNREACHED;
    bfs->towards = NULL;
    return add(worker, bfs, (gk_bfs_entry){origin, 0, GK_UNREACHED});
}

uint64_t gk_bfs_distance(const gk_bfs *bfs, gk_id vertex) {
    size_t position = gk_u64_map_get(&bfs->positions, vertex);
    return position ? gk_bfs_at(bfs, position - 1)->distance : GK_UNREACHED;
}

static size_t count_nearer(const gk_bfs *bfs, uint64_t distance) {
    size_t count = 0;
    for (size_t size = gk_bfs_size(bfs); size > 0; size /= 2)
        count += (gk_bfs_at(bfs, count + size / 2)->distance < distance) * (size - size / 2);
    return count;
}

gk_vertex_list gk_bfs_level(const gk_bfs *bfs, uint64_t distance) {
    size_t first = count_nearer(bfs, distance);
    return (gk_vertex_list){&gk_bfs_at(bfs, first)->vertex, sizeof(gk_bfs_entry) / sizeof(gk_id),
                            count_nearer(bfs, distance + 1) - first};
}

gk_status gk_bfs_count_edges(gk_executor *worker, gk_bfs *bfs, uint64_t enough, uint64_t *count) {
    gk_status status = GK_OK;
    *count = 0;
    for (size_t i = bfs->done; !status && *count < enough && i < gk_bfs_size(bfs); i++) {
        uint64_t degree;
        gk_edges_start(worker, &bfs->cursor, bfs->filter, gk_bfs_at(bfs, i)->vertex, GK_ANY_VERTEX);
        status = gk_edges_count(worker, &bfs->cursor, enough - *count, &degree);
        *count += degree;
    }
    return status;
}

static gk_status open_vertex(gk_executor *worker, gk_bfs *bfs, const gk_bfs_entry *from) {
    bfs->open = true;
    if (bfs->towards)
        return gk_edges_start_guided(worker, &bfs->cursor, bfs->filter, from->vertex,
                                     gk_bfs_level(bfs->towards, bfs->span - from->distance - 1));
    gk_edges_start(worker, &bfs->cursor, bfs->filter, from->vertex, GK_ANY_VERTEX);
    /* Only a cycle could come of an edge to a vertex that has been reached. */
    if (bfs->cycle <= gk_max(bfs->enough, from->distance + 1))
        bfs->cursor.passed_over = bfs->reached;
    return GK_OK;
}

static bool is_on_the_way(const gk_bfs *bfs, gk_id vertex, uint64_t distance) {
    return !bfs->towards || gk_bfs_distance(bfs->towards, vertex) == bfs->span - distance;
}

/* Records any cycle through the origin that an edge to a vertex already reached closes. Where edges
 * go either way, two branches that meet make a cycle too, and an edge that is only walked back
 * makes none. An edge that is parallel to such a one was seen from the origin. */
static void note_cycle(gk_bfs *bfs, const gk_bfs_entry *from, const gk_bfs_entry *to) {
    bool either_way = bfs->filter->directions[GK_OUT] && bfs->filter->directions[GK_IN];
    if (to->distance == 0 ? !either_way || from->distance != 1
                          : either_way && from->branch != to->branch)
        bfs->cycle = gk_min(bfs->cycle, from->distance + to->distance + 1);
}

gk_status gk_bfs_grow(gk_executor *worker, gk_bfs *bfs, uint64_t radius) {
    for (; bfs->done < gk_bfs_size(bfs); bfs->done++, bfs->open = false) {
        gk_bfs_entry from = *gk_bfs_at(bfs, bfs->done);
        gk_edge edge;
        gk_status status;
        if (from.distance >= radius) break;
        if (!bfs->open && !is_on_the_way(bfs, from.vertex, from.distance)) continue;
        if (!bfs->open && (status = open_vertex(worker, bfs, &from))) return status;
        while (!(status = gk_edges_next(worker, &bfs->cursor, &edge))) {
            gk_id vertex = gk_edge_other(&edge, from.vertex);
            size_t position = gk_u64_map_get(&bfs->positions, vertex);
            if (position)
                note_cycle(bfs, &from, gk_bfs_at(bfs, position - 1));
            else if (is_on_the_way(bfs, vertex, from.distance + 1))
                return add(worker, bfs,
                           (gk_bfs_entry){vertex, from.distance + 1,
                                          from.distance ? from.branch : vertex});
        }
        if (status != GK_DONE) return status;
    }
    return GK_DONE;
}

gk_status gk_bfs_fill(gk_executor *worker, gk_bfs *bfs, uint64_t radius) {
    gk_status status;
    while (!(status = gk_bfs_grow(worker, bfs, radius)))
        continue;
    return status == GK_DONE ? GK_OK : status;
}
