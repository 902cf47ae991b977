#include "query/exec/automaton.h"

/* What the tests allocate is freed at once, since a search may make any number of them. */
gk_status gk_path_tests_hold(gk_executor *worker, const gk_item *tests) {
    gk_truth truth = GK_TRUE;
    if (!tests) return GK_OK;
    gk_arena mark = worker->eval.arena;
    for (; tests && truth == GK_TRUE; tests = tests->next)
        if (!gk_evaluate_truth(&worker->eval, tests->expr, &truth)) return worker->failure.status;
    gk_arena_rewind(&worker->eval.arena, &mark);
    return truth == GK_TRUE ? GK_OK : GK_DONE;
}

static void load_vertex(gk_executor *worker, size_t slot, gk_id vertex) {
    if (slot == GK_NO_SLOT) return;
    worker->eval.slots[slot].type = GK_VERTEX;
    worker->eval.slots[slot].as.vertex = vertex;
}

void gk_path_step_load(gk_executor *worker, const gk_path_step *step, gk_id from,
                       const gk_edge *edge) {
    load_vertex(worker, step->slots[GK_NEAR_VERTEX], from);
    load_vertex(worker, step->slots[GK_FAR_VERTEX], gk_edge_other(edge, from));
    if (step->slots[GK_STEP_EDGE] != GK_NO_SLOT)
        worker->eval.slots[step->slots[GK_STEP_EDGE]] = (gk_value){GK_EDGE, .as.edge = *edge};
}

gk_status gk_place_open(gk_executor *worker, const gk_automaton *automaton,
                        const gk_path_place *place, gk_id wanted, gk_edge_cursor *cursor) {
    const gk_path_part *part = &automaton->parts[place->part];
    if (place->part == automaton->count || (place->step == 0 && place->count >= part->most))
        return GK_DONE;
    const gk_path_step *step = &part->steps[place->step];
    load_vertex(worker, step->slots[GK_NEAR_VERTEX], place->vertex);
    gk_status status = gk_path_tests_hold(worker, step->near_tests);
    if (!status) gk_edges_start(worker, cursor, &step->filter, place->vertex, wanted);
    return status;
}

gk_status gk_place_follow(gk_executor *worker, const gk_automaton *automaton,
                          const gk_path_place *place, gk_edge_cursor *cursor, gk_edge *edge,
                          gk_path_place *next) {
    const gk_path_part *part = &automaton->parts[place->part];
    const gk_path_step *step = &part->steps[place->step];
    gk_status status;
    while (!(status = gk_edges_next(worker, cursor, edge)) && step->tests) {
        gk_path_step_load(worker, step, place->vertex, edge);
        if ((status = gk_path_tests_hold(worker, step->tests)) != GK_DONE) break;
    }
    if (!status)
        *next = (gk_path_place){gk_edge_other(edge, place->vertex), place->part,
                                place->step + 1 == part->length ? 0 : place->step + 1,
                                place->count + (place->step == 0)};
    return status;
}

gk_status gk_place_leave(gk_executor *worker, const gk_automaton *automaton,
                         const gk_path_place *place, bool roughly, gk_path_place *next) {
    const gk_path_part *part = &automaton->parts[place->part];
    if (place->part == automaton->count || place->step ||
        place->count < (roughly ? gk_min(part->least, part->counted) : part->least))
        return GK_DONE;
    const gk_value *known = &worker->eval.slots[part->vertex];
    if (part->vertex_is_known && (known->type != GK_VERTEX || known->as.vertex != place->vertex))
        return GK_DONE;
    if (part->vertex_tests) load_vertex(worker, part->vertex, place->vertex);
    *next = (gk_path_place){place->vertex, place->part + 1, 0, 0};
    return gk_path_tests_hold(worker, part->vertex_tests);
}
