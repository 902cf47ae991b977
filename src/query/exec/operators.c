#include "query/exec/operators.h"

#include "expr/eval/arithmetic.h"
#include "expr/eval/call.h"
#include "query/exec/evaluate.h"

typedef struct {
    gk_op op;
    const gk_expr *expr;
    size_t slot;
    gk_type type;
} row_op;

static row_op *add(gk_prepared *query, gk_pipeline *pipeline, const gk_op_kind *kind, size_t slot,
                   const gk_expr *expr) {
    row_op *op = gk_op_add(query, pipeline, kind);
    if (!op) return NULL;
    op->slot = slot;
    op->expr = expr;
    gk_op_describe(query, pipeline, "%.*s", GK_SHOWN(expr->source));
    return op;
}

static gk_status filter(gk_executor *worker, const gk_op *op, gk_op_state *state, bool first,
                        gk_rows **out) {
    (void)first;
    *out = gk_select_rows(&state->rows, ((const row_op *)op)->expr);
    return gk_status_of(worker, *out);
}

void gk_add_filter(gk_prepared *query, gk_pipeline *pipeline, const gk_expr *test) {
    static const gk_op_kind kind = {"Filter",     sizeof(row_op), sizeof(gk_op_state),
                                    GK_ONE_BATCH, filter,         NULL};
    add(query, pipeline, &kind, GK_NO_SLOT, test);
}

bool gk_is_filter(const gk_op *op) {
    return op->kind->next == filter;
}

static gk_status compute(gk_executor *worker, const gk_op *op, gk_op_state *state, bool first,
                         gk_rows **out) {
    const row_op *own = (const row_op *)op;
    (void)first;
    *out = &state->rows;
    return gk_status_of(worker, gk_rows_set(*out, own->slot, gk_evaluate_rows(*out, own->expr)));
}

void gk_add_compute(gk_prepared *query, gk_pipeline *pipeline, size_t slot, const gk_expr *expr) {
    static const gk_op_kind kind = {"Compute",    sizeof(row_op), sizeof(gk_op_state),
                                    GK_ONE_BATCH, compute,        NULL};
    add(query, pipeline, &kind, slot, expr);
}

/* Returns false for a virtual vertex or edge, and for a list that has one. */
static bool is_stored(const gk_schema *schema, const gk_value *value) {
    for (size_t i = 0; value->type == GK_LIST && i < value->as.list.count; i++)
        if (!is_stored(schema, &value->as.list.items[i])) return false;
    return !gk_type_is_element(value->type) || !gk_is_virtual(schema, value);
}

static gk_status require(gk_executor *worker, const gk_op *op, gk_op_state *state, bool first,
                         gk_rows **out) {
    const row_op *own = (const row_op *)op;
    gk_rows *rows = *out = &state->rows;
    const gk_values *values = gk_rows_get(rows, own->slot);
    (void)first;
    if (!values || (values->type == own->type && !worker->query->prepared->has_virtual))
        return gk_status_of(worker, values);
    gk_pick *picks = gk_executor_take(worker, rows->arena, rows->count, sizeof *picks);
    size_t count = 0;
    for (size_t row = 0; picks && row < rows->count; row++) {
        gk_value value;
        gk_values_get(values, row, &value);
        if (value.type == own->type && is_stored(worker->graph.schema, &value))
            picks[count++] = (gk_pick)row;
        if (value.type == own->type || value.type == GK_NULL) continue;
        gk_eval_fail_type(&worker->eval, "this part of a pattern",
                          own->type == GK_VERTEX ? "a vertex"
                          : own->type == GK_EDGE ? "an edge"
                                                 : "a list of edges",
                          &value);
        return gk_executor_fail_in(worker, own->expr);
    }
    return gk_status_of(worker, picks && (*out = gk_rows_pick(rows, rows->arena, picks, count)));
}

