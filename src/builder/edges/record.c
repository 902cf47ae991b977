#include "builder/edges/record.h"

gk_status gk_edge_add(gk_worker *worker, gk_sorter_id sorter, const gk_edge_body *edge,
                      gk_id vertex, gk_id neighbour, gk_error *error) {
    const gk_edge_layout *layout = &worker->builder->edge_layout;
    gk_sink *sink = &worker->sinks[sorter];
    uint64_t word = gk_edge_word(layout, vertex, edge->type, neighbour);
    size_t bucket = word >> layout->bucket_shift;
    size_t value_size = (edge->unique ? GK_ORIGIN_SIZE : 0) + edge->cells.size;
    if (value_size == 0 && gk_edge_fits_word(layout))
        return gk_sink_add_word(sink, bucket, word, error);
    uint8_t *at =
        gk_sink_add(sink, bucket, layout->key_size + edge->identity.size, value_size, error);
    if (!at) return error->status;
    at = gk_edge_key_store(layout, at, word, neighbour);
    if (edge->unique) at = gk_origin_store(gk_copy_padded(at, edge->identity), edge->origin);
    if (edge->cells.size) gk_copy_padded(at, edge->cells);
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
    for (size_t i = 0; i < type->type.identity_count; i++) {
        gk_cell cell;
        if (!gk_cells_find(cells, type->identity[i], &cell)) cell = (gk_cell){0};
        gk_buf_add_byte(out, cell.code);
        gk_buf_add_sized(out, cell.payload);
    }
}
