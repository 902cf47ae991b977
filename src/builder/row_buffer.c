#include "builder/row_buffer.h"

#include "builder/edges/resolve.h"
#include "builder/internal.h"
#include "builder/vertices/feed.h"

enum { ENOUGH_BYTES = 32 * 1024 };

typedef struct {
    gk_origin origin;
    uint64_t kind_number;
    size_t kind; /* in the buffer's kinds */
    size_t sizes[3];
} buffered_row;

gk_status gk_feed_rows(gk_worker *worker, const gk_row_kind *kind, const gk_elements *rows,
                       gk_error *error) {
    return kind->type ? gk_feed_edges(worker, kind->type, kind->ends, rows, error)
                      : gk_feed_vertices(worker, kind->ends->space, kind->ends->keys, rows, error);
}

void gk_row_buffer_init(gk_row_buffer *buffer, gk_worker *worker) {
    gk_buf empty = {.budget = &worker->builder->workspace.budget};
    *buffer = (gk_row_buffer){worker, .kinds = empty, .rows = empty, .bytes = empty};
}

void gk_row_buffer_release(gk_row_buffer *buffer) {
    gk_buf_release(&buffer->kinds);
    gk_buf_release(&buffer->rows);
    gk_buf_release(&buffer->bytes);
    buffer->count = 0;
}

/* Returns a number that no other kind has. An index stands for its key space too. */
static uint64_t number_of(const gk_row_kind *kind) {
    if (!kind->type) return (uint64_t)kind->ends->space->number << 3 | kind->action;
    uint64_t number = kind->type->number + 1U;
    for (const gk_end *end = kind->ends; end < kind->ends + 2; end++) {
        number =
            number << 16 | (end->matching == GK_BY_KEY ? end->space->number : end->index->number);
        number = number << 6 | end->matching << 2 | end->missing;
    }
    return number << 3 | kind->action;
}

/* The rows of a buffer, by column. */
typedef struct {
    gk_row_id row_ids[GK_BATCH_ROWS];
    uint32_t ordinals[GK_BATCH_ROWS];
    uint64_t kind_numbers[GK_BATCH_ROWS];
    uint64_t words[2][GK_BATCH_ROWS];
    gk_bytes parts[3][GK_BATCH_ROWS]; /* the two keys, and the cells */
} row_columns;

static void transpose(const gk_row_buffer *buffer, row_columns *out) {
    const uint8_t *at = buffer->bytes.data;
    for (size_t i = 0; i < buffer->count; i++) {
        const buffered_row *row = &GK_ITEMS(buffered_row, &buffer->rows)[i];
        out->row_ids[i] = row->origin.row_id;
        out->ordinals[i] = row->origin.ordinal;
        out->kind_numbers[i] = row->kind_number;
        for (size_t part = 0; part < 3; at += row->sizes[part++])
            out->parts[part][i] = (gk_bytes){at, row->sizes[part]};
    }
}

/* Gives an end its keys, as words if they are. */
static void set_keys(gk_end *end, const gk_bytes *keys, gk_selection selection, uint64_t *words) {
    end->keys = (gk_key_vector){NULL, keys};
    if (!end->space || end->matching != GK_BY_KEY || !gk_key_is_word(&end->space->space)) return;
    for (size_t i = 0; i < selection.count; i++)
        words[selection.rows[i]] = gk_load64_big(keys[selection.rows[i]].data);
    end->keys.words = words;
}

static gk_status feed_group(const gk_row_buffer *buffer, row_columns *columns, gk_selection group,
                            gk_error *error) {
    size_t first = GK_ITEMS(buffered_row, &buffer->rows)[group.rows[0]].kind;
    gk_row_kind kind = GK_ITEMS(gk_row_kind, &buffer->kinds)[first];
    gk_elements elements = {group, columns->row_ids, columns->ordinals, .action = kind.action};
    for (size_t i = 0; !elements.cells && i < group.count; i++)
        if (columns->parts[2][group.rows[i]].size) elements.cells = columns->parts[2];
    for (size_t i = 0; i < 2; i++)
        set_keys(&kind.ends[i], columns->parts[i], group, columns->words[i]);
    return gk_feed_rows(buffer->worker, &kind, &elements, error);
}

gk_status gk_row_buffer_flush(gk_row_buffer *buffer, gk_error *error) {
    row_columns columns;
    gk_arena arena = {.budget = buffer->rows.budget};
    gk_selection all = gk_select_all(buffer->count);
    size_t count = GK_LENGTH(gk_row_kind, &buffer->kinds);
    transpose(buffer, &columns);
    const gk_selection *groups =
        count > 1 ? gk_group_rows(all, columns.kind_numbers, &arena, &count) : &all;
    gk_status status = groups ? GK_OK : gk_fail_memory(error, arena.budget);
    for (size_t i = 0; !status && i < count; i++)
        status = feed_group(buffer, &columns, groups[i], error);
    gk_arena_release(&arena);
    buffer->count = buffer->kinds.size = buffer->rows.size = 0;
    gk_buf_reset(&buffer->bytes, 4 * ENOUGH_BYTES);
    return status;
}

gk_status gk_row_buffer_append(gk_row_buffer *buffer, const gk_row_kind *kind, gk_origin origin,
                               const gk_bytes keys[static 2], gk_bytes cells, gk_error *error) {
    uint64_t number = number_of(kind);
    buffered_row *row = gk_buf_extend(&buffer->rows, sizeof *row);
    uint8_t *at = gk_buf_extend(&buffer->bytes, keys[0].size + keys[1].size + cells.size);
    if (row && at && (buffer->count == 0 || row[-1].kind_number != number))
        gk_buf_add(&buffer->kinds, kind, sizeof *kind);
    if (!row || !at || buffer->kinds.failed) return gk_fail_memory(error, buffer->rows.budget);
    *row = (buffered_row){origin,
                          number,
                          GK_LENGTH(gk_row_kind, &buffer->kinds) - 1,
                          {keys[0].size, keys[1].size, cells.size}};
    for (size_t i = 0; i < 2; i++)
        if (keys[i].size) at = gk_copy_padded(at, keys[i]);
    if (cells.size) gk_copy_padded(at, cells);
    buffer->count++;
    return GK_OK;
}

bool gk_row_buffer_is_full(const gk_row_buffer *buffer) {
    return buffer->count == GK_BATCH_ROWS || buffer->bytes.size >= ENOUGH_BYTES;
}

gk_status gk_row_buffer_add(gk_row_buffer *buffer, const gk_row_kind *kind, gk_origin origin,
                            const gk_bytes keys[static 2], gk_bytes cells, gk_error *error) {
    gk_status status = gk_row_buffer_append(buffer, kind, origin, keys, cells, error);
    return !status && gk_row_buffer_is_full(buffer) ? gk_row_buffer_flush(buffer, error) : status;
}
