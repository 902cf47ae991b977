#include "query/exec/bfs.h"

void gk_bfs_init(gk_bfs *bfs, const gk_edge_filter *filter, gk_budget *budget) {
    *bfs = (gk_bfs){filter, .entries.budget = budget, .positions.budget = budget};
}

void gk_bfs_release(gk_bfs *bfs) {
    gk_buf_release(&bfs->entries);
    gk_u64_map_release(&bfs->positions);
}

static gk_status add(gk_query *query, gk_bfs *bfs, gk_bfs_entry entry) {
    gk_buf_add(&bfs->entries, &entry, sizeof entry);
    gk_u64_map_add(&bfs->positions, entry.vertex, gk_bfs_size(bfs));
    return bfs->entries.failed || bfs->positions.failed ? gk_query_fail_memory(query) : GK_OK;
}

gk_status gk_bfs_start(gk_query *query, gk_bfs *bfs, gk_id origin) {
    gk_u64_map_release(&bfs->positions);
    bfs->entries.size = bfs->done = 0;
    bfs->open = false;
    bfs->cycle = GK_UNREACHED;
    bfs->towards = NULL;
    return add(query, bfs, (gk_bfs_entry){origin, 0, GK_UNREACHED});
}

uint64_t gk_bfs_distance(const gk_bfs *bfs, gk_id vertex) {
    size_t position = gk_u64_map_get(&bfs->positions, vertex);
    return position ? gk_bfs_at(bfs, position - 1)->distance : GK_UNREACHED;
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

gk_status gk_bfs_grow(gk_query *query, gk_bfs *bfs, uint64_t radius) {
    for (; bfs->done < gk_bfs_size(bfs); bfs->done++, bfs->open = false) {
        gk_bfs_entry from = *gk_bfs_at(bfs, bfs->done);
        gk_edge edge;
        gk_status status;
        if (from.distance >= radius) break;
        if (!bfs->open && !is_on_the_way(bfs, from.vertex, from.distance)) continue;
        if (!bfs->open) gk_edges_start(&bfs->cursor, bfs->filter, from.vertex, GK_ANY_VERTEX);
        bfs->open = true;
        while (!(status = gk_edges_next(query, &bfs->cursor, &edge))) {
            gk_id vertex = gk_edge_other(&edge, from.vertex);
            size_t position = gk_u64_map_get(&bfs->positions, vertex);
            if (position)
                note_cycle(bfs, &from, gk_bfs_at(bfs, position - 1));
            else if (is_on_the_way(bfs, vertex, from.distance + 1))
                return add(query, bfs,
                           (gk_bfs_entry){vertex, from.distance + 1,
                                          from.distance ? from.branch : vertex});
        }
        if (status != GK_DONE) return status;
    }
    return GK_DONE;
}

gk_status gk_bfs_fill(gk_query *query, gk_bfs *bfs, uint64_t radius) {
    gk_status status;
    while (!(status = gk_bfs_grow(query, bfs, radius)))
        continue;
    return status == GK_DONE ? GK_OK : status;
}