void gk_add_require(gk_prepared *query, gk_pipeline *pipeline, const gk_expr *variable, size_t slot,
                    gk_type type) {
    static const gk_op_kind kind = {"Require",    sizeof(row_op), sizeof(gk_op_state),
                                    GK_ONE_BATCH, require,        NULL};
    row_op *op = add(query, pipeline, &kind, slot, variable);
    if (op) op->type = type;
}

typedef struct {
    gk_op_state base;
    const gk_values *lists;    /* NULL if it counts through ranges without making their lists */
    const gk_values *range[3]; /* their first numbers, last numbers and steps */
    size_t row;
    uint64_t next; /* of that row's items */
} unwind_state;

/* Prepares to count through valid calls of range(). Any other expression is evaluated. */
static bool start_unwinding(const gk_expr *list, unwind_state *state) {
    gk_rows *rows = &state->base.rows;
    bool counts = gk_is_call_of(list, "range");
    state->row = state->next = 0;
    for (size_t i = 0; counts && i < 3; i++) {
        state->range[i] = i < list->count
                              ? gk_evaluate_rows(rows, list->arguments[i])
                              : gk_rows_constant(rows, &(gk_value){GK_INT, .as.integer = 1});
        if (!state->range[i]) return false;
        for (size_t row = 0; counts && row < rows->count; row++)
            counts = gk_type_at(state->range[i], row) == GK_INT &&
                     (i < 2 || state->range[i]->words[row].bits);
    }
    state->lists = counts ? NULL : gk_evaluate_rows(rows, list);
    return counts || state->lists;
}

/* Adds the items of the current row that there is room for. Null has no items, and any other value
 * counts as a list of one. */
static bool unwind_row(unwind_state *state, size_t room, gk_values *items, gk_pick *picks,
                       size_t *count) {
    size_t row = state->row;
    gk_value list = {.type = GK_NULL};
    if (state->lists) gk_values_get(state->lists, row, &list);
    uint64_t length = !state->lists          ? gk_range_length(state->range[0]->words[row].integer,
                                                               state->range[1]->words[row].integer,
                                                               state->range[2]->words[row].integer)
                      : list.type == GK_LIST ? list.as.list.count
                                             : (size_t)(list.type != GK_NULL);
    for (; state->next < length && *count < room; state->next++, picks[(*count)++] = (gk_pick)row) {
        if (!state->lists) {
            items->types[*count] = GK_INT;
            items->words[*count].bits =
                state->range[0]->words[row].bits + state->next * state->range[2]->words[row].bits;
        } else if (!gk_values_put(state->base.rows.worker, &state->base.output, items, *count,
                                  list.type == GK_LIST ? &list.as.list.items[state->next]
                                                       : &list)) {
            return false;
        }
    }
    if (state->next == length) state->row++, state->next = 0;
    return true;
}

static gk_status unwind(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                        gk_rows **out) {
    const row_op *own = (const row_op *)op;
    unwind_state *state = (unwind_state *)base;
    if (first && !start_unwinding(own->expr, state)) return worker->failure.status;
    size_t room = gk_output_room(base);
    size_t count = 0;
    if (state->row == base->rows.count) return GK_DONE;
    gk_values *items = gk_values_new(worker, &base->output, room, GK_MIXED);
    gk_pick *picks = gk_executor_take(worker, &base->output, room, sizeof *picks);
    if (!items || !picks) return GK_NO_MEMORY;
    while (state->row < base->rows.count && count < room)
        if (!unwind_row(state, room, items, picks, &count)) return GK_NO_MEMORY;
    if (!count) return GK_DONE;
    *out = gk_rows_pick(&base->rows, &base->output, picks, count);
    return gk_status_of(worker,
                        *out && gk_rows_set(*out, own->slot, gk_values_settle(items, count)));
}

void gk_add_unwind(gk_prepared *query, gk_pipeline *pipeline, size_t slot, const gk_expr *list) {
    static const gk_op_kind kind = {"Unwind", sizeof(row_op), sizeof(unwind_state),
                                    0,        unwind,         NULL};
    add(query, pipeline, &kind, slot, list);
}

