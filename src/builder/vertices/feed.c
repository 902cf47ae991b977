#include "builder/vertices/feed.h"

#include "builder/internal.h"

gk_status gk_feed_vertex(gk_worker *worker, const gk_space_entry *space, gk_origin origin,
                         gk_bytes key, gk_bytes cells, gk_error *error) {
    uint8_t *at = gk_sink_add(&worker->sinks[GK_VERTICES], 0, GK_NUMBER + key.size,
                              GK_ORIGIN_SIZE + cells.size, error);
    if (!at) return error->status;
    at = gk_copy_padded(gk_store_number(at, space->number, GK_NUMBER), key);
    gk_copy_padded(gk_origin_store(at, origin), cells);
    worker->vertices.read++;
    return GK_OK;
}

void gk_feed_label(gk_buf *cells, size_t start, const gk_space_entry *space, uint16_t label) {
    for (size_t i = 0; i < space->space.label_count; i++)
        if (space->labels[i] == label) return;
    gk_cells_add_label(cells, start, label);
}

gk_status gk_feed_implied_vertex(gk_worker *worker, const gk_space_entry *space, gk_bytes key,
                                 gk_error *error) {
    uint8_t *at = gk_sink_add(&worker->sinks[GK_VERTICES], 0, GK_NUMBER + key.size, 0, error);
    if (at) gk_copy_padded(gk_store_number(at, space->number, GK_NUMBER), key);
    return at ? GK_OK : error->status;
}
