#include "query/exec/pipeline.h"

#include <stdalign.h>
#include <stdio.h>

#include "base/system.h"

enum { MAX_OPERATORS = 2000, FIRST_SLICE = 16, SLICE_GROWTH = 8 };

void *gk_op_add(gk_prepared *query, gk_pipeline *pipeline, const gk_op_kind *kind) {
    if (!(kind->flags & GK_HIDDEN) && query->operator_count++ == MAX_OPERATORS)
        gk_prepared_fail(
            query, query->compiler.offset,
            "the query needs more than 2,000 steps, which is the limit; pass a list as a "
            "parameter, and UNWIND it");
    gk_op *op = gk_prepared_alloc(query, 1, kind->size);
    if (!op) return NULL;
    *op = (gk_op){kind, pipeline->last, .older = query->operators, query->state_size, .rows = -1};
    query->state_size += (kind->state_size + alignof(max_align_t) - 1) & -alignof(max_align_t);
    *(pipeline->last ? &pipeline->last->after : &pipeline->first) = op;
    return pipeline->last = query->operators = op;
}

void *gk_op_nest(gk_prepared *query, gk_pipeline *pipeline, const gk_op_kind *kind,
                 gk_pipeline inner) {
    gk_pipeline *kept = gk_prepared_alloc(query, 1, sizeof *kept);
    gk_op *op = gk_op_add(query, pipeline, kind);
    if (!op || !kept) return NULL;
    *kept = inner;
    op->inner = kept;
    op->inner_count = 1;
    return op;
}

void *gk_op_wrap(gk_prepared *query, gk_pipeline *pipeline, const gk_op_kind *kind) {
    gk_pipeline inner = *pipeline;
    *pipeline = (gk_pipeline){0};
    gk_op *op = gk_op_nest(query, pipeline, kind, inner);
    if (op) op->wraps = true;
    return op;
}

void gk_pipeline_join(gk_pipeline *pipeline, gk_pipeline more) {
    pipeline->cost += more.cost;
    if (!more.first) return;
    more.first->before = pipeline->last;
    *(pipeline->last ? &pipeline->last->after : &pipeline->first) = more.first;
    pipeline->last = more.last;
}

double gk_pipeline_rows(const gk_pipeline *pipeline) {
    for (const gk_op *op = pipeline->last; op; op = op->before)
        if (op->rows >= 0) return op->rows;
    return 1;
}

void gk_op_describe(gk_prepared *query, gk_pipeline *pipeline, const char *format, ...) {
    enum { LONGEST = 1000 };
    char text[LONGEST];
    gk_op *op = pipeline->last;
    if (query->mode == GK_RUN || !op || (op->detail && strlen(op->detail) > LONGEST)) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    op->detail = gk_arena_format(&query->arena, "%s%s", op->detail ? op->detail : "", text);
    if (!op->detail) gk_eval_fail_memory(&query->eval);
}

/* Lengthens the slices, as far as the memory that the last one took allows. */
static void adapt(const gk_executor *worker, gk_op_state *state) {
    size_t used = gk_arena_used(&state->vectors) + gk_arena_used(&state->values);
    size_t fitting = gk_batch_bytes(worker) * state->rows.count / gk_max(used, 1);
    size_t longer = gk_max(state->limit, SLICE_GROWTH * state->rows.count);
    /* A short slice says little about a long one, unless it was large already. */
    if (used > gk_batch_bytes(worker) / 16) longer = gk_min(longer, fitting);
    state->limit = gk_clamp(longer, 1, GK_BATCH_ROWS);
}

