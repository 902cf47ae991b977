#include "query/exec/count.h"

#include "query/exec/subquery.h"

/* Marking MARKS_FOR_SEARCH neighbours, and clearing them, costs as much as one search. */
enum { MARKS_FOR_SEARCH = 8, SEARCHES_BEFORE_MARKS = 4096, MEMO_PRICE = 4, SEARCHES_IN_STEP = 16 };

typedef struct {
    gk_op op;
    gk_hop hop;
    gk_row_demand demand;
    bool remembers;
    uint32_t cache;
} count_op;

typedef struct {
    gk_op_state base;
    uint64_t *counts; /* by row */
    size_t row;       /* the first that has yet to be given */
    gk_edge_cursor cursor;
    gk_buf taken;
    /* The rest is for closing a cycle. Many rows in turn start at the same vertex, and the lists of
     * neighbours are intersected by marking that one's. */
    uint64_t searches;
    uint8_t *marks;  /* by vertex: the edges to it, or UINT8_MAX if there may be more */
    gk_buf marked;   /* the vertices that have marks */
    gk_id marked_by; /* the vertex whose neighbours they are, plus one; or 0 */
} count_state;

static gk_status mark(gk_executor *worker, const gk_hop *hop, count_state *state, gk_id vertex) {
    gk_buf *marked = &state->marked;
    for (size_t i = 0; i < GK_LENGTH(gk_id, marked); i++)
        state->marks[GK_ITEMS(gk_id, marked)[i]] = 0;
    gk_status status =
        gk_edges_list(worker, &state->cursor, &hop->filter, vertex, SIZE_MAX, marked);
    const gk_id *ends = GK_ITEMS(gk_id, marked);
    for (size_t i = 0, count = GK_LENGTH(gk_id, marked); i < count; i++)
        if (state->marks[ends[i]] < UINT8_MAX) state->marks[ends[i]]++;
    state->marked_by = status ? 0 : vertex + 1;
    return status;
}

/* Marks a vertex's neighbours, if that is cheaper than so many searches. */
static gk_status consider_marking(gk_executor *worker, const gk_hop *hop, count_state *state,
                                  gk_id vertex, size_t searches) {
    uint64_t vertices = worker->graph.schema->vertices;
    uint64_t degree;
    state->searches += searches;
    if (searches < MARKS_FOR_SEARCH || state->searches < SEARCHES_BEFORE_MARKS + vertices / 256 ||
        vertices > worker->budget->limit / 16 / gk_executor_count(worker->query))
        return GK_OK;
    gk_edges_start(worker, &state->cursor, &hop->filter, vertex, GK_ANY_VERTEX);
    gk_status status = gk_edges_count(worker, &state->cursor, MARKS_FOR_SEARCH * searches, &degree);
    if (status || degree == MARKS_FOR_SEARCH * searches) return status;
    if (!state->marks && !(state->marks = gk_alloc(worker->budget, vertices, 1))) return GK_OK;
    return mark(worker, hop, state, vertex);
}

static gk_status count_one(gk_executor *worker, const count_op *own, count_state *state, gk_id from,
                           gk_id to, uint64_t *count) {
    uint64_t enough = own->demand == GK_DISTINCT_ROWS && !own->hop.rival_count ? 1 : UINT64_MAX;
    gk_edges_start(worker, &state->cursor, &own->hop.filter, from, to);
    return gk_edges_count(worker, &state->cursor, enough, count);
}

/* Counts the edges to the ends of some rows in one lane. The searches go in step, so that their
 * waits for memory overlap. Returns false if a tile is missing. */
static bool search_lane(gk_executor *worker, const gk_lane *lane, const gk_hop_columns *columns,
                        const gk_pick *rows, size_t count, uint64_t *counts) {
    gk_tile_place *places = gk_tile_places(&worker->query->caches[lane->cache]);
    const gk_id *at[SEARCHES_IN_STEP];
    const gk_id *ends[SEARCHES_IN_STEP];
    size_t sizes[SEARCHES_IN_STEP];
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        gk_id from = columns->from[rows[i]].bits;
        const gk_edge_tile *tile = gk_tile_in(places, from);
        if (!tile) return false;
        at[i] = tile->neighbours + tile->starts[from % GK_TILE];
        ends[i] = tile->neighbours + tile->starts[from % GK_TILE + 1];
        longest |= sizes[i] = (size_t)(ends[i] - at[i]);
    }
    for (; longest; longest /= 2) {
        for (size_t i = 0; i < count; sizes[i++] /= 2)
            at[i] += (at[i][sizes[i] / 2] < columns->to[rows[i]].bits) * (sizes[i] - sizes[i] / 2);
    }
    for (size_t i = 0; i < count; i++) {
        gk_id to = columns->to[rows[i]].bits;
        if (lane->skips_loops && to == columns->from[rows[i]].bits) continue;
        for (; at[i] < ends[i] && *at[i] == to; at[i]++)
            counts[rows[i]]++;
    }
    return true;
}

