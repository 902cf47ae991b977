#include "query/exec/expand.h"

#include <stdlib.h>

enum { MOST_GUIDED = 1 << 14, AHEAD = 16 };

typedef struct {
    gk_op op;
    gk_hop hop;
    const gk_guide *guide;
} expand_op;

typedef struct {
    gk_op_state base;
    gk_hop_columns columns;
    const gk_values *same;   /* the edges of an earlier clause that it must take, or NULL */
    const gk_values *guides; /* the vertices from which the guide starts, or NULL */
    size_t row;
    bool is_open; /* The cursor is on that row's edges. */
    gk_edge_cursor cursor;
    gk_buf taken;
    gk_buf candidates; /* the neighbours of the guide's vertex, if it has few enough */
    gk_id guided_by;   /* that vertex plus one, or 0 */
} expand_state;

/* The batch that is being filled. */
typedef struct {
    size_t count;
    size_t room;
    gk_pick *picks;
    gk_id *ends;
    gk_value *edges; /* or NULL */
} output;

static int compare_ids(const void *a, const void *b) {
    return gk_compare_numbers(*(const gk_id *)a, *(const gk_id *)b);
}

static gk_status list_candidates(gk_executor *worker, const gk_guide *guide, expand_state *state,
                                 gk_id vertex) {
    gk_buf *list = &state->candidates;
    gk_status status =
        gk_edges_list(worker, &state->cursor, &guide->filter, vertex, MOST_GUIDED, list);
    state->guided_by = status ? 0 : vertex + 1;
    if (status || GK_LENGTH(gk_id, list) > MOST_GUIDED) return status;
    gk_id *ids = GK_ITEMS(gk_id, list);
    size_t distinct = 0;
    if (guide->filter.lane_count != 1) qsort(ids, GK_LENGTH(gk_id, list), sizeof *ids, compare_ids);
    for (size_t i = 0; i < GK_LENGTH(gk_id, list); i++)
        if (!distinct || ids[distinct - 1] != ids[i]) ids[distinct++] = ids[i];
    list->size = distinct * sizeof *ids;
    return GK_OK;
}

static gk_status open_row(gk_executor *worker, const expand_op *own, expand_state *state) {
    const gk_hop *hop = &own->hop;
    gk_edge_cursor *cursor = &state->cursor;
    size_t row = state->row;
    gk_id from = state->columns.from[row].bits;
    gk_id wanted = state->columns.to ? state->columns.to[row].bits
                   : state->same     ? gk_edge_other(&state->same->words[row].value->as.edge, from)
                                     : GK_ANY_VERTEX;
    state->is_open = true;
    if (hop->rival_count && !gk_find_taken(worker, hop, &state->columns, row, &state->taken))
        return GK_NO_MEMORY;
    gk_edges_start(worker, cursor, &hop->filter, from, wanted);
    if (!state->guides) return GK_OK;
    uint64_t degree;
    gk_id guide = state->guides->words[row].bits;
    gk_status status = gk_edges_count(worker, cursor, GK_HUB_DEGREE, &degree);
    if (!status && degree == GK_HUB_DEGREE && state->guided_by != guide + 1)
        status = list_candidates(worker, own->guide, state, guide);
    gk_vertex_list among = {GK_ITEMS(gk_id, &state->candidates), 1,
                            GK_LENGTH(gk_id, &state->candidates)};
    if (!status && degree == GK_HUB_DEGREE && among.count <= MOST_GUIDED)
        return gk_edges_start_guided(worker, cursor, &hop->filter, from, among);
    gk_edges_start(worker, cursor, &hop->filter, from, wanted);
    return status;
}

