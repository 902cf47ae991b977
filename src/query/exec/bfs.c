#include "query/exec/bfs.h"

void gk_ball_init(gk_ball *ball, const gk_route *route, gk_budget *budget) {
    *ball = (gk_ball){route, .entries.budget = budget, .places.budget = budget};
}

void gk_ball_release(gk_ball *ball) {
    gk_buf_release(&ball->entries);
    gk_tally_release(&ball->places);
}

static gk_status add(gk_query *query, gk_ball *ball, gk_ball_entry entry) {
    gk_buf_add(&ball->entries, &entry, sizeof entry);
    gk_tally_add(&ball->places, entry.vertex, gk_ball_size(ball));
    return ball->entries.failed || ball->places.failed ? gk_query_fail_memory(query) : GK_OK;
}

gk_status gk_ball_start(gk_query *query, gk_ball *ball, gk_id origin) {
    gk_tally_release(&ball->places);
    ball->entries.size = ball->done = 0;
    ball->open = false;
    ball->cycle = GK_FAR;
    ball->towards = NULL;
    return add(query, ball, (gk_ball_entry){origin, 0, GK_FAR});
}

uint64_t gk_ball_distance(const gk_ball *ball, gk_id vertex) {
    size_t place = gk_tally_of(&ball->places, vertex);
    return place ? gk_ball_at(ball, place - 1)->distance : GK_FAR;
}

static bool is_on_the_way(const gk_ball *ball, gk_id vertex, uint64_t distance) {
    return !ball->towards || gk_ball_distance(ball->towards, vertex) == ball->span - distance;
}

/* Where edges go either way, two branches that meet make a cycle too, and an edge that is only
 * walked back makes none. */
static void note_cycle(gk_ball *ball, const gk_ball_entry *from, const gk_edge *edge,
                       const gk_ball_entry *to) {
    bool either_way = ball->route->directions[GK_OUT] && ball->route->directions[GK_IN];
    if (to->distance == 0 ? !either_way || edge->id != from->branch
                          : either_way && from->branch != to->branch)
        ball->cycle = gk_min(ball->cycle, from->distance + to->distance + 1);
}

gk_status gk_ball_grow(gk_query *query, gk_ball *ball, uint64_t radius) {
    for (; ball->done < gk_ball_size(ball); ball->done++, ball->open = false) {
        gk_ball_entry from = *gk_ball_at(ball, ball->done);
        gk_edge edge;
        gk_status status;
        if (from.distance >= radius) break;
        if (!ball->open && !is_on_the_way(ball, from.vertex, from.distance)) continue;
        if (!ball->open) gk_edges_start(&ball->cursor, ball->route, from.vertex, GK_ANY_VERTEX);
        ball->open = true;
        while (!(status = gk_edges_next(query, &ball->cursor, &edge))) {
            gk_id vertex = gk_edge_other(&edge, from.vertex);
            size_t place = gk_tally_of(&ball->places, vertex);
            if (place)
                note_cycle(ball, &from, &edge, gk_ball_at(ball, place - 1));
            else if (is_on_the_way(ball, vertex, from.distance + 1))
                return add(query, ball,
                           (gk_ball_entry){vertex, from.distance + 1,
                                           from.distance ? from.branch : edge.id});
        }
        if (status != GK_DONE) return status;
    }
    return GK_DONE;
}

gk_status gk_ball_fill(gk_query *query, gk_ball *ball, uint64_t radius) {
    gk_status status;
    while (!(status = gk_ball_grow(query, ball, radius)))
        continue;
    return status == GK_DONE ? GK_OK : status;
}