static gk_status search_rows(gk_executor *worker, const count_op *own, count_state *state,
                             const gk_hop_columns *columns, const gk_pick *rows, size_t count) {
    const gk_edge_filter *filter = &own->hop.filter;
    bool is_tiled = filter->lane_count > 0;
    gk_status status = GK_OK;
    for (size_t i = 0; i < count; i++)
        state->counts[rows[i]] = 0;
    for (size_t i = 0; is_tiled && i < filter->lane_count; i++)
        is_tiled = search_lane(worker, &filter->lanes[i], columns, rows, count, state->counts);
    for (size_t i = 0; !is_tiled && !status && i < count; i++)
        status = count_one(worker, own, state, columns->from[rows[i]].bits,
                           columns->to[rows[i]].bits, &state->counts[rows[i]]);
    return status;
}

static gk_status count_between(gk_executor *worker, const count_op *own, count_state *state,
                               const gk_hop_columns *columns) {
    size_t count = state->base.rows.count;
    uint64_t *counts = state->counts;
    gk_pick unmarked[GK_BATCH_ROWS];
    size_t searches = 0;
    gk_status status = GK_OK;
    for (size_t row = 0, end = 0; !status && row < count;) {
        gk_id from = columns->from[row].bits;
        while (end < count && columns->from[end].bits == from)
            end++;
        if (state->marked_by != from + 1)
            status = consider_marking(worker, &own->hop, state, from, end - row);
        const uint8_t *marks = state->marked_by == from + 1 ? state->marks : NULL;
        for (; row < end; row++) {
            unmarked[searches] = (gk_pick)row;
            searches += !marks || (counts[row] = marks[columns->to[row].bits]) == UINT8_MAX;
        }
    }
    for (size_t i = 0; !status && i < searches; i += SEARCHES_IN_STEP)
        status = search_rows(worker, own, state, columns, unmarked + i,
                             gk_min(searches - i, SEARCHES_IN_STEP));
    return status;
}

static gk_status count_degrees(gk_executor *worker, const count_op *own, count_state *state,
                               const gk_word *from) {
    const gk_lane *lane = own->hop.filter.lanes;
    bool is_plain = own->hop.filter.lane_count == 1 && !lane->skips_loops;
    gk_status status = GK_OK;
    for (size_t row = 0; !status && row < state->base.rows.count; row++) {
        gk_id vertex = from[row].bits;
        const gk_edge_tile *tile =
            is_plain ? gk_tile_of(&worker->query->caches[lane->cache], vertex) : NULL;
        if (tile)
            state->counts[row] =
                tile->starts[vertex % GK_TILE + 1] - tile->starts[vertex % GK_TILE];
        else if (row && vertex == from[row - 1].bits)
            state->counts[row] = state->counts[row - 1];
        else
            status = count_one(worker, own, state, vertex, GK_ANY_VERTEX, &state->counts[row]);
    }
    return status;
}

static bool count_edges(gk_executor *worker, const count_op *own, count_state *state,
                        const gk_hop_columns *columns) {
    if (columns->to ? count_between(worker, own, state, columns)
                    : count_degrees(worker, own, state, columns->from))
        return false;
    for (size_t row = 0; own->hop.rival_count && row < state->base.rows.count; row++) {
        if (!state->counts[row] || !gk_may_have_taken(&own->hop, columns, row)) continue;
        if (!gk_find_taken(worker, &own->hop, columns, row, &state->taken)) return false;
        state->counts[row] -= gk_min(GK_LENGTH(gk_edge, &state->taken), state->counts[row]);
    }
    return true;
}

/* Branches */

/* A tile has each vertex's count plus one, or 0. Two workers may both count a vertex, and agree. */
static void *make_memo(gk_executor *worker, const void *context, gk_id first, size_t count) {
    (void)context, (void)first;
    return gk_arena_alloc(&worker->eval.arena, count, sizeof(_Atomic uint64_t));
}

static void remember(gk_executor *worker, const count_op *own, gk_id vertex, uint64_t count) {
    gk_tiling tiling = {&worker->query->caches[own->cache], worker->graph.schema->vertices,
                        MEMO_PRICE, make_memo, NULL};
    _Atomic uint64_t *tile = gk_tile_of(tiling.tiles, vertex);
    if (tile || (tile = gk_tile_miss(worker, &tiling, vertex, 1)))
        atomic_store_explicit(&tile[vertex % GK_TILE], count + 1, memory_order_relaxed);
}

