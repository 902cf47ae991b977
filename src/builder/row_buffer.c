#include "builder/row_buffer.h"

#include "builder/edges/resolve.h"
#include "builder/internal.h"
#include "builder/vertices/feed.h"

enum { ENOUGH_BYTES = 32 * 1024 };

typedef struct {
    gk_origin origin;
    size_t sizes[3];
} buffered_row;

void gk_row_buffer_init(gk_row_buffer *buffer, gk_worker *worker) {
    gk_buf empty = {.budget = &worker->builder->workspace.budget};
    *buffer = (gk_row_buffer){worker, .rows = empty, .bytes = empty};
}

void gk_row_buffer_release(gk_row_buffer *buffer) {
    gk_buf_release(&buffer->rows);
    gk_buf_release(&buffer->bytes);
    buffer->count = 0;
}

static bool kinds_equal(const gk_row_kind *a, const gk_row_kind *b) {
    bool equal = a->type == b->type;
    for (size_t i = 0; i < 2; i++)
        equal &= a->ends[i].space == b->ends[i].space && a->ends[i].missing == b->ends[i].missing &&
                 a->ends[i].matching == b->ends[i].matching && a->ends[i].index == b->ends[i].index;
    return equal;
}

/* Gives an end its keys, as words if they are. */
static void set_keys(gk_end *end, const gk_bytes *keys, size_t count, uint64_t *words) {
    end->keys = (gk_key_vector){NULL, keys};
    if (!end->space || end->matching != GK_BY_KEY || !gk_key_is_word(&end->space->space)) return;
    for (size_t i = 0; i < count; i++)
        words[i] = gk_load64_big(keys[i].data);
    end->keys.words = words;
}

gk_status gk_row_buffer_flush(gk_row_buffer *buffer, gk_error *error) {
    gk_row_id row_ids[GK_BATCH_ROWS];
    uint32_t ordinals[GK_BATCH_ROWS];
    uint64_t words[2][GK_BATCH_ROWS];
    gk_bytes parts[3][GK_BATCH_ROWS];
    gk_elements elements = {gk_select_all(buffer->count), row_ids, ordinals, 0, NULL};
    const uint8_t *at = buffer->bytes.data;
    if (buffer->count == 0) return GK_OK;
    for (size_t i = 0; i < buffer->count; i++) {
        const buffered_row *row = &GK_ITEMS(buffered_row, &buffer->rows)[i];
        row_ids[i] = row->origin.row_id;
        ordinals[i] = row->origin.ordinal;
        for (size_t part = 0; part < 3; at += row->sizes[part++])
            parts[part][i] = (gk_bytes){at, row->sizes[part]};
        if (row->sizes[2]) elements.cells = parts[2];
    }
    gk_row_kind kind = buffer->kind;
    for (size_t i = 0; i < 2; i++)
        set_keys(&kind.ends[i], parts[i], buffer->count, words[i]);
    gk_status status =
        kind.type
            ? gk_feed_edges(buffer->worker, kind.type, kind.ends, &elements, error)
            : gk_feed_vertices(buffer->worker, kind.ends->space, kind.ends->keys, &elements, error);
    buffer->count = buffer->rows.size = 0;
    gk_buf_reset(&buffer->bytes, 4 * ENOUGH_BYTES);
    return status;
}

gk_status gk_row_buffer_add(gk_row_buffer *buffer, const gk_row_kind *kind, gk_origin origin,
                            const gk_bytes keys[static 2], gk_bytes cells, gk_error *error) {
    if (!kinds_equal(&buffer->kind, kind)) {
        gk_status status = gk_row_buffer_flush(buffer, error);
        if (status) return status;
        buffer->kind = *kind;
    }
    buffered_row *row = gk_buf_extend(&buffer->rows, sizeof *row);
    uint8_t *at = gk_buf_extend(&buffer->bytes, keys[0].size + keys[1].size + cells.size);
    if (!row || !at) return gk_fail_memory(error, buffer->rows.budget);
    *row = (buffered_row){origin, {keys[0].size, keys[1].size, cells.size}};
    for (size_t i = 0; i < 2; i++)
        if (keys[i].size) at = gk_copy_padded(at, keys[i]);
    if (cells.size) gk_copy_padded(at, cells);
    bool full = ++buffer->count == GK_BATCH_ROWS || buffer->bytes.size >= ENOUGH_BYTES;
    return full ? gk_row_buffer_flush(buffer, error) : GK_OK;
}