typedef struct {
    gk_op op;
    gk_slots kept;
} optional_op;

typedef struct {
    gk_op_state base;
    gk_rows *found;   /* the inner pipeline's current batch, or NULL after its last */
    size_t given;     /* of its rows */
    size_t unmatched; /* the first row of the slice from which nothing has stemmed yet */
} optional_state;

#define NO_MATCH UINT16_MAX

/* Makes one column of the output. A row without a match takes `otherwise`, which may be NULL. */
static bool copy_column(optional_state *state, uint64_t key, const gk_pick *matches,
                        const gk_values *otherwise, gk_rows *out) {
    const gk_values *found = NULL;
    if (state->found && !gk_rows_find(state->found, key, &found)) return false;
    if (!found) return true;
    gk_values *values = gk_rows_vector(out, GK_MIXED);
    for (size_t i = 0; values && i < out->count; i++) {
        bool matched = matches[i] != NO_MATCH;
        values->types[i] = key == GK_WEIGHTS ? GK_INT
                           : matched         ? (uint8_t)gk_type_at(found, matches[i])
                                             : GK_NULL;
        values->words[i].bits = matched             ? found->words[matches[i]].bits
                                : key == GK_WEIGHTS ? gk_weight_at(otherwise, out->picks[i])
                                                    : 0;
    }
    return values && gk_rows_set(out, key, gk_values_settle(values, out->count));
}

/* Lists the next rows of the output: which row of the slice each stems from, and its match. */
static size_t interleave(optional_state *state, gk_pick *picks, gk_pick *matches) {
    gk_pick origins[GK_BATCH_ROWS];
    size_t count = 0;
    if (state->found) gk_rows_trace(state->found, &state->base.rows, origins);
    while (count < GK_BATCH_ROWS && (state->found ? state->given < state->found->count
                                                  : state->unmatched < state->base.rows.count)) {
        bool matched = state->found && origins[state->given] <= state->unmatched;
        picks[count] = matched ? origins[state->given] : (gk_pick)state->unmatched;
        matches[count] = matched ? (gk_pick)state->given++ : NO_MATCH;
        state->unmatched = (size_t)picks[count++] + 1;
    }
    return count;
}

static gk_status optional(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                          gk_rows **out) {
    const gk_slots *kept = &((const optional_op *)op)->kept;
    optional_state *state = (optional_state *)base;
    if (first) state->unmatched = 0;
    if (first || (state->found && state->given == state->found->count)) {
        gk_status status = gk_pull(worker, op->inner, first ? &base->rows : NULL, &state->found);
        if (status > GK_DONE) return status;
        state->given = 0;
    }
    gk_pick matches[GK_BATCH_ROWS] = {0};
    gk_pick *picks = gk_executor_take(worker, &base->output, GK_BATCH_ROWS, sizeof *picks);
    const gk_values *weights;
    if (!picks || !gk_rows_find(&base->rows, GK_WEIGHTS, &weights) ||
        !(*out =
              gk_rows_pick(&base->rows, &base->output, picks, interleave(state, picks, matches))))
        return GK_NO_MEMORY;
    if (!(*out)->count) return GK_DONE;
    for (size_t i = 0; i < kept->count; i++)
        if (!copy_column(state, kept->items[i], matches, NULL, *out)) return GK_NO_MEMORY;
    return gk_status_of(worker, copy_column(state, GK_WEIGHTS, matches, weights, *out));
}

void gk_add_optional(gk_prepared *query, gk_pipeline *pipeline, gk_pipeline inner, gk_slots kept) {
    static const gk_op_kind kind = {
        "Optional", sizeof(optional_op), sizeof(optional_state), 0, optional, NULL};
    optional_op *op = gk_op_nest(query, pipeline, &kind, inner);
    if (op) op->kept = kept;
    pipeline->cost += inner.cost;
}

