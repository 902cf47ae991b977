#include "query/exec/order_by.h"

#include "query/exec/evaluate.h"
#include "query/exec/operators.h"
#include "query/exec/parallel.h"
#include "query/exec/row_sorter.h"

/* The sort is two operators: the last of the inner pipeline takes in the rows, and the one that
 * wraps that pipeline gives them out. */
typedef struct {
    gk_op op;
    const gk_clause *clause;
    gk_slots carried;
} intake_op;

typedef struct {
    gk_op_state base;
    gk_row_sorter sorter;
} intake_state;

typedef struct {
    gk_op_state base;
    uint64_t skip;
    uint64_t left;
} outlet_state;

static gk_row_sorter *sorter_of(const gk_op *outlet, const gk_executor *worker) {
    return &((intake_state *)gk_state_of(worker, outlet->inner->last))->sorter;
}

/* Only the first key is evaluated for a row that cannot be among the best. */
static gk_status take_in(gk_executor *worker, const gk_op *op, gk_op_state *state, bool first,
                         gk_rows **out) {
    const intake_op *own = (const intake_op *)op;
    gk_row_sorter *sorter = &((intake_state *)state)->sorter;
    const gk_item *item = own->clause->order;
    gk_sort_key *keys =
        gk_executor_take(worker, &state->vectors, gk_item_list_length(item), sizeof *keys);
    const gk_values **columns =
        gk_executor_take(worker, &state->vectors, own->carried.count, sizeof(gk_values *));
    (void)first, (void)out;
    if (!keys || !columns) return GK_NO_MEMORY;
    keys[0] = (gk_sort_key){gk_evaluate_rows(&state->rows, item->expr), item->descending};
    gk_rows *rows = keys->values ? gk_row_sorter_screen(sorter, &state->rows, *keys) : NULL;
    if (rows && !rows->count) return GK_DONE;
    if (!rows || (rows != &state->rows && !(keys->values = gk_rows_gather(rows, keys->values))))
        return worker->failure.status;
    gk_sort_input input = {rows->count, keys, 1, columns, own->carried.count};
    while ((item = item->next)) {
        keys[input.key_count] = (gk_sort_key){gk_evaluate_rows(rows, item->expr), item->descending};
        if (!keys[input.key_count++].values) return worker->failure.status;
    }
    for (size_t i = 0; i < input.width; i++)
        if (!(columns[i] = gk_rows_get(rows, own->carried.items[i]))) return worker->failure.status;
    state->has_effects = true;
    return gk_row_sorter_add(worker, sorter, &input) ? GK_DONE : worker->failure.status;
}

static void release(const gk_op *op, gk_op_state *state) {
    (void)op;
    gk_row_sorter_release(&((intake_state *)state)->sorter);
}

static bool clear(const gk_op *op, gk_executor *worker) {
    bool is_helping = worker != &worker->query->main && !worker->query->splitter;
    const outlet_state *bounds = gk_state_of(is_helping ? &worker->query->main : worker, op);
    gk_row_sorter *sorter = sorter_of(op, worker);
    gk_row_sorter_release(sorter);
    if (bounds->left < INT64_MAX) sorter->wanted = gk_max(bounds->skip + bounds->left, 1);
    return true;
}

static bool merge(const gk_op *op, gk_executor *main) {
    for (size_t i = 0; i < main->query->helper_count; i++)
        if (!gk_row_sorter_merge(main, sorter_of(op, main),
                                 sorter_of(op, &main->query->helpers[i])))
            return false;
    return true;
}

static gk_status give_out(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                          gk_rows **out) {
    static const gk_sink_methods sink = {clear, merge};
    const intake_op *own = (const intake_op *)op->inner->last;
    outlet_state *state = (outlet_state *)base;
    gk_row_sorter *sorter = sorter_of(op, worker);
    if (first) {
        if (!gk_slice_bounds(worker, own->clause, &state->skip, &state->left) ||
            !gk_drain(worker, op, &base->rows, &sink) || !gk_row_sorter_finish(worker, sorter))
            return worker->failure.status;
        gk_row_sorter_skip(sorter, state->skip);
    }
    if (!state->left || sorter->read == sorter->count) return GK_DONE;
    gk_sorted_rows sorted;
    if (!gk_row_sorter_read(worker, sorter, own->carried.count, state->left, &base->output,
                            &sorted) ||
        !(*out = gk_rows_repeat(&base->rows, &base->output, sorted.count)))
        return worker->failure.status;
    state->left -= sorted.count;
    for (size_t i = 0; i < own->carried.count; i++)
        if (!gk_rows_set(*out, own->carried.items[i], sorted.columns[i])) return GK_NO_MEMORY;
    return GK_OK;
}

void gk_add_sort(gk_prepared *query, gk_pipeline *pipeline, const gk_clause *clause,
                 gk_slots carried) {
    static const gk_op_kind intake = {"Sort",    sizeof(intake_op), sizeof(intake_state),
                                      GK_HIDDEN, take_in,           release};
    static const gk_op_kind kinds[] = {
        {"Sort", sizeof(gk_op), sizeof(outlet_state), GK_BY_ROW, give_out, NULL},
        {"Top", sizeof(gk_op), sizeof(outlet_state), GK_BY_ROW, give_out, NULL}};
    intake_op *op = gk_op_add(query, pipeline, &intake);
    if (!op || !gk_op_wrap(query, pipeline, &kinds[clause->limit != NULL])) return;
    op->clause = clause;
    op->carried = carried;
    for (const gk_item *key = clause->order; key; key = key->next)
        gk_op_describe(query, pipeline, "%.*s%s%s", GK_SHOWN(key->expr->source),
                       key->descending ? " DESC" : "", key->next ? ", " : "");
}
