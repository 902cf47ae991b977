#include "query/exec/find.h"

#include <stdlib.h>

#include "query/exec/chunk_ranges.h"
#include "query/exec/edge_cursor.h"
#include "query/exec/hash_join.h"
#include "query/exec/index_seek.h"
#include "query/pattern_functions.h"
#include "store/catalog/index_entry.h"
#include "store/scan/reader.h"
#include "value/parse/digits.h"
#include "value/scan.h"

enum { MOST_BOUNDS = 4 };

typedef struct {
    gk_op op;
    gk_find find;
} find_op;

typedef struct {
    gk_op_state base;
    gk_row_loader loader;
    size_t row;
    size_t started; /* accesses, for that row */
    gk_buf spans;
    size_t next_span;
    gk_span span; /* what is left of the current span */
    bool is_scan;
    gk_id checked; /* The scan has no chunk to pass over before this vertex. */
    gk_scan_bound bounds[MOST_BOUNDS];
    size_t bound_count;
    gk_hash_join *hashes; /* for each access */
    gk_key_cursor entries;
} find_state;

static void add_vertex(gk_buf *spans, const gk_schema *schema, gk_id id) {
    if (id < schema->vertices) gk_buf_add(spans, &(gk_span){id, id + 1}, sizeof(gk_span));
}

/* Returns the id that a value could equal, or else one that no element has. */
static gk_id id_in(const gk_value *value) {
    int64_t id;
    if (value->type == GK_VERTEX || value->type == GK_INT) return value->as.vertex;
    if (value->type == GK_FLOAT && value->as.real >= 0 && value->as.real < 0x1p63)
        return (gk_id)value->as.real;
    if (value->type != GK_STRING) return GK_ANY_VERTEX;
    gk_bytes text = gk_value_text(value);
    gk_scan_text(&text, GK_EDGE_MARK);
    return gk_parse_plain_int(text, &id) ? (gk_id)id : GK_ANY_VERTEX;
}

static bool add_ends(gk_buf *spans, const gk_schema *schema, const gk_edge *edge) {
    add_vertex(spans, schema, edge->from);
    add_vertex(spans, schema, edge->to);
    return true;
}

/* Adds the vertex that a value, or each item of a list, names. An edge stands for its two ends, and
 * with `by_edge` so does its id. */
static bool add_identified(gk_executor *worker, gk_buf *spans, bool by_edge,
                           const gk_value *value) {
    const gk_schema *schema = worker->graph.schema;
    for (size_t i = 0; value->type == GK_LIST && i < value->as.list.count; i++)
        if (!gk_eval_tick(&worker->eval) ||
            !add_identified(worker, spans, by_edge, &value->as.list.items[i]))
            return false;
    if (value->type == GK_EDGE) return add_ends(spans, schema, &value->as.edge);
    gk_id id = id_in(value);
    if (!by_edge) return add_vertex(spans, schema, id), true;
    gk_edge edge = {.id = id};
    return id >= schema->edges ||
           (!gk_edge_find(worker->graph.reader->store, &edge, &worker->failure) &&
            add_ends(spans, schema, &edge));
}

static int compare_spans(const void *a, const void *b) {
    return gk_compare_numbers(((const gk_span *)a)->first, ((const gk_span *)b)->first);
}

static void merge_spans(gk_buf *buffer) {
    gk_span *spans = GK_ITEMS(gk_span, buffer);
    size_t count = GK_LENGTH(gk_span, buffer);
    size_t last = 0;
    if (count < 2) return;
    qsort(spans, count, sizeof *spans, compare_spans);
    for (size_t i = 1; i < count; i++) {
        if (spans[i].first > spans[last].end) spans[++last] = spans[i];
        spans[last].end = gk_max(spans[last].end, spans[i].end);
    }
    buffer->size = (last + 1) * sizeof *spans;
}

/* Replaces the position of an index entry with the vertex that the entry ends with. */
static bool read_entry(gk_executor *worker, find_state *state, const gk_key_space *space,
                       gk_id *vertex) {
    if (!gk_eval_tick(&worker->eval) || gk_keys_move_to(&state->entries, *vertex, &worker->failure))
        return false;
    *vertex = gk_index_entry_vertex(gk_buf_bytes(&state->entries.key));
    return *vertex - space->first < space->count ||
           !gk_fail_malformed(&worker->failure, state->entries.table);
}

static bool seek(gk_executor *worker, find_state *state, const gk_access *access, gk_buf *spans) {
    state->entries.table = &worker->graph.reader->store->tables[GK_TABLE_INDEX];
    return gk_index_seek(
        worker, access,
        access->kind == GK_ACCESS_KEY ? &worker->graph.reader->keys : &state->entries, spans);
}