static bool take_count(gk_executor *worker, const gk_expr *expr, const char *who, uint64_t *count) {
    gk_value value;
    if (!expr) return true;
    if (!gk_evaluate(&worker->eval, expr, &value)) return false;
    if (value.type == GK_INT && value.as.integer >= 0)
        return *count = (uint64_t)value.as.integer, true;
    gk_eval_fail_type(&worker->eval, who, "an int of 0 or more", &value);
    return !gk_executor_fail_in(worker, expr);
}

bool gk_slice_bounds(gk_executor *worker, const gk_clause *clause, uint64_t *skip,
                     uint64_t *limit) {
    *skip = 0;
    *limit = INT64_MAX;
    return take_count(worker, clause->skip, "SKIP", skip) &&
           take_count(worker, clause->limit, "LIMIT", limit);
}

typedef struct {
    gk_op op;
    const gk_clause *clause;
} slice_op;

typedef struct {
    gk_op_state base;
    uint64_t skip;
    uint64_t left;
    gk_rows kept;
} slice_state;

static gk_status slice(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                       gk_rows **out) {
    slice_state *state = (slice_state *)base;
    if (first &&
        !gk_slice_bounds(worker, ((const slice_op *)op)->clause, &state->skip, &state->left))
        return worker->failure.status;
    gk_status status =
        state->left ? gk_pull(worker, op->inner, first ? &base->rows : NULL, out) : GK_DONE;
    if (status) return status;
    size_t skipped = gk_min(state->skip, (*out)->count);
    state->kept =
        gk_rows_slice(*out, &base->output, skipped, gk_min((*out)->count - skipped, state->left));
    state->skip -= skipped;
    state->left -= state->kept.count;
    *out = &state->kept;
    return GK_OK;
}

void gk_add_slice(gk_prepared *query, gk_pipeline *pipeline, const gk_clause *clause) {
    static const gk_op_kind kind = {
        "Slice", sizeof(slice_op), sizeof(slice_state), GK_BY_ROW, slice, NULL};
    slice_op *op = gk_op_wrap(query, pipeline, &kind);
    if (op) op->clause = clause;
    if (clause->skip) gk_op_describe(query, pipeline, "SKIP %.*s ", GK_SHOWN(clause->skip->source));
    if (clause->limit)
        gk_op_describe(query, pipeline, "LIMIT %.*s", GK_SHOWN(clause->limit->source));
}

typedef struct {
    gk_op op;
    const gk_statement *statement;
} union_op;

typedef struct {
    gk_op_state base;
    const gk_statement *branch;
    size_t number;
    gk_rows renamed;
} union_state;

static gk_status next_of_union(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                               gk_rows **out) {
    const gk_statement *statement = ((const union_op *)op)->statement;
    union_state *state = (union_state *)base;
    if (first) state->branch = statement, state->number = 0;
    gk_status status = gk_pull(worker, &op->inner[state->number], first ? &base->rows : NULL, out);
    while (status == GK_DONE && (state->branch = state->branch->next))
        status = gk_pull(worker, &op->inner[++state->number], &base->rows, out);
    if (status) return status;
    state->renamed = gk_rows_slice(*out, &base->output, 0, (*out)->count);
    const gk_item *column = statement->columns;
    for (const gk_item *item = state->branch->returned; item;
         item = item->next, column = column->next)
        if (!gk_rows_set(&state->renamed, column->slot, gk_rows_get(*out, item->slot)))
            return GK_NO_MEMORY;
    *out = &state->renamed;
    return GK_OK;
}

void gk_add_union(gk_prepared *query, gk_pipeline *pipeline, const gk_statement *statement,
                  gk_pipeline *branches, size_t count) {
    static const gk_op_kind kinds[] = {
        {"Subquery", sizeof(union_op), sizeof(union_state), 0, next_of_union, NULL},
        {"Union", sizeof(union_op), sizeof(union_state), GK_BY_ROW, next_of_union, NULL}};
    union_op *op = gk_op_add(query, pipeline, &kinds[count > 1]);
    if (!op) return;
    op->statement = statement;
    op->op.inner = branches;
    op->op.inner_count = count;
}
