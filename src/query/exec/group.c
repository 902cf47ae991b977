#include "query/exec/group.h"

#include "query/exec/accumulate.h"
#include "query/exec/evaluate.h"
#include "query/exec/group_table.h"
#include "query/exec/parallel.h"

/* Grouping is two operators: the last of the inner pipeline takes in the rows, and the one that
 * wraps that pipeline gives out the groups. */
typedef struct {
    gk_op op;
    gk_group_layout layout;
    const gk_item *items;
    bool of_slots; /* The keys are in the items' slots already. */
    bool streams;
} intake_op;

typedef struct {
    gk_op_state base;
    gk_group_table table;
    gk_group_table part; /* the main worker's own groups, once `table` has those of all */
} intake_state;

typedef struct {
    gk_op_state base;
    enum { STREAMING, FROM_TABLE, FROM_OVERFLOW } phase;
    bool is_filled;     /* It has taken in its rows before it was asked for any. */
    size_t given;       /* of the table's groups */
    gk_row_sorter late; /* the groups that had overflowed, by their first rows */
} outlet_state;

static const intake_op *intake_of(const gk_op *outlet) {
    return (const intake_op *)outlet->inner->last;
}

static intake_state *intake_state_of(const gk_op *outlet, const gk_executor *worker) {
    return gk_state_of(worker, outlet->inner->last);
}

static bool is_key(const intake_op *own, const gk_item *item) {
    return own->of_slots || !item->aggregates;
}

static const gk_values **evaluate_columns(const intake_op *own, gk_rows *rows) {
    const gk_values **columns =
        gk_executor_take(rows->worker, rows->arena, own->layout.width, sizeof(gk_values *));
    const gk_values **at = columns;
    if (!columns) return NULL;
    for (const gk_item *item = own->items; item; item = item->next)
        if (is_key(own, item) && !(*at++ = own->of_slots ? gk_rows_get(rows, item->slot)
                                                         : gk_evaluate_rows(rows, item->expr)))
            return NULL;
    for (const gk_item *item = own->layout.aggregates; item; item = item->next)
        for (size_t i = 0; i < item->expr->count; i++)
            if (!(*at++ = gk_evaluate_rows(rows, item->expr->arguments[i]))) return NULL;
    return gk_rows_find(rows, GK_WEIGHTS, at) ? columns : NULL;
}

/* Lists the rows that are the first of their groups, given how many groups there were before. */
static size_t first_rows(const uint32_t *groups, size_t count, size_t known, gk_pick *picks) {
    size_t found = 0;
    for (size_t row = 0; row < count; row++)
        if (groups[row] == known + found) picks[found++] = (gk_pick)row;
    return found;
}

static gk_status take_in(gk_executor *worker, const gk_op *op, gk_op_state *state, bool first,
                         gk_rows **out) {
    const intake_op *own = (const intake_op *)op;
    gk_group_table *table = &((intake_state *)state)->table;
    gk_rows *rows = &state->rows;
    uint32_t groups[GK_BATCH_ROWS];
    size_t known = table->count;
    const gk_values **columns = evaluate_columns(own, rows);
    (void)first;
    state->has_effects = columns;
    if (!columns || !gk_group_table_add(worker, table, &own->layout, columns, rows->count, groups))
        return worker->failure.status;
    if (!own->streams) return GK_DONE;
    gk_pick *picks = gk_executor_take(worker, rows->arena, rows->count, sizeof *picks);
    *out = picks ? gk_rows_pick(rows, rows->arena, picks,
                                first_rows(groups, rows->count, known, picks))
                 : NULL;
    return gk_status_of(worker, *out);
}

static void release_intake(const gk_op *op, gk_op_state *state) {
    (void)op;
    gk_group_table_release(&((intake_state *)state)->table);
    gk_group_table_release(&((intake_state *)state)->part);
}

static bool clear(const gk_op *op, gk_executor *worker) {
    intake_state *state = intake_state_of(op, worker);
    if (state->part.aggregates || state->table.overflow.added) release_intake(op, &state->base);
    return gk_group_table_clear(worker, &state->table, &intake_of(op)->layout);
}

