#include "query/exec/pattern_bfs.h"

static uint64_t key_of(const gk_automaton *automaton, const gk_path_place *place) {
    const gk_path_part *part = &automaton->parts[place->part];
    uint64_t state =
        place->part == automaton->count
            ? automaton->states - 1
            : part->first_state + gk_min(place->count, part->counted) * part->length + place->step;
    return place->vertex * (automaton->states + 1) + state;
}

/* Returns whether no place has been at this vertex so far. The key behind its states marks it. */
static bool is_first_at(gk_pattern_bfs *bfs, gk_id vertex) {
    uint64_t key = (vertex + 1) * (bfs->automaton->states + 1) - 1;
    if (gk_u64_map_get(&bfs->positions, key)) return false;
    gk_u64_map_add(&bfs->positions, key, 1);
    return true;
}

/* Adds a place unless it is known, and those that it leads to without an edge. */
static gk_status add(gk_executor *worker, gk_pattern_bfs *bfs, gk_reached_place entry) {
    const gk_automaton *automaton = bfs->automaton;
    const gk_path_part *part = &automaton->parts[entry.place.part];
    if (automaton->count == 1 || part->most == UINT64_MAX)
        entry.place.count = gk_min(entry.place.count, part->counted);
    for (bool has_moved = true;; has_moved = false) {
        gk_path_place place = entry.place;
        uint64_t key = key_of(automaton, &place);
        entry.earlier = gk_u64_map_get(&bfs->positions, key);
        if (entry.earlier &&
            GK_ITEMS(gk_reached_place, &bfs->entries)[entry.earlier - 1].place.count <= place.count)
            return GK_OK;
        if (has_moved && bfs->finds_simple) entry.is_simple &= is_first_at(bfs, place.vertex);
        gk_buf_add(&bfs->entries, &entry, sizeof entry);
        gk_u64_map_add(&bfs->positions, key,
                       GK_LENGTH(gk_reached_place, &bfs->entries) - entry.earlier);
        if (bfs->entries.failed || bfs->positions.failed) return gk_executor_fail_memory(worker);
        bfs->has_match |= place.part == automaton->count;
        gk_status status = gk_place_leave(worker, automaton, &place, true, &entry.place);
        if (status) return status == GK_DONE ? GK_OK : status;
    }
}

gk_status gk_pattern_bfs_start(gk_executor *worker, gk_pattern_bfs *bfs,
                               const gk_automaton *automaton, gk_path_place place,
                               const gk_trail *avoided) {
    bfs->automaton = automaton;
    bfs->avoided = avoided;
    bfs->entries.budget = bfs->positions.budget = worker->budget;
    bfs->entries.size = bfs->done = 0;
    bfs->has_match = bfs->has_skipped = false;
    bfs->radius = 0;
    bfs->towards = NULL;
    gk_u64_map_release(&bfs->positions);
    return add(worker, bfs,
               (gk_reached_place){place, 0, GK_ANY_VERTEX, .is_simple = bfs->finds_simple});
}

/* A place that the other search has ended without is of no use at any length. */
static bool skips(gk_pattern_bfs *bfs, const gk_reached_place *entry) {
    const gk_reached_place *rest = gk_pattern_bfs_meet(bfs->towards, &entry->place);
    if (!rest && !gk_pattern_bfs_frontier(bfs->towards)) return true;
    bool is_too_far =
        entry->distance + (rest ? rest->distance : bfs->towards->radius + 1) > bfs->span;
    bfs->has_skipped |= is_too_far;
    return is_too_far;
}

