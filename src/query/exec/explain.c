#include "query/exec/explain.h"

#include <math.h>

#include "base/text.h"
#include "query/exec/pipeline.h"

enum { COLUMNS = 5, UNMEASURED_COLUMNS = 3 };

typedef struct {
    gk_op_state base;
    gk_buf values;
    size_t next;
} explain_state;

/* Returns the text on one line, and without a character that has been cut in half. */
static gk_value one_line(gk_arena *arena, gk_bytes text) {
    char *line = gk_arena_alloc(arena, text.size + 1, 1);
    size_t size = 0;
    for (size_t i = 0; line && i < text.size; i++) {
        bool blank = text.data[i] <= ' ';
        if (!blank || (size && line[size - 1] != ' '))
            line[size++] = (char)(blank ? ' ' : text.data[i]);
    }
    return gk_value_from_text(gk_text_trim((gk_bytes){
        (const uint8_t *)line, gk_text_valid_prefix((gk_bytes){(const uint8_t *)line, size})}));
}

/* Adds up what all workers have done in a step. An operator that wraps a pipeline may have a hidden
 * part at the end of that. */
static void measure(gk_query *query, const gk_op *op, gk_plan_step *step) {
    const gk_op *last = op->wraps ? op->inner->last : NULL;
    uint64_t given = 0;
    int64_t nanoseconds = 0;
    for (size_t i = 0; i < gk_executor_count(query); i++) {
        const gk_executor *worker = gk_executor_at(query, i);
        const gk_op_state *state = gk_state_of(worker, op);
        /* Every worker makes the rows before a Split. */
        given = op->is_shared ? gk_max(given, state->given) : given + state->given;
        nanoseconds += state->nanoseconds;
        if (last && last->kind->flags & GK_HIDDEN)
            nanoseconds += ((const gk_op_state *)gk_state_of(worker, last))->nanoseconds;
    }
    step->rows = gk_int((int64_t)given);
    step->milliseconds = gk_float(round((double)nanoseconds / 1e3) / 1e3);
}

/* Returns NULL when out of memory. `input` may be NULL. */
static gk_plan_step *new_step(gk_arena *arena, const char *name, gk_bytes detail,
                              gk_plan_step *input) {
    gk_plan_step *step = gk_arena_alloc(arena, 1, sizeof *step);
    if (step)
        *step =
            (gk_plan_step){name, one_line(arena, detail), .has_input = input, .children = input};
    return step;
}

static void add_child(gk_plan_step *step, gk_plan_step *child) {
    gk_plan_step **end = &step->children;
    while (*end)
        end = &(*end)->next;
    *end = child;
}

/* Makes a step of each operator, and returns the last, or `last` if there is none. The pipeline
 * that an operator wraps is its input. */
static gk_plan_step *steps_of(gk_executor *worker, const gk_pipeline *pipeline,
                              gk_plan_step *last) {
    for (const gk_op *op = pipeline->first; op && !(op->kind->flags & GK_HIDDEN); op = op->after) {
        if (op->wraps) last = steps_of(worker, op->inner, last);
        last = new_step(&worker->eval.arena, op->kind->name,
                        gk_bytes_of(op->detail ? op->detail : ""), last);
        if (!last) return NULL;
        if (op->rows >= 0) last->estimate = gk_int((int64_t)fmin(ceil(op->rows), 1e18));
        measure(worker->query, op, last);
        for (size_t i = 0; !op->wraps && i < op->inner_count; i++)
            add_child(last, steps_of(worker, &op->inner[i], NULL));
    }
    return last;
}