/* The branches may find the same vertex, so entries of indexes are turned into vertices first. */
static bool seek_each(gk_executor *worker, find_state *state, const gk_access *access) {
    gk_buf entries = {.budget = worker->budget};
    bool found = true;
    for (const gk_access *branch = access->branches;
         found && branch < access->branches + access->branch_count; branch++) {
        entries.size = 0;
        found =
            seek(worker, state, branch, branch->kind == GK_ACCESS_KEY ? &state->spans : &entries);
        for (size_t i = 0; found && i < GK_LENGTH(gk_span, &entries); i++) {
            gk_span span = GK_ITEMS(gk_span, &entries)[i];
            for (gk_id vertex; found && !state->spans.failed && (vertex = span.first++) < span.end;)
                if ((found = read_entry(worker, state, access->space, &vertex)))
                    add_vertex(&state->spans, worker->graph.schema, vertex);
        }
    }
    state->spans.failed |= entries.failed;
    gk_buf_release(&entries);
    return found;
}

/* Returns GK_DONE if the key space must be scanned. */
static gk_status search(gk_executor *worker, const gk_find *find, find_state *state,
                        size_t number) {
    const gk_access *access = &find->accesses[number];
    gk_value value;
    bool may_hold = true;
    if (find->dynamic_label && access->space &&
        !gk_dynamic_label_may_hold(&worker->eval, find->dynamic_label, access->space, &may_hold)) {
        if (worker->failure.status != GK_BAD_DATA) return worker->failure.status;
        gk_eval_recover(&worker->eval); /* The condition fails too, and says where. */
        may_hold = true;
    }
    if (!may_hold) return GK_OK;
    switch (access->kind) {
    case GK_ACCESS_KEY:
    case GK_ACCESS_INDEX: return gk_status_of(worker, seek(worker, state, access, &state->spans));
    case GK_ACCESS_UNION: return gk_status_of(worker, seek_each(worker, state, access));
    case GK_ACCESS_HASH:
        if (!state->hashes &&
            !(state->hashes = gk_alloc(worker->budget, find->access_count, sizeof(gk_hash_join))))
            return gk_executor_fail_memory(worker);
        return gk_hash_join_probe(worker, find->slot, access, &state->hashes[number],
                                  &state->spans);
    case GK_ACCESS_ID:
        return gk_status_of(
            worker, gk_evaluate(&worker->eval, access->equal[0]->value, &value) &&
                        add_identified(worker, &state->spans, access->equal[0]->by_edge, &value));
    default: return GK_DONE;
    }
}

/* Moves on until `span` is not empty. Returns GK_DONE after the row's last access path. */
static gk_status next_span(gk_executor *worker, const gk_find *find, find_state *state) {
    while (state->span.first >= state->span.end) {
        if (state->next_span < GK_LENGTH(gk_span, &state->spans)) {
            state->span = GK_ITEMS(gk_span, &state->spans)[state->next_span++];
            continue;
        }
        if (state->started == find->access_count) return GK_DONE;
        const gk_key_space *space = find->accesses[state->started].space;
        gk_arena mark = worker->eval.arena;
        state->spans.size = state->next_span = state->checked = 0;
        gk_load_row(worker, state->loader, state->row);
        gk_status status = search(worker, find, state, state->started++);
        if (status > GK_DONE) return status;
        if (state->spans.failed) return gk_executor_fail_memory(worker);
        gk_arena_rewind(&worker->eval.arena, &mark);
        merge_spans(&state->spans);
        if ((state->is_scan = status == GK_DONE))
            state->span = (gk_span){space->first, space->first + space->count};
    }
    return GK_OK;
}

static bool load_access(find_state *state, const gk_access *access) {
    gk_rows *rows = &state->base.rows;
    bool added = (!access->low || gk_loader_add(&state->loader, rows, access->low->value)) &&
                 (!access->high || gk_loader_add(&state->loader, rows, access->high->value));
    for (size_t i = 0; added && i < access->equal_count; i++)
        added = gk_loader_add(&state->loader, rows, access->equal[i]->value);
    for (size_t i = 0; added && i < access->branch_count; i++)
        added = load_access(state, &access->branches[i]);
    return added;
}

/* A bound whose value fails is left to the condition, which may never be reached. */
static bool start(gk_executor *worker, const gk_find *find, find_state *state) {
    state->loader = NULL;
    state->spans.budget = worker->budget;
    state->row = state->started = state->spans.size = state->next_span = state->span.end =
        state->bound_count = 0;
    for (const gk_property_filter *at = find->constraints; at && state->bound_count < MOST_BOUNDS;
         at = at->next) {
        gk_scan_bound *bound = &state->bounds[state->bound_count];
        if (!at->field || at->field->in_key || at->field->strict_errors[0] ||
            at->relation == GK_IS_AMONG || at->relation == GK_STARTS_WITH ||
            !gk_is_constant(at->value))
            continue;
        bound->constraint = at;
        state->bound_count += gk_evaluate(&worker->eval, at->value, &bound->value);
        if (worker->failure.status == GK_BAD_DATA) gk_eval_recover(&worker->eval);
    }
    if (find->dynamic_label)
        gk_loader_add(&state->loader, &state->base.rows, find->dynamic_label->arguments[1]);
    for (size_t i = 0; !worker->failure.status && i < find->access_count; i++)
        load_access(state, &find->accesses[i]);
    return !worker->failure.status;
}

