#include "builder/edges/record.h"

/* Adds a record with an edge's key, and returns where its value goes, or NULL. */
static uint8_t *add_record(gk_sink *sink, const gk_edge_layout *layout, gk_edge_triple edge,
                           gk_bytes identity, size_t value_size, gk_error *error) {
    uint64_t word = gk_edge_word(layout, edge.from, edge.type, edge.to);
    uint8_t *at = gk_sink_add(sink, word >> layout->bucket_shift, layout->key_size + identity.size,
                              value_size, error);
    if (at) at = gk_edge_key_store(layout, at, word, edge.to);
    return at && identity.size ? gk_copy_padded(at, identity) : at;
}

/* A replacement has the neighbour 0 and no origin, so it sorts before the edges that it replaces.
 */
static gk_status add_replacement(gk_worker *worker, const gk_edge_body *edge, gk_id from,
                                 gk_error *error) {
    uint8_t limit[GK_ORIGIN_SIZE];
    gk_origin_store(limit, edge->action == GK_ACTION_SUPERSEDE ? edge->origin
                                                               : (gk_origin){GK_BASE_ROW + 1, 0});
    uint8_t *at = add_record(&worker->sinks[GK_OUTGOING], &worker->builder->edge_layout,
                             (gk_edge_triple){from, edge->type->number, 0}, (gk_bytes){0},
                             GK_ORIGIN_SIZE + gk_cell_size(sizeof limit), error);
    if (!at) return error->status;
    gk_cell_store(gk_origin_store(at, (gk_origin){0}),
                  (gk_cell){GK_ACTION_REPLACE, GK_ACTION_CELL, {limit, sizeof limit}});
    return GK_OK;
}

static bool needs_mark(const gk_edge_body *edge) {
    const gk_type_entry *type = edge->type;
    if (!type->type.unique) return type->match || edge->action == GK_ACTION_UPDATE;
    return type->type.identity_count && !type->hidden_identity;
}

gk_status gk_edge_add(gk_worker *worker, const gk_edge_body *edge, gk_id from, gk_id to,
                      gk_error *error) {
    const gk_builder *builder = worker->builder;
    const gk_edge_layout *layout = &builder->edge_layout;
    gk_sink *sink = &worker->sinks[GK_OUTGOING];
    if (edge->action >= GK_ACTION_REPLACE) return add_replacement(worker, edge, from, error);
    if (needs_mark(edge)) gk_edge_mark(&builder->marks, edge->type, from, to);
    bool has_origin = gk_edge_has_origin(builder, edge->type);
    size_t value_size =
        (has_origin ? GK_ORIGIN_SIZE : 0) + gk_action_size(edge->action) + edge->cells.size;
    if (value_size + edge->identity.size == 0 && gk_edge_fits_word(layout)) {
        uint64_t word = gk_edge_word(layout, from, edge->type->number, to);
        return gk_sink_add_word(sink, word >> layout->bucket_shift, word, error);
    }
    uint8_t *at = add_record(sink, layout, (gk_edge_triple){from, edge->type->number, to},
                             edge->identity, value_size, error);
    if (!at) return error->status;
    if (has_origin) at = gk_action_store(gk_origin_store(at, edge->origin), edge->action);
    if (edge->cells.size) gk_copy_padded(at, edge->cells);
    return GK_OK;
}

gk_status gk_edges_add_incoming(gk_worker *worker, const gk_edge_triple *edges, size_t count,
                                bool removes, gk_error *error) {
    gk_edge_layout layout = worker->builder->edge_layout;
    gk_sink *sink = &worker->sinks[GK_INCOMING];
    uint64_t words[GK_CHUNK_EDGES];
    if (!worker->builder->writer) return GK_OK;
    if (gk_edge_fits_word(&layout) && !removes) {
        for (size_t i = 0; i < count; i++)
            words[i] = gk_edge_word(&layout, edges[i].to, edges[i].type, edges[i].from);
        return gk_sink_add_words(sink, layout.bucket_shift, words, count, error);
    }
    for (size_t i = 0; i < count; i++) {
        gk_edge_triple turned = {edges[i].to, edges[i].type, edges[i].from};
        uint8_t *at = add_record(sink, &layout, turned, (gk_bytes){0}, removes, error);
        if (!at) return error->status;
        if (removes) *at = 0;
    }
    return GK_OK;
}

gk_status gk_edges_add_words(gk_worker *worker, const uint64_t *words, const gk_bytes *cells,
                             size_t count, gk_error *error) {
    gk_sink *sink = &worker->sinks[GK_OUTGOING];
    unsigned shift = worker->builder->edge_layout.bucket_shift;
    if (!cells) return gk_sink_add_words(sink, shift, words, count, error);
    for (size_t i = 0; i < count; i++) {
        uint8_t *at = gk_sink_add(sink, words[i] >> shift, sizeof *words, cells[i].size, error);
        if (!at) return error->status;
        at = gk_store_number(at, words[i], sizeof *words);
        if (cells[i].size) gk_copy_padded(at, cells[i]);
    }
    return GK_OK;
}

void gk_edge_add_identity(gk_buf *out, const gk_type_entry *type, gk_bytes cells) {
    cells = gk_cells_after_changes(cells);
    for (size_t i = 0; i < type->type.identity_count; i++) {
        gk_cell cell;
        if (!gk_cells_find(cells, type->identity[i], &cell)) cell = (gk_cell){0};
        gk_buf_add_byte(out, cell.code);
        gk_buf_add_sized(out, cell.payload);
    }
}