static gk_plan_step *root_of(gk_executor *worker, const gk_pipeline *plan) {
    gk_arena *arena = &worker->eval.arena;
    const gk_subquery *subquery = worker->query->prepared->subqueries;
    gk_plan_step *root =
        new_step(arena, "ProduceResults", gk_bytes_of(""), steps_of(worker, plan, NULL));
    for (; root && subquery; subquery = subquery->next) {
        gk_plan_step *heading = new_step(arena, "Subquery", subquery->expr->source, NULL);
        if (heading) heading->children = steps_of(worker, &subquery->plan, NULL);
        add_child(root, heading);
    }
    if (arena->failed) return gk_executor_fail_memory(worker), NULL;
    if (root->has_input)
        root->estimate = root->children->estimate, root->rows = root->children->rows;
    return root;
}

const gk_plan_step *gk_plan_steps(gk_query *query) {
    return root_of(&query->main, &query->prepared->plan);
}

static void add_row(gk_arena *arena, gk_buf *values, const gk_plan_step *step, int depth) {
    const char *name = gk_arena_format(arena, "%*s%s", 2 * depth, "", step->name);
    gk_value row[COLUMNS] = {gk_string(name ? name : ""), step->detail, step->estimate, step->rows,
                             step->milliseconds};
    gk_buf_add(values, row, sizeof row);
}

/* Adds a row for each step. Its input is shown before it, and what it runs for each row is indented
 * below it. */
static void add_rows(gk_arena *arena, gk_buf *values, const gk_plan_step *step, int depth) {
    const gk_plan_step *child = step->children;
    if (step->has_input) add_rows(arena, values, child, depth), child = child->next;
    add_row(arena, values, step, depth);
    for (; child; child = child->next)
        add_rows(arena, values, child, depth + 1);
}

static gk_status list_steps(gk_executor *worker, const gk_op *op, explain_state *state) {
    const gk_prepared *query = worker->query->prepared;
    gk_status status = query->mode == GK_PROFILE ? GK_OK : GK_DONE;
    gk_rows *unused;
    for (gk_rows *input = &state->base.rows; !status; input = NULL)
        status = gk_pull(worker, op->inner, input, &unused);
    if (status != GK_DONE) return status;
    state->values.budget = worker->budget;
    const gk_plan_step *root = root_of(worker, op->inner);
    for (const gk_plan_step *step = root ? root->children : NULL; step; step = step->next)
        add_rows(&worker->eval.arena, &state->values, step, 0);
    return state->values.failed || worker->eval.arena.failed ? gk_executor_fail_memory(worker)
                                                             : GK_OK;
}

static gk_status next(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                      gk_rows **out) {
    explain_state *state = (explain_state *)base;
    gk_status status = first ? list_steps(worker, op, state) : GK_OK;
    if (status || state->next == GK_LENGTH(gk_value, &state->values))
        return status ? status : GK_DONE;
    if (!(*out = gk_rows_repeat(&base->rows, &base->output, 1))) return GK_NO_MEMORY;
    for (size_t i = 0; i < COLUMNS; i++)
        if (!gk_rows_set(
                *out, i,
                gk_rows_constant(*out, &GK_ITEMS(gk_value, &state->values)[state->next++])))
            return GK_NO_MEMORY;
    return GK_OK;
}

static void release(const gk_op *op, gk_op_state *state) {
    (void)op;
    gk_buf_release(&((explain_state *)state)->values);
}

void gk_add_explain(gk_prepared *query) {
    static const gk_op_kind kind = {
        "Explain", sizeof(gk_op), sizeof(explain_state), GK_BY_ROW | GK_HIDDEN, next, release};
    static const char *const names[COLUMNS] = {"step", "detail", "estimated rows", "rows", "ms"};
    size_t count = query->mode == GK_PROFILE ? COLUMNS : UNMEASURED_COLUMNS;
    query->columns = gk_prepared_alloc(query, count, sizeof(gk_item));
    if (!gk_op_wrap(query, &query->plan, &kind)) return;
    for (size_t i = 0; i < count; i++)
        query->columns[i] =
            (gk_item){i + 1 < count ? &query->columns[i + 1] : NULL, .name = names[i], .slot = i};
}