/* Returns UINT64_MAX if the count is not known. */
static uint64_t recall(gk_executor *worker, const count_op *own, gk_id vertex) {
    _Atomic uint64_t *tile = gk_tile_of(&worker->query->caches[own->cache], vertex);
    return (tile ? atomic_load_explicit(&tile[vertex % GK_TILE], memory_order_relaxed) : 0) - 1;
}

/* Runs the branch for those vertices whose counts are not known, and mostly once for each. */
static bool count_branches(gk_executor *worker, const count_op *own, count_state *state,
                           const gk_word *from) {
    gk_rows *rows = &state->base.rows;
    gk_values *starts = gk_rows_vector(rows, GK_VERTEX);
    uint64_t *found = gk_executor_take(worker, rows->arena, rows->count, sizeof *found);
    gk_pick *places = gk_executor_take(worker, rows->arena, rows->count, sizeof *places);
    gk_pick recent[GK_BATCH_ROWS] = {0};
    gk_rows root = gk_rows_root(worker, rows->arena, 0);
    if (!starts || !found || !places) return false;
    for (size_t row = 0; row < rows->count; row++)
        state->counts[row] = own->remembers ? recall(worker, own, from[row].bits) : UINT64_MAX;
    for (size_t row = 0; row < rows->count; row++) {
        if (state->counts[row] != UINT64_MAX) continue;
        gk_pick *place = &recent[gk_u64_map_hash(from[row].bits) % GK_BATCH_ROWS];
        if (!root.count || starts->words[*place].bits != from[row].bits)
            starts->words[ *place = (gk_pick)root.count++] = from[row];
        places[row] = *place;
    }
    bool any = own->demand == GK_DISTINCT_ROWS && !own->hop.rival_count;
    if (!root.count) return true;
    if (!gk_rows_set(&root, own->hop.from, starts) ||
        !gk_count_matches(&root, own->op.inner, any, found))
        return false;
    for (size_t i = 0; own->remembers && i < root.count; i++)
        remember(worker, own, starts->words[i].bits, found[i]);
    for (size_t row = 0; row < rows->count; row++)
        if (state->counts[row] == UINT64_MAX) state->counts[row] = found[places[row]];
    return true;
}

/* Edges that rows have taken already, as rows for the branch behind its first operator. */
typedef struct {
    gk_rows rows;
    gk_values *columns[3]; /* their starts, edges and ends */
    gk_value *edges;
    gk_pick *owners;
} taken_edges;

static bool subtract(const count_op *own, count_state *state, taken_edges *taken) {
    const gk_pipeline *branch = own->op.inner;
    gk_pipeline rest = {branch->first->after, branch->first->after ? branch->last : NULL, 0};
    uint64_t counts[GK_BATCH_ROWS];
    gk_rows *rows = &taken->rows;
    if (!rows->count) return true;
    if (!gk_rows_set(rows, own->hop.from, taken->columns[0]) ||
        !gk_rows_set(rows, own->hop.edge, taken->columns[1]) ||
        !gk_rows_set(rows, own->hop.to, taken->columns[2]) ||
        !gk_count_matches(rows, &rest, false, counts))
        return false;
    for (size_t i = 0; i < rows->count; i++)
        state->counts[taken->owners[i]] -= gk_min(counts[i], state->counts[taken->owners[i]]);
    *rows = gk_rows_root(rows->worker, rows->arena, 0);
    return true;
}

/* Takes away the matches that start with an edge which the row has taken already. */
static bool subtract_taken(gk_executor *worker, const count_op *own, count_state *state,
                           const gk_hop_columns *columns) {
    gk_rows *rows = &state->base.rows;
    taken_edges taken = {gk_rows_root(worker, rows->arena, 0),
                         {gk_rows_vector(rows, GK_VERTEX), gk_rows_vector(rows, GK_EDGE),
                          gk_rows_vector(rows, GK_VERTEX)},
                         gk_executor_take(worker, rows->arena, rows->count, sizeof(gk_value)),
                         gk_executor_take(worker, rows->arena, rows->count, sizeof(gk_pick))};
    if (!taken.columns[0] || !taken.columns[1] || !taken.columns[2] || !taken.edges ||
        !taken.owners)
        return false;
    for (size_t row = 0; row < rows->count; row++) {
        if (!state->counts[row] || !gk_may_have_taken(&own->hop, columns, row)) continue;
        if (!gk_find_taken(worker, &own->hop, columns, row, &state->taken)) return false;
        for (size_t i = 0; i < GK_LENGTH(gk_edge, &state->taken); i++) {
            if (taken.rows.count == rows->count && !subtract(own, state, &taken)) return false;
            size_t at = taken.rows.count++;
            taken.edges[at] = (gk_value){GK_EDGE, .as.edge = GK_ITEMS(gk_edge, &state->taken)[i]};
            taken.columns[0]->words[at] = columns->from[row];
            taken.columns[1]->words[at].value = &taken.edges[at];
            taken.columns[2]->words[at].bits =
                gk_edge_other(&taken.edges[at].as.edge, columns->from[row].bits);
            taken.owners[at] = (gk_pick)row;
        }
    }
    return subtract(own, state, &taken);
}

