#include "query/exec/bfs.h"

void gk_bfs_init(gk_bfs *ball, const gk_route *route, gk_budget *budget) {
    *ball = (gk_bfs){route, .entries.budget = budget, .places.budget = budget};
}

void gk_bfs_release(gk_bfs *ball) {
    gk_buf_release(&ball->entries);
    gk_u64_map_release(&ball->places);
}

static gk_status add(gk_query *query, gk_bfs *ball, gk_bfs_entry entry) {
    gk_buf_add(&ball->entries, &entry, sizeof entry);
    gk_u64_map_add(&ball->places, entry.vertex, gk_bfs_size(ball));
    return ball->entries.failed || ball->places.failed ? gk_query_fail_memory(query) : GK_OK;
}

gk_status gk_bfs_start(gk_query *query, gk_bfs *ball, gk_id origin) {
    gk_u64_map_release(&ball->places);
    ball->entries.size = ball->done = 0;
    ball->open = false;
    ball->cycle = GK_FAR;
    ball->towards = NULL;
    return add(query, ball, (gk_bfs_entry){origin, 0, GK_FAR});
}

uint64_t gk_bfs_distance(const gk_bfs *ball, gk_id vertex) {
    size_t place = gk_u64_map_get(&ball->places, vertex);
    return place ? gk_bfs_at(ball, place - 1)->distance : GK_FAR;
}

static bool is_on_the_way(const gk_bfs *ball, gk_id vertex, uint64_t distance) {
    return !ball->towards || gk_bfs_distance(ball->towards, vertex) == ball->span - distance;
}

/* Where edges go either way, two branches that meet make a cycle too, and an edge that is only
 * walked back makes none. */
static void note_cycle(gk_bfs *ball, const gk_bfs_entry *from, const gk_edge *edge,
                       const gk_bfs_entry *to) {
    bool either_way = ball->route->directions[GK_OUT] && ball->route->directions[GK_IN];
    if (to->distance == 0 ? !either_way || edge->id != from->branch
                          : either_way && from->branch != to->branch)
        ball->cycle = gk_min(ball->cycle, from->distance + to->distance + 1);
}

gk_status gk_bfs_grow(gk_query *query, gk_bfs *ball, uint64_t radius) {
    for (; ball->done < gk_bfs_size(ball); ball->done++, ball->open = false) {
        gk_bfs_entry from = *gk_bfs_at(ball, ball->done);
        gk_edge edge;
        gk_status status;
        if (from.distance >= radius) break;
        if (!ball->open && !is_on_the_way(ball, from.vertex, from.distance)) continue;
        if (!ball->open) gk_edges_start(&ball->cursor, ball->route, from.vertex, GK_ANY_VERTEX);
        ball->open = true;
        while (!(status = gk_edges_next(query, &ball->cursor, &edge))) {
            gk_id vertex = gk_edge_other(&edge, from.vertex);
            size_t place = gk_u64_map_get(&ball->places, vertex);
            if (place)
                note_cycle(ball, &from, &edge, gk_bfs_at(ball, place - 1));
            else if (is_on_the_way(ball, vertex, from.distance + 1))
                return add(query, ball,
                           (gk_bfs_entry){vertex, from.distance + 1,
                                          from.distance ? from.branch : edge.id});
        }
        if (status != GK_DONE) return status;
    }
    return GK_DONE;
}

gk_status gk_bfs_fill(gk_query *query, gk_bfs *ball, uint64_t radius) {
    gk_status status;
    while (!(status = gk_bfs_grow(query, ball, radius)))
        continue;
    return status == GK_DONE ? GK_OK : status;
}
