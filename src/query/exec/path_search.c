#include "query/exec/path_search.h"

#include "value/copy.h"

static bool start(const gk_hop *hop, gk_path_search_state *state) {
    gk_rows *rows = &state->base.rows;
    gk_row_loader *loader = &state->loader;
    *loader = NULL;
    state->row = state->found = state->is_open = false;
    bool added = gk_loader_add_slot(loader, rows, hop->from) &&
                 (!hop->to_is_known || gk_loader_add_slot(loader, rows, hop->to)) &&
                 (hop->element->same_as == GK_NO_SLOT ||
                  gk_loader_add_slot(loader, rows, hop->element->same_as));
    for (size_t i = 0; added && i < hop->rival_count; i++)
        added = gk_loader_add_slot(loader, rows, hop->rivals[i].edge);
    for (const gk_path_predicate *at = hop->filter.predicates; added && at; at = at->next)
        added = gk_loader_add(loader, rows, at->loop->arguments[1]);
    return added;
}

/* A batch has an eighth as many rows as came before it. So a LIMIT never waits for much more than
 * the matches that it takes, each of which may be hard to find. */
gk_status gk_path_search_next(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                              gk_rows **out) {
    const gk_path_search_op *own = (const gk_path_search_op *)op;
    const gk_hop *hop = &own->hop;
    gk_path_search_state *state = (gk_path_search_state *)base;
    gk_arena *arena = &base->output;
    if (first && !start(hop, state)) return worker->failure.status;
    size_t room = gk_min(1 + state->found / 8, GK_BATCH_ROWS);
    gk_pick *picks = gk_executor_take(worker, arena, room, sizeof *picks);
    gk_values *ends = gk_values_new(worker, arena, room, GK_VERTEX);
    gk_values *edges = gk_values_new(worker, arena, room, GK_MIXED);
    size_t count = 0;
    if (!picks || !ends || !edges) return GK_NO_MEMORY;
    if (state->is_open) gk_load_row(worker, state->loader, state->row);
    while (state->row < base->rows.count && count < room &&
           (!count || gk_arena_used(arena) < gk_batch_bytes(worker))) {
        if (!state->is_open) gk_load_row(worker, state->loader, state->row);
        gk_status status = own->search(worker, own, state, !state->is_open);
        if (status > GK_DONE) return status;
        state->is_open = !status;
        state->row += status == GK_DONE;
        if (status) continue;
        gk_value *edge = &worker->eval.slots[hop->edge];
        if (hop->gives_edge &&
            (!gk_value_deep_copy(arena, edge) || !gk_values_put(worker, arena, edges, count, edge)))
            return gk_executor_fail_memory(worker);
        ends->words[count].bits = worker->eval.slots[hop->to].as.vertex;
        picks[count++] = (gk_pick)state->row;
    }
    if (!count) return GK_DONE;
    state->found += count;
    *out = gk_rows_pick(&base->rows, arena, picks, count);
    return gk_status_of(worker, *out && (hop->to_is_known || gk_rows_set(*out, hop->to, ends)) &&
                                    (!hop->gives_edge ||
                                     gk_rows_set(*out, hop->edge, gk_values_settle(edges, count))));
}