gk_status gk_pattern_bfs_grow(gk_executor *worker, gk_pattern_bfs *bfs, uint64_t radius) {
    if (bfs->done == GK_LENGTH(gk_reached_place, &bfs->entries)) return GK_DONE;
    gk_reached_place from = GK_ITEMS(gk_reached_place, &bfs->entries)[bfs->done];
    gk_reached_place to = {
        .distance = from.distance + 1, .previous = from.place.vertex, .is_simple = from.is_simple};
    gk_edge edge;
    if (from.distance >= radius) return GK_DONE;
    bfs->done++;
    if (bfs->towards && skips(bfs, &from)) return GK_OK;
    gk_status status =
        gk_place_open(worker, bfs->automaton, &from.place, GK_ANY_VERTEX, &bfs->cursor);
    if (!status && bfs->avoided) bfs->cursor.with_ids |= gk_trail_needs_ids(bfs->avoided);
    while (!status && !(status = gk_place_follow(worker, bfs->automaton, &from.place, &bfs->cursor,
                                                 &edge, &to.place))) {
        status = bfs->avoided ? gk_trail_may_take(worker, bfs->avoided, &edge) : GK_OK;
        status = status == GK_DONE ? GK_OK : status ? status : add(worker, bfs, to);
    }
    return status == GK_DONE ? GK_OK : status;
}

gk_status gk_pattern_bfs_fill(gk_executor *worker, gk_pattern_bfs *bfs, uint64_t radius) {
    gk_status status;
    while (!(status = gk_pattern_bfs_grow(worker, bfs, radius)))
        continue;
    bfs->radius = gk_max(bfs->radius, radius);
    return status == GK_DONE ? GK_OK : status;
}

gk_status gk_pattern_bfs_join(gk_executor *worker, gk_pattern_bfs *const sides[2], uint64_t most,
                              uint64_t *length) {
    *length = UINT64_MAX;
    for (size_t side = 0;;) {
        const gk_reached_place *entries =
            GK_ITEMS(gk_reached_place, &sides[side]->entries) + sides[side]->done;
        for (size_t i = 0; i < gk_pattern_bfs_frontier(sides[side]); i++) {
            const gk_reached_place *rest = gk_pattern_bfs_meet(sides[!side], &entries[i].place);
            if (rest) *length = gk_min(*length, entries[i].distance + rest->distance);
        }
        if (*length != UINT64_MAX) return GK_OK;
        side = gk_pattern_bfs_frontier(sides[1]) < gk_pattern_bfs_frontier(sides[0]);
        if (!gk_pattern_bfs_frontier(sides[side]) || sides[0]->radius + sides[1]->radius >= most)
            return GK_DONE;
        gk_status status = gk_pattern_bfs_fill(worker, sides[side], sides[side]->radius + 1);
        if (status) return status;
    }
}

/* In the middle of a repetition, both searches have counted that one. */
const gk_reached_place *gk_pattern_bfs_meet(const gk_pattern_bfs *bfs,
                                            const gk_path_place *reversed) {
    const gk_automaton *automaton = bfs->automaton;
    const gk_reached_place *entries = GK_ITEMS(gk_reached_place, &bfs->entries);
    if (reversed->part == automaton->count) return entries;
    uint32_t number = (uint32_t)automaton->count - 1 - reversed->part;
    const gk_path_part *part = &automaton->parts[number];
    gk_path_place place = {reversed->vertex, number,
                           reversed->step ? (uint32_t)part->length - reversed->step : 0, 0};
    size_t nearest = SIZE_MAX;
    uint64_t behind = reversed->count - (place.step > 0);
    uint64_t needed =
        reversed->count >= GK_MOST_COUNTED ? 0 : part->least - gk_min(behind, part->least);
    if (behind > part->most) return NULL;
    for (place.count = gk_clamp(needed, place.step > 0, part->counted);
         place.count <= gk_min(part->counted, part->most - behind); place.count++)
        for (size_t at = gk_u64_map_get(&bfs->positions, key_of(automaton, &place));
             at && entries[at - 1].place.count <= part->most - behind; at = entries[at - 1].earlier)
            nearest = gk_min(nearest, at - 1);
    return nearest == SIZE_MAX ? NULL : entries + nearest;
}

void gk_pattern_bfs_release(gk_pattern_bfs *bfs) {
    gk_buf_release(&bfs->entries);
    gk_u64_map_release(&bfs->positions);
}
