#include "query/exec/pattern_walk.h"

#include "query/exec/path_search.h"

/* `edge` is NULL where a part ends. */
static gk_status push(gk_executor *worker, gk_pattern_walk *walk, gk_path_place place,
                      const gk_edge *edge) {
    gk_walk_frame *frame = gk_buf_extend(&walk->frames, sizeof *frame);
    if (!frame) return gk_executor_fail_memory(worker);
    frame->place = place;
    frame->next = GK_TO_LEAVE;
    frame->has_edge = edge != NULL;
    frame->is_checked = false;
    frame->wanted = GK_ANY_VERTEX;
    return edge ? gk_trail_push(worker, &walk->trail, edge) : GK_OK;
}

void gk_pattern_walk_pop(gk_pattern_walk *walk) {
    if (gk_pattern_walk_top(walk)->has_edge) gk_trail_pop(&walk->trail);
    walk->frames.size -= sizeof(gk_walk_frame);
}

gk_status gk_pattern_walk_start(gk_executor *worker, gk_pattern_walk *walk,
                                const gk_automaton *automaton, const gk_hop *hop, gk_id vertex,
                                uint64_t most_edges) {
    walk->automaton = automaton;
    walk->hop = hop;
    walk->most_edges = most_edges;
    walk->frames.budget = walk->reversed.budget = worker->budget;
    walk->frames.size = 0;
    gk_trail_start(worker, &walk->trail, NULL, vertex);
    return push(worker, walk, (gk_path_place){.vertex = vertex}, NULL);
}

/* Makes the tests of a whole repetition, if the top frame has just ended one. */
static gk_status test_repetition(gk_executor *worker, const gk_pattern_walk *walk) {
    const gk_walk_frame *top = gk_pattern_walk_top(walk);
    const gk_path_part *part = &walk->automaton->parts[top->place.part];
    if (top->place.step || !part->tests) return GK_OK;
    const gk_value *edges =
        gk_trail_edges(&walk->trail) + gk_trail_length(&walk->trail) - part->length;
    for (size_t i = 0; i < part->length; i++)
        gk_path_step_load(worker, &part->steps[i], (top - part->length)[i].place.vertex,
                          &edges[i].as.edge);
    return gk_path_tests_hold(worker, part->tests);
}

static gk_status follow(gk_executor *worker, gk_pattern_walk *walk) {
    for (;;) {
        gk_walk_frame *top = gk_pattern_walk_top(walk);
        gk_edge edge;
        gk_path_place next;
        gk_status status =
            gk_place_follow(worker, walk->automaton, &top->place, &top->cursor, &edge, &next);
        if (status) return status;
        status = gk_trail_may_take(worker, &walk->trail, &edge);
        if (!status) status = gk_hop_may_take(worker, walk->hop, &edge);
        if (!status && !(status = push(worker, walk, next, &edge)) &&
            (status = test_repetition(worker, walk)))
            gk_pattern_walk_pop(walk);
        if (status != GK_DONE) return status;
    }
}

static gk_status open_top(gk_executor *worker, gk_pattern_walk *walk) {
    gk_walk_frame *top = gk_pattern_walk_top(walk);
    if (gk_trail_length(&walk->trail) >= walk->most_edges) return GK_DONE;
    top->next = GK_TO_FOLLOW;
    top->cursor.runs.chunk.table = NULL;
    gk_status status =
        gk_place_open(worker, walk->automaton, &top->place, top->wanted, &top->cursor);
    if (!status) top->cursor.with_ids |= gk_trail_needs_ids(&walk->trail);
    return status;
}

gk_status gk_pattern_walk_next(gk_executor *worker, gk_pattern_walk *walk) {
    for (; walk->frames.size; gk_pattern_walk_pop(walk)) {
        gk_walk_frame *top = gk_pattern_walk_top(walk);
        gk_status status = GK_OK;
        if (top->next == GK_TO_LEAVE) {
            gk_path_place next;
            top->next = GK_TO_OPEN;
            status = gk_place_leave(worker, walk->automaton, &top->place, false, &next);
            if (status != GK_DONE) return status ? status : push(worker, walk, next, NULL);
        }
        status = top->next == GK_TO_OPEN ? open_top(worker, walk) : GK_OK;
        if (!status) status = follow(worker, walk);
        if (status != GK_DONE) return status;
    }
    return GK_DONE;
}

gk_status gk_pattern_walk_load(gk_executor *worker, gk_pattern_walk *walk) {
    const gk_automaton *automaton = walk->automaton;
    size_t length = gk_trail_length(&walk->trail);
    const gk_value *edges = gk_trail_edges(&walk->trail);
    gk_value *slots = worker->eval.slots;
    if (automaton->reversed) edges = gk_trail_reverse(&walk->trail, &walk->reversed);
    if (!edges) return gk_executor_fail_memory(worker);
    size_t first = 0;
    size_t end = 0;
    for (const gk_walk_frame *at = GK_ITEMS(gk_walk_frame, &walk->frames) + 1;
         at <= gk_pattern_walk_top(walk); at++) {
        end += at->has_edge;
        if (at->has_edge) continue;
        const gk_path_part *part = &automaton->parts[at->place.part - 1];
        const gk_value *own = edges + (automaton->reversed ? length - end : first);
        if (part->vertex_is_repeat && slots[part->vertex].as.vertex != at->place.vertex)
            return GK_DONE;
        slots[part->slot] = part->is_list ? gk_list_of(own, end - first) : *own;
        slots[part->vertex] = (gk_value){GK_VERTEX, .as.vertex = at->place.vertex};
        first = end;
    }
    return GK_OK;
}

void gk_pattern_walk_release(gk_pattern_walk *walk) {
    gk_trail_release(&walk->trail);
    gk_buf_release(&walk->frames);
    gk_buf_release(&walk->reversed);
}