static bool merge(const gk_op *op, gk_executor *main) {
    gk_query *query = main->query;
    intake_state *state = intake_state_of(op, main);
    const gk_group_layout *layout = &intake_of(op)->layout;
    gk_group_table **parts =
        gk_run_alloc(query, gk_executor_count(query), sizeof(gk_group_table *));
    if (!parts) return false;
    state->part = state->table;
    state->table = (gk_group_table){0};
    for (size_t i = 0; i < gk_executor_count(query); i++)
        parts[i] = i ? &intake_state_of(op, gk_executor_at(query, i))->table : &state->part;
    return gk_group_table_clear(main, &state->table, layout) &&
           gk_group_table_merge(main, &state->table, layout, parts, gk_executor_count(query));
}

/* Moves the table's groups to the sorter of late ones. `firsts` numbers their first rows. */
static bool move_groups(gk_executor *worker, gk_group_table *table, const gk_group_layout *layout,
                        gk_buf *firsts, outlet_state *state) {
    if (firsts->failed) return gk_eval_fail_memory(&worker->eval);
    if (!gk_group_table_finish(worker, table, layout)) return false;
    for (size_t first = 0; first < table->count; first += GK_BATCH_ROWS) {
        gk_sort_key key = {.values =
                               &(gk_values){GK_INT, .words = GK_ITEMS(gk_word, firsts) + first}};
        gk_sort_input input = {gk_min(table->count - first, GK_BATCH_ROWS), &key, 1,
                               .width = layout->key_count + layout->aggregate_count};
        input.columns =
            gk_group_table_read(worker, table, layout, first, input.count, &state->base.output);
        if (!input.columns || !gk_row_sorter_add(worker, &state->late, &input)) return false;
    }
    firsts->size = 0;
    return gk_group_table_clear(worker, table, layout);
}

/* Groups the rows that had overflowed. They come in order of their keys, so the table can be
 * emptied whenever those change. */
static bool group_overflow(gk_executor *worker, gk_group_table *table,
                           const gk_group_layout *layout, outlet_state *state) {
    gk_row_sorter *rows = &table->overflow;
    gk_buf firsts = {.budget = worker->budget};
    table->takes_all = true;
    rows->drops_repeats = !layout->aggregates;
    bool grouped =
        gk_group_table_clear(worker, table, layout) && gk_row_sorter_finish(worker, rows);
    while (grouped && rows->read < rows->count) {
        gk_sorted_rows sorted;
        uint32_t groups[GK_BATCH_ROWS];
        gk_pick picks[GK_BATCH_ROWS];
        size_t known = table->count;
        gk_arena_reset(&state->base.output);
        grouped = worker->eval.hooks->poll(&worker->eval) &&
                  gk_row_sorter_read(worker, rows, layout->width, GK_BATCH_ROWS,
                                     &state->base.output, &sorted) &&
                  gk_group_table_add(worker, table, layout, sorted.columns, sorted.count, groups);
        for (size_t i = 0, count = grouped ? first_rows(groups, sorted.count, known, picks) : 0;
             i < count; i++)
            gk_buf_add(&firsts, &sorted.columns[layout->width]->words[picks[i]], sizeof(gk_word));
        grouped =
            grouped && (!sorted.ends_key || move_groups(worker, table, layout, &firsts, state));
    }
    gk_buf_release(&firsts);
    gk_group_table_release(table);
    return grouped && gk_row_sorter_finish(worker, &state->late);
}

static gk_status give(const intake_op *own, gk_op_state *state, const gk_values **columns,
                      size_t count, gk_rows **out) {
    gk_executor *worker = state->rows.worker;
    if (!columns || !(*out = gk_rows_repeat(&state->rows, &state->output, count)))
        return worker->failure.status;
    for (const gk_item *item = own->items; item; item = item->next)
        if (is_key(own, item) && !gk_rows_set(*out, item->slot, *columns++)) return GK_NO_MEMORY;
    for (const gk_item *item = own->layout.aggregates; item; item = item->next)
        if (!gk_rows_set(*out, item->slot, *columns++)) return GK_NO_MEMORY;
    return GK_OK;
}

static gk_status give_groups(gk_executor *worker, const intake_op *own, gk_group_table *table,
                             outlet_state *state, gk_rows **out) {
    const gk_group_layout *layout = &own->layout;
    gk_arena *arena = &state->base.output;
    size_t width = layout->key_count + layout->aggregate_count;
    if (state->phase == FROM_TABLE && state->given < table->count) {
        size_t first = state->given;
        size_t count = gk_min(table->count - first, gk_batch_capacity(width));
        state->given += count;
        return give(own, &state->base,
                    gk_group_table_read(worker, table, layout, first, count, arena), count, out);
    }
    if (state->phase == FROM_TABLE && table->overflow.added &&
        !group_overflow(worker, table, layout, state))
        return worker->failure.status;
    state->phase = FROM_OVERFLOW;
    gk_sorted_rows sorted;
    if (state->late.read == state->late.count) return GK_DONE;
    return gk_row_sorter_read(worker, &state->late, width, GK_BATCH_ROWS, arena, &sorted)
               ? give(own, &state->base, sorted.columns, sorted.count, out)
               : worker->failure.status;
}

