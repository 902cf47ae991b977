#include "builder/vertices/feed.h"

#include "builder/internal.h"

/* Adds a record with a vertex's key. Returns where its value goes, or NULL. */
GK_INLINE uint8_t *add_record(gk_sink *sink, uint16_t space, gk_key_vector keys, size_t row,
                              size_t value_size, gk_error *error) {
    uint8_t *at = gk_sink_add(sink, 0, GK_NUMBER_SIZE + (keys.words ? 8 : keys.bytes[row].size),
                              value_size, error);
    if (!at) return NULL;
    at = gk_store_number(at, space, GK_NUMBER_SIZE);
    return keys.words ? gk_store_number(at, keys.words[row], 8)
                      : gk_copy_padded(at, keys.bytes[row]);
}

gk_status gk_feed_vertices(gk_worker *worker, const gk_space_entry *space, gk_key_vector keys,
                           const gk_elements *vertices, gk_error *error) {
    gk_elements own = *vertices;
    size_t head_size = GK_ORIGIN_SIZE + gk_action_size(own.action);
    for (size_t i = 0; i < own.selection.count; i++) {
        size_t row = own.selection.rows[i];
        gk_bytes cells = gk_element_cells(&own, row);
        uint8_t *at = add_record(&worker->sinks[GK_VERTICES], space->number, keys, row,
                                 head_size + cells.size, error);
        if (!at) return error->status;
        at = gk_action_store(gk_origin_store(at, gk_element_origin(&own, row)), own.action);
        if (cells.size) gk_copy_padded(at, cells);
    }
    if (own.action == GK_ACTION_ADD) worker->vertices.read += own.selection.count;
    return GK_OK;
}

void gk_feed_label(gk_buf *cells, size_t start, const gk_space_entry *space, uint16_t label) {
    if (gk_space_gives_label(space, label)) return;
    gk_cells_add_label(cells, start, label);
    if (!space->has_own_labels) ((gk_space_entry *)space)->has_own_labels = true;
}

gk_status gk_feed_implied_vertices(gk_worker *worker, const gk_space_entry *space,
                                   gk_key_vector keys, const gk_elements *edges, gk_error *error) {
    uint16_t rows[GK_BATCH_ROWS];
    if (worker->builder->has_changes) {
        gk_elements vertices = *edges;
        vertices.cells = NULL;
        vertices.action = GK_ACTION_IMPLY;
        return gk_feed_vertices(worker, space, keys, &vertices, error);
    }
    size_t count =
        gk_key_filter_apply(&worker->implied, space->number, keys, edges->selection, rows);
    for (size_t i = 0; i < count; i++)
        if (!add_record(&worker->sinks[GK_VERTICES], space->number, keys, rows[i], 0, error))
            return error->status;
    return GK_OK;
}