/* Output */

static size_t pick_each(count_state *state, gk_pick *picks) {
    size_t count = 0;
    for (; state->row < state->base.rows.count; state->row++) {
        for (uint64_t *left = &state->counts[state->row]; *left; --*left) {
            if (count == GK_BATCH_ROWS) return count;
            picks[count++] = (gk_pick)state->row;
        }
    }
    return count;
}

static size_t pick_matched(count_state *state, gk_pick *restrict picks) {
    const uint64_t *counts = state->counts;
    size_t count = 0;
    for (size_t row = 0, end = state->row = state->base.rows.count; row < end; row++) {
        picks[count] = (gk_pick)row;
        count += counts[row] > 0;
    }
    return count;
}

static bool weigh(gk_executor *worker, count_state *state, gk_rows *out) {
    const gk_values *before;
    gk_values *weights = gk_rows_vector(out, GK_INT);
    bool overflows = false;
    if (!weights || !gk_rows_find(&state->base.rows, GK_WEIGHTS, &before)) return false;
    for (size_t i = 0; i < out->count; i++)
        overflows |=
            __builtin_mul_overflow(state->counts[out->picks[i]],
                                   gk_weight_at(before, out->picks[i]), &weights->words[i].integer);
    return overflows ? gk_eval_fail_overflow(&worker->eval) : gk_rows_set(out, GK_WEIGHTS, weights);
}

static gk_status next(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                      gk_rows **out) {
    const count_op *own = (const count_op *)op;
    count_state *state = (count_state *)base;
    gk_rows *rows = &base->rows;
    gk_hop_columns columns;
    if (first) {
        state->row = 0;
        state->counts = gk_executor_take(worker, rows->arena, rows->count, sizeof(uint64_t));
        if (!state->counts || !gk_hop_columns_of(&own->hop, rows, &columns) ||
            !(op->inner
                  ? count_branches(worker, own, state, columns.from) &&
                        (!own->hop.rival_count || subtract_taken(worker, own, state, &columns))
                  : count_edges(worker, own, state, &columns)))
            return worker->failure.status;
    }
    if (state->row == rows->count) return GK_DONE;
    bool each = own->demand == GK_EACH_ROW;
    gk_pick *picks =
        gk_executor_take(worker, &base->output, each ? GK_BATCH_ROWS : rows->count, sizeof *picks);
    *out = picks ? gk_rows_pick(rows, &base->output, picks,
                                (each ? pick_each : pick_matched)(state, picks))
                 : NULL;
    return gk_status_of(worker,
                        *out && (own->demand != GK_COUNTED_ROWS || weigh(worker, state, *out)));
}

static void release(const gk_op *op, gk_op_state *base) {
    count_state *state = (count_state *)base;
    (void)op;
    gk_buf_release(&state->taken);
    gk_buf_release(&state->marked);
    gk_free(state->marks);
}

void gk_add_count_edges(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop,
                        gk_row_demand demand) {
    static const gk_op_kind kinds[] = {
        [GK_EACH_ROW] = {"Connect", sizeof(count_op), sizeof(count_state), GK_CHEAP, next, release},
        [GK_COUNTED_ROWS] = {"CountEdges", sizeof(count_op), sizeof(count_state), GK_CHEAP, next,
                             release},
        [GK_DISTINCT_ROWS] = {"AnyEdge", sizeof(count_op), sizeof(count_state), GK_CHEAP, next,
                              release}};
    count_op *op = gk_op_add(query, pipeline, &kinds[demand]);
    if (op) op->hop = *hop, op->demand = demand;
}

void gk_add_count_branch(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop,
                         gk_row_demand demand, gk_pipeline branch, bool remembers) {
    static const gk_op_kind kinds[] = {
        {"AnyMatch", sizeof(count_op), sizeof(count_state), 0, next, release},
        {"CountMatches", sizeof(count_op), sizeof(count_state), 0, next, release}};
    count_op *op = gk_op_nest(query, pipeline, &kinds[demand == GK_COUNTED_ROWS], branch);
    if (!op) return;
    op->hop = *hop;
    op->demand = demand;
    op->remembers = remembers;
    op->cache = gk_prepared_cache(query, 'c',
                                  (gk_bytes){(const uint8_t *)&op->op.state, sizeof op->op.state});
}
