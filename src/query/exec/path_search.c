#include "query/exec/path_search.h"

#include "value/copy.h"

gk_status gk_hop_may_take(gk_executor *worker, const gk_hop *hop, const gk_edge *edge) {
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < hop->rival_count; i++) {
        const gk_value *other = &worker->eval.slots[hop->rivals[i].edge];
        if (other->type == GK_EDGE) status = gk_edges_differ(worker, &other->as.edge, edge);
        for (size_t j = 0; !status && other->type == GK_LIST && j < other->as.list.count; j++)
            status = gk_edges_differ(worker, &other->as.list.items[j].as.edge, edge);
    }
    return status;
}

gk_status gk_path_search_test(gk_executor *worker, const gk_path_search_op *op,
                              gk_path_search_state *state) {
    gk_rows *passed;
    if (!op->op.inner->first) return GK_OK;
    state->tested.budget = worker->budget;
    gk_arena_reset(&state->tested);
    gk_rows row = gk_rows_slice(&state->base.rows, &state->tested, state->row, 1);
    for (const size_t *slot = op->given.items; slot < op->given.items + op->given.count; slot++)
        if (!gk_rows_set(&row, *slot, gk_rows_constant(&row, &worker->eval.slots[*slot])))
            return GK_NO_MEMORY;
    if (!op->hop.to_is_known &&
        !gk_rows_set(&row, op->hop.to, gk_rows_constant(&row, &worker->eval.slots[op->hop.to])))
        return GK_NO_MEMORY;
    return gk_pull(worker, op->op.inner, &row, &passed);
}

static bool start(const gk_path_search_op *op, gk_path_search_state *state) {
    const gk_hop *hop = &op->hop;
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
        added = gk_loader_add(loader, rows, at->test);
    for (size_t i = 0; added && i < op->read.count; i++)
        added = gk_loader_add_slot(loader, rows, op->read.items[i]);
    return added;
}

/* Returns a vector for each slot that the operator gives. */
static gk_values **new_columns(gk_executor *worker, const gk_path_search_op *op, gk_arena *arena,
                               size_t room) {
    gk_values **columns = gk_executor_take(worker, arena, op->given.count, sizeof(gk_values *));
    for (size_t i = 0; columns && i < op->given.count; i++)
        if (!(columns[i] = gk_values_new(worker, arena, room, GK_MIXED))) return NULL;
    return columns;
}

/* A batch has an eighth as many rows as came before it. So a LIMIT never waits for much more than
 * the matches that it takes, each of which may be hard to find. */
gk_status gk_path_search_next(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                              gk_rows **out) {
    const gk_path_search_op *own = (const gk_path_search_op *)op;
    const gk_hop *hop = &own->hop;
    gk_path_search_state *state = (gk_path_search_state *)base;
    gk_arena *arena = &base->output;
    if (first && !start(own, state)) return worker->failure.status;
    size_t room = gk_min(1 + state->found / 8, GK_BATCH_ROWS);
    gk_pick *picks = gk_executor_take(worker, arena, room, sizeof *picks);
    gk_values *ends = gk_values_new(worker, arena, room, GK_VERTEX);
    gk_values **columns = new_columns(worker, own, arena, room);
    size_t count = 0;
    if (!picks || !ends || !columns) return GK_NO_MEMORY;
    if (state->is_open) gk_load_row(worker, state->loader, state->row);
    while (state->row < base->rows.count && count < room &&
           (!count || gk_arena_used(arena) < gk_batch_bytes(worker))) {
        if (!state->is_open) gk_load_row(worker, state->loader, state->row);
        gk_status status = own->search(worker, own, state, !state->is_open);
        if (status > GK_DONE) return status;
        state->is_open = !status;
        state->row += status == GK_DONE;
        if (status) continue;
        for (size_t i = 0; i < own->given.count; i++) {
            gk_value value = worker->eval.slots[own->given.items[i]];
            if (!gk_value_deep_copy(arena, &value) ||
                !gk_values_put(worker, arena, columns[i], count, &value))
                return gk_executor_fail_memory(worker);
        }
        ends->words[count].bits = worker->eval.slots[hop->to].as.vertex;
        picks[count++] = (gk_pick)state->row;
    }
    if (!count) return GK_DONE;
    state->found += count;
    *out = gk_rows_pick(&base->rows, arena, picks, count);
    bool is_set = *out && (hop->to_is_known || gk_rows_set(*out, hop->to, ends));
    for (size_t i = 0; is_set && i < own->given.count; i++)
        is_set = gk_rows_set(*out, own->given.items[i], gk_values_settle(columns[i], count));
    return gk_status_of(worker, is_set);
}

void gk_path_search_init(gk_path_search_op *op, const gk_hop *hop, gk_path_finder search) {
    op->hop = *hop;
    op->search = search;
    op->given = (gk_slots){&op->hop.edge, hop->gives_edge};
}