static bool fill(gk_executor *worker, const gk_op *op, gk_rows *input) {
    static const gk_sink_methods sink = {clear, merge};
    return gk_drain(worker, op, input, &sink) &&
           gk_group_table_finish(worker, &intake_state_of(op, worker)->table,
                                 &intake_of(op)->layout);
}

static bool publish(gk_executor *main, const gk_op *op, gk_rows *input) {
    outlet_state *state = gk_state_of(main, op);
    state->is_filled = fill(main, op, input);
    return state->is_filled && !intake_state_of(op, main)->table.overflow.added;
}

static gk_status give_out(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                          gk_rows **out) {
    const intake_op *own = intake_of(op);
    outlet_state *state = (outlet_state *)base;
    bool is_shared =
        op->is_shared && worker->query->splitter && gk_leads_to(op, worker->query->splitter);
    gk_group_table *table = &intake_state_of(op, is_shared ? &worker->query->main : worker)->table;
    if (first) {
        bool is_filled = state->is_filled || is_shared;
        if (state->late.added) gk_row_sorter_release(&state->late);
        state->phase = own->streams ? STREAMING : FROM_TABLE;
        state->given = state->is_filled = false;
        if (!is_filled && !(own->streams ? clear(op, worker) : fill(worker, op, &base->rows)))
            return worker->failure.status;
    }
    if (state->phase == STREAMING) {
        gk_status status = gk_pull(worker, op->inner, first ? &base->rows : NULL, out);
        if (status != GK_DONE) return status;
        state->phase = FROM_TABLE;
        state->given = table->count;
    }
    return give_groups(worker, own, table, state, out);
}

static void release_outlet(const gk_op *op, gk_op_state *state) {
    (void)op;
    gk_row_sorter_release(&((outlet_state *)state)->late);
}

static void add(gk_prepared *query, gk_pipeline *pipeline, intake_op wanted) {
    static const gk_op_kind intake = {
        "Aggregate", sizeof(intake_op), sizeof(intake_state), GK_HIDDEN | GK_ONE_BATCH,
        take_in,     release_intake};
    static const gk_op_kind kinds[] = {
        {"Aggregate", sizeof(gk_op), sizeof(outlet_state), GK_BY_ROW, give_out, release_outlet},
        {"Distinct", sizeof(gk_op), sizeof(outlet_state), GK_BY_ROW, give_out, release_outlet}};
    gk_group_layout *layout = &wanted.layout;
    for (const gk_item *item = wanted.items; item; item = item->next)
        layout->key_count += is_key(&wanted, item);
    layout->width = layout->key_count + 1;
    for (const gk_item *item = layout->aggregates; item; item = item->next)
        layout->aggregate_count++, layout->width += item->expr->count;
    intake_op *op = gk_op_add(query, pipeline, &intake);
    if (!op) return;
    wanted.op = op->op;
    *op = wanted;
    gk_op *outlet = gk_op_wrap(query, pipeline, &kinds[wanted.of_slots]);
    /* Reading a percentile sorts its values where they lie. */
    bool is_read_only = !wanted.streams;
    for (const gk_item *item = layout->aggregates; item; item = item->next)
        is_read_only &= item->expr->count == 1;
    if (outlet && is_read_only) outlet->publish = publish;
}

bool gk_can_group_in_parallel(const gk_clause *clause) {
    for (const gk_item *item = clause->aggregates; item; item = item->next)
        if (!gk_can_merge(item->expr)) return false;
    return true;
}

void gk_add_group(gk_prepared *query, gk_pipeline *pipeline, const gk_clause *clause) {
    add(query, pipeline,
        (intake_op){.layout.aggregates = clause->aggregates, .items = clause->items});
    for (const gk_item *item = clause->items; item; item = item->next)
        gk_op_describe(query, pipeline, "%.*s%s", GK_SHOWN(item->expr->source),
                       item->next ? ", " : "");
}

void gk_add_distinct(gk_prepared *query, gk_pipeline *pipeline, const gk_item *items,
                     bool streams) {
    add(query, pipeline, (intake_op){.items = items, .of_slots = true, .streams = streams});
}
