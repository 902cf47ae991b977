#include "query/exec/pattern_bfs.h"

static uint64_t key_of(const gk_automaton *automaton, const gk_path_place *place) {
    const gk_path_part *part = &automaton->parts[place->part];
    uint64_t state = place->part == automaton->count
                         ? automaton->states - 1
                         : part->first_state + place->count * part->length + place->step;
    return place->vertex * automaton->states + state;
}

/* Adds a place unless it is known, and those that it leads to without an edge. */
static gk_status add(gk_executor *worker, gk_pattern_bfs *bfs, gk_reached_place entry) {
    const gk_automaton *automaton = bfs->automaton;
    gk_status status = GK_OK;
    if (entry.place.part < automaton->count)
        entry.place.count = gk_min(entry.place.count, automaton->parts[entry.place.part].counted);
    while (!status && !gk_u64_map_get(&bfs->positions, key_of(automaton, &entry.place))) {
        gk_path_place place = entry.place;
        gk_buf_add(&bfs->entries, &entry, sizeof entry);
        gk_u64_map_add(&bfs->positions, key_of(automaton, &place),
                       GK_LENGTH(gk_reached_place, &bfs->entries));
        if (bfs->entries.failed || bfs->positions.failed) return gk_executor_fail_memory(worker);
        bfs->has_match |= place.part == automaton->count;
        status = gk_place_leave(worker, automaton, &place, true, &entry.place);
    }
    return status == GK_DONE ? GK_OK : status;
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
    return add(worker, bfs, (gk_reached_place){place, 0, GK_ANY_VERTEX});
}

static bool is_too_far(const gk_pattern_bfs *bfs, const gk_reached_place *entry) {
    const gk_reached_place *rest = gk_pattern_bfs_meet(bfs->towards, &entry->place);
    return entry->distance + (rest ? rest->distance : bfs->towards->radius + 1) > bfs->span;
}

gk_status gk_pattern_bfs_grow(gk_executor *worker, gk_pattern_bfs *bfs, uint64_t radius) {
    if (bfs->done == GK_LENGTH(gk_reached_place, &bfs->entries)) return GK_DONE;
    gk_reached_place from = GK_ITEMS(gk_reached_place, &bfs->entries)[bfs->done];
    gk_reached_place to = {.distance = from.distance + 1, .previous = from.place.vertex};
    gk_edge edge;
    if (from.distance >= radius) return GK_DONE;
    bfs->done++;
    if (bfs->towards && is_too_far(bfs, &from)) return bfs->has_skipped = true, GK_OK;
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
    for (place.count = place.step > 0; place.count <= part->counted; place.count++) {
        uint64_t total = place.count + reversed->count - (place.step > 0);
        if (total > part->most) break;
        if (total >= part->least || place.count == part->counted ||
            reversed->count == GK_MOST_COUNTED)
            nearest =
                gk_min(nearest, gk_u64_map_get(&bfs->positions, key_of(automaton, &place)) - 1);
    }
    return nearest == SIZE_MAX ? NULL : entries + nearest;
}

void gk_pattern_bfs_release(gk_pattern_bfs *bfs) {
    gk_buf_release(&bfs->entries);
    gk_u64_map_release(&bfs->positions);
}