/* Takes vertices from the current span, and returns how many. */
static size_t take(gk_executor *worker, const gk_find *find, find_state *state, size_t room,
                   gk_id *restrict vertices) {
    const gk_access *access = &find->accesses[state->started - 1];
    bool skips = state->is_scan && state->bound_count;
    if (skips && state->span.first >= state->checked &&
        !gk_skip_chunks(worker, state->bounds, state->bound_count, &state->span, &state->checked))
        return 0;
    gk_id first = state->span.first;
    size_t count = gk_min((skips ? state->checked : state->span.end) - first, room);
    state->span.first += count;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        vertices[i] = first + i;
    for (size_t i = 0; access->kind == GK_ACCESS_INDEX && i < count; i++)
        if (!read_entry(worker, state, access->space, &vertices[i])) return 0;
    return count;
}

static gk_status next(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                      gk_rows **out) {
    const gk_find *find = &((const find_op *)op)->find;
    find_state *state = (find_state *)base;
    if (first && !start(worker, find, state)) return worker->failure.status;
    if (state->row == base->rows.count) return GK_DONE;
    size_t room = gk_output_room(base);
    gk_values *vertices = gk_values_new(worker, &base->output, room, GK_VERTEX);
    gk_pick *picks = gk_executor_take(worker, &base->output, room, sizeof *picks);
    size_t count = 0;
    if (!vertices || !picks) return GK_NO_MEMORY;
    while (count < room && state->row < base->rows.count) {
        gk_status status = next_span(worker, find, state);
        size_t taken =
            status ? 0 : take(worker, find, state, room - count, &vertices->words[count].bits);
        if (worker->failure.status) return worker->failure.status;
        if (status) state->row++, state->started = 0;
        for (size_t i = 0; base->rows.count > 1 && i < taken; i++)
            picks[count + i] = (gk_pick)state->row;
        if (taken) vertices->is_sequence = !count && state->is_scan;
        count += taken;
    }
    if (!count) return GK_DONE;
    *out = base->rows.count > 1 ? gk_rows_pick(&base->rows, &base->output, picks, count)
                                : gk_rows_repeat(&base->rows, &base->output, count);
    return gk_status_of(worker, *out && gk_rows_set(*out, find->slot, vertices));
}

static void release(const gk_op *op, gk_op_state *base) {
    find_state *state = (find_state *)base;
    for (size_t i = 0; state->hashes && i < ((const find_op *)op)->find.access_count; i++)
        gk_hash_join_release(&state->hashes[i]);
    gk_free(state->hashes);
    gk_buf_release(&state->spans);
    gk_keys_release(&state->entries);
}

void gk_add_find(gk_prepared *query, gk_pipeline *pipeline, const gk_find *find) {
    static const gk_op_kind kind = {"Find", sizeof(find_op), sizeof(find_state), 0, next, release};
    find_op *op = gk_op_add(query, pipeline, &kind);
    if (op) op->find = *find;
}

typedef struct {
    gk_op op;
    uint64_t count;
} count_op;

static gk_status multiply(gk_executor *worker, const gk_op *op, gk_op_state *state, bool first,
                          gk_rows **out) {
    uint64_t count = ((const count_op *)op)->count;
    gk_rows *rows = *out = &state->rows;
    gk_values *weights = gk_rows_vector(rows, GK_INT);
    const gk_values *before;
    (void)first;
    if (!weights || !gk_rows_find(rows, GK_WEIGHTS, &before)) return GK_NO_MEMORY;
    for (size_t row = 0; row < rows->count; row++)
        if (__builtin_mul_overflow(gk_weight_at(before, row), count, &weights->words[row].integer))
            return gk_status_of(worker, gk_eval_fail_overflow(&worker->eval));
    return count ? gk_status_of(worker, gk_rows_set(rows, GK_WEIGHTS, weights)) : GK_DONE;
}

void gk_add_known_count(gk_prepared *query, gk_pipeline *pipeline, uint64_t count) {
    static const gk_op_kind kind = {
        "KnownCount", sizeof(count_op), sizeof(gk_op_state), GK_ONE_BATCH | GK_CHEAP, multiply,
        NULL};
    count_op *op = gk_op_add(query, pipeline, &kind);
    if (op) op->count = count;
}