/* Takes one edge out for each that the row has taken already, and returns how many are left. */
static size_t leave_out_taken(expand_state *state, gk_id *ends, size_t count) {
    gk_edge *taken = GK_ITEMS(gk_edge, &state->taken);
    for (size_t i = GK_LENGTH(gk_edge, &state->taken); i-- > 0;) {
        gk_id end = gk_edge_other(&taken[i], state->cursor.vertex);
        size_t at = gk_neighbours_below(ends, count, end);
        if (at == count || ends[at] != end) continue;
        memmove(ends + at, ends + at + 1, (--count - at) * sizeof *ends);
        state->taken.size -= sizeof *taken;
        taken[i] = taken[GK_LENGTH(gk_edge, &state->taken)];
    }
    return count;
}

static gk_status add_ends(gk_executor *worker, expand_state *state, output *out) {
    size_t count;
    size_t room = out->room - out->count;
    gk_id *ends = out->ends + out->count;
    gk_status status = out->edges ? gk_edges_read_whole(worker, &state->cursor, room, ends,
                                                        out->edges + out->count, &count)
                                  : gk_edges_read(worker, &state->cursor, room, ends, &count);
    if (status) return status;
    if (state->taken.size) count = leave_out_taken(state, ends, count);
    gk_pick *picks = out->picks + out->count;
    /* The arena's slack takes what is written beyond the last. */
    for (size_t i = 0; i < count; i += 4)
        gk_store64((uint8_t *)(picks + i), state->row * 0x0001000100010001U);
    out->count += count;
    return GK_OK;
}

static gk_status add_edge(gk_executor *worker, expand_state *state, output *out) {
    gk_value *value = &out->edges[out->count];
    gk_edge *edge = &value->as.edge;
    gk_status status = gk_edges_next(worker, &state->cursor, edge);
    if (status) return status;
    if (state->same && state->same->words[state->row].value->as.edge.id != edge->id) return GK_OK;
    for (size_t i = 0; i < GK_LENGTH(gk_edge, &state->taken); i++)
        if ((status = gk_edges_differ(worker, &GK_ITEMS(gk_edge, &state->taken)[i], edge)))
            return status == GK_DONE ? GK_OK : status;
    value->type = GK_EDGE;
    out->ends[out->count] = gk_edge_other(edge, state->cursor.vertex);
    out->picks[out->count++] = (gk_pick)state->row;
    return GK_OK;
}

/* A vertex takes two loads that depend on each other, so each is started some rows before. */
GK_INLINE void prefetch(gk_tile_place *places, gk_id later, gk_id sooner) {
    const gk_edge_tile *tile = gk_tile_in(places, later);
    if (tile) __builtin_prefetch(&tile->starts[later % GK_TILE]);
    if ((tile = gk_tile_in(places, sooner)))
        __builtin_prefetch(tile->neighbours + tile->starts[sooner % GK_TILE]);
}

/* Adds whole rows for as long as one lane's tiles have them. Most hops need no more than this. */
static void add_from_tiles(gk_executor *worker, const gk_hop *hop, expand_state *state,
                           output *out) {
    const gk_lane *lane = hop->filter.lanes;
    size_t most = state->guides ? GK_HUB_DEGREE - 1 : SIZE_MAX;
    gk_tile_place *places = gk_tile_places(&worker->query->caches[lane->cache]);
    const gk_word *from = state->columns.from;
    gk_id *restrict ends = out->ends;
    gk_pick *restrict picks = out->picks;
    size_t count = out->count;
    size_t row = state->row;
    for (size_t last = state->base.rows.count, room = out->room; places && row < last; row++) {
        const gk_edge_tile *tile = gk_tile_in(places, from[row].bits);
        if (!tile || (hop->rival_count && gk_may_have_taken(hop, &state->columns, row))) break;
        if (row + AHEAD < last)
            prefetch(places, from[row + AHEAD].bits, from[row + AHEAD / 2].bits);
        const uint32_t *start = &tile->starts[from[row].bits % GK_TILE];
        const gk_id *neighbours = tile->neighbours + start[0];
        size_t degree = start[1] - start[0];
        if (degree > room - count || degree > most) break;
        /* Both arrays have slack, so the usual few are copied without a branch. */
        memcpy(ends + count, neighbours, 4 * sizeof *ends);
        gk_store64((uint8_t *)(picks + count), row * 0x0001000100010001U);
        for (size_t i = 4; i < degree; i += 4) {
            memcpy(ends + count + i, neighbours + i, 4 * sizeof *ends);
            gk_store64((uint8_t *)(picks + count + i), row * 0x0001000100010001U);
        }
        count += degree;
    }
    out->count = count;
    state->row = row;
}