static void take_slice(gk_executor *worker, const gk_op *op, gk_op_state *state) {
    unsigned flags = op->kind->flags;
    if (!state->limit) {
        state->vectors.budget = state->values.budget = state->output.budget = worker->budget;
        state->limit = flags & GK_BY_ROW ? 1 : flags & GK_CHEAP ? GK_BATCH_ROWS : FIRST_SLICE;
    } else if (state->rows.count && !(flags & (GK_BY_ROW | GK_CHEAP))) {
        adapt(worker, state);
    }
    gk_arena_reset(&state->vectors);
    gk_arena_reset(&state->values);
    size_t count = gk_min(state->limit, state->input->count - state->taken);
    state->rows = gk_rows_slice(state->input, &state->vectors, state->taken, count);
    state->taken += count;
    state->has_effects = false;
}

static int64_t nanoseconds(void) {
    return (int64_t)(gk_system_clock() * 1e9);
}

static gk_status call(gk_executor *worker, const gk_op *op, gk_op_state *state, bool first,
                      gk_rows **out) {
    bool is_timed = worker->query->prepared->mode == GK_PROFILE;
    int64_t start = is_timed ? nanoseconds() - worker->timed : 0;
    gk_arena outer = worker->eval.arena;
    if (state->output.slabs) gk_arena_reset(&state->output);
    worker->eval.arena = state->values;
    gk_status status = op->kind->next(worker, op, state, first, out);
    state->values = worker->eval.arena;
    worker->eval.arena = outer;
    if (!is_timed) return status;
    int64_t own = nanoseconds() - worker->timed - start;
    state->nanoseconds += own;
    worker->timed += own;
    return status;
}

/* Gives an operator's next batch for its input. */
static gk_status step(gk_executor *worker, const gk_op *op, gk_op_state *state, gk_rows **out) {
    for (;;) {
        bool first = !state->is_busy;
        if (first && state->taken == state->input->count) return GK_DONE;
        if (first) take_slice(worker, op, state);
        if (!worker->eval.hooks->poll(&worker->eval)) return worker->failure.status;
        gk_status status = call(worker, op, state, first, out);
        /* No batch that was made after a failure is passed on. */
        if (worker->failure.status) status = worker->failure.status;
        state->is_busy = !status && !(op->kind->flags & GK_ONE_BATCH);
        if (!status && (*out)->count) return state->given += (*out)->count, GK_OK;
        if (status <= GK_DONE) continue;
        if (!first || state->rows.count == 1 || state->has_effects || worker->query->splitter ||
            op->kind->flags & GK_CHEAP || (status != GK_BAD_DATA && status != GK_NO_MEMORY))
            return status;
        gk_eval_recover(&worker->eval);
        state->taken -= state->rows.count;
        state->rows.count = 0;
        state->limit = 1;
    }
}

gk_status gk_pull(gk_executor *worker, const gk_pipeline *pipeline, gk_rows *input, gk_rows **out) {
    const gk_op *op = input ? pipeline->first : pipeline->last;
    while (op) {
        gk_op_state *state = gk_state_of(worker, op);
        if (input) state->input = input, state->taken = 0, state->is_busy = false;
        gk_status status = step(worker, op, state, &input);
        if (status > GK_DONE) return status;
        if (status) input = NULL;
        op = input ? op->after : op == pipeline->first ? NULL : op->before;
    }
    *out = input;
    return input ? GK_OK : GK_DONE;
}

static void release_state(const gk_op *op, gk_op_state *state) {
    if (op->kind->release) op->kind->release(op, state);
    gk_arena_release(&state->vectors);
    gk_arena_release(&state->values);
    gk_arena_release(&state->output);
}

void gk_states_clear(gk_executor *worker, const gk_pipeline *pipeline) {
    for (const gk_op *op = pipeline->first; op; op = op->after) {
        release_state(op, gk_state_of(worker, op));
        memset(gk_state_of(worker, op), 0, op->kind->state_size);
        for (size_t i = 0; i < op->inner_count; i++)
            gk_states_clear(worker, &op->inner[i]);
    }
}

void gk_states_release(gk_executor *worker) {
    for (const gk_op *op = worker->query->prepared->operators; op; op = op->older)
        release_state(op, gk_state_of(worker, op));
}