static gk_status fill(gk_executor *worker, const expand_op *own, expand_state *state, output *out) {
    const gk_hop *hop = &own->hop;
    bool is_plain = hop->filter.lane_count == 1 && !hop->filter.lanes->skips_loops &&
                    !hop->gives_edge && !hop->to_is_known;
    while (out->count < out->room) {
        if (!state->is_open && is_plain) add_from_tiles(worker, hop, state, out);
        if (state->row == state->base.rows.count || out->count == out->room) break;
        gk_status status = state->is_open ? GK_OK : open_row(worker, own, state);
        bool singly = out->edges && ((hop->filter.with_ids && hop->filter.directions[GK_IN]) ||
                                     state->same || state->taken.size);
        while (!status && out->count < out->room)
            status = (singly ? add_edge : add_ends)(worker, state, out);
        if (status > GK_DONE) return status;
        if (status) state->is_open = false, state->row++;
    }
    return out->count ? GK_OK : GK_DONE;
}

static bool start(const expand_op *own, expand_state *state) {
    gk_rows *rows = &state->base.rows;
    size_t same_as = own->hop.element->same_as;
    state->row = state->is_open = false;
    state->same = same_as == GK_NO_SLOT ? NULL : gk_rows_get(rows, same_as);
    state->guides = own->guide ? gk_rows_get(rows, own->guide->from) : NULL;
    return gk_hop_columns_of(&own->hop, rows, &state->columns);
}

static gk_status next(gk_executor *worker, const gk_op *op, gk_op_state *base, bool first,
                      gk_rows **rows) {
    const expand_op *own = (const expand_op *)op;
    const gk_hop *hop = &own->hop;
    expand_state *state = (expand_state *)base;
    gk_arena *arena = &base->output;
    if (first && !start(own, state)) return GK_NO_MEMORY;
    if (state->row == base->rows.count) return GK_DONE;
    output out = {.room = gk_output_room(base)};
    gk_values *ends = gk_values_new(worker, arena, out.room + 4, GK_VERTEX);
    gk_values *edges = hop->gives_edge ? gk_values_new(worker, arena, out.room, GK_EDGE) : NULL;
    out.picks = gk_executor_take(worker, arena, out.room + 4, sizeof(gk_pick));
    out.edges = edges ? gk_executor_take(worker, arena, out.room, sizeof(gk_value)) : NULL;
    if (!ends || !out.picks || (hop->gives_edge && !out.edges)) return GK_NO_MEMORY;
    out.ends = &ends->words->bits;
    gk_status status = fill(worker, own, state, &out);
    if (status) return status;
    for (size_t i = 0; edges && i < out.count; i++)
        edges->words[i].value = &out.edges[i];
    *rows = gk_rows_pick(&base->rows, arena, out.picks, out.count);
    return gk_status_of(worker, *rows && (hop->to_is_known || gk_rows_set(*rows, hop->to, ends)) &&
                                    (!edges || gk_rows_set(*rows, hop->edge, edges)));
}

static void release(const gk_op *op, gk_op_state *state) {
    (void)op;
    gk_buf_release(&((expand_state *)state)->taken);
    gk_buf_release(&((expand_state *)state)->candidates);
}

void gk_add_expand(gk_prepared *query, gk_pipeline *pipeline, const gk_hop *hop,
                   const gk_guide *guide) {
    static const gk_op_kind kind = {
        "Expand", sizeof(expand_op), sizeof(expand_state), GK_CHEAP, next, release};
    expand_op *op = gk_op_add(query, pipeline, &kind);
    if (op) op->hop = *hop, op->guide = guide;
}
