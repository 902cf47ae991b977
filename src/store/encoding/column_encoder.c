#include "store/encoding/column_encoder.h"

#include "store/container/chunk_buffer.h"
#include "store/encoding/presence.h"
#include "store/encoding/value_range.h"

/* To read a whole row is to visit every column of its chunk. Where most names are rare, more rows
 * bring more columns, and so a group is cut into chunks that have at most twice as many columns as
 * a short run of rows has. */
enum { SHORT_RUN = 256, FEW_COLUMNS = 64 };

static void add_column(gk_array_encoder *encoder, gk_buf *out, const gk_group_column *column,
                       size_t row_count) {
    const gk_array *values = &column->values;
    bool plain = gk_array_is_small(values);
    gk_buf_add_varint(out, column->name);
    gk_buf_add_byte(out, plain ? values->code : values->code | GK_TAGGED_COLUMN);
    gk_buf_add_varint(out, values->count);
    size_t body = out->size;
    gk_presence_add(out, column, row_count, plain, &encoder->scratch);
    if (!plain && gk_type_code_has_range(values->code)) {
        gk_value_range range = gk_value_range_of(values);
        gk_value_range_add(out, values->code, &range);
    }
    if (values->code != GK_LABEL) (plain ? gk_array_add_plain : gk_array_add)(encoder, out, values);
    gk_buf_size_from(out, body);
}

/* Estimates how many of a group's columns so many consecutive rows have. */
static size_t columns_among(const gk_column_group *group, size_t rows) {
    size_t sum = 0;
    for (size_t i = 0; i < group->column_count; i++)
        sum += gk_min(group->columns[i].values.count * rows, group->row_count);
    return sum / group->row_count;
}

static size_t rows_per_chunk(const gk_column_group *group) {
    size_t most = gk_max(2 * columns_among(group, SHORT_RUN), FEW_COLUMNS);
    size_t rows = group->row_count;
    while (columns_among(group, rows) > most)
        rows = (rows + 1) / 2;
    return rows;
}

/* Returns the part of a column that belongs to `count` rows from `first` on. */
static gk_group_column part_of(const gk_group_column *column, size_t first, size_t count,
                               gk_arena *scratch) {
    const gk_array *all = &column->values;
    size_t start = gk_group_rank(column, first);
    size_t size = gk_group_rank(column, first + count) - start;
    uint16_t *rows = size && size < count ? gk_arena_take(scratch, size, sizeof *rows) : NULL;
    for (size_t i = 0; rows && i < size; i++)
        rows[i] = (uint16_t)(gk_group_row(column, start + i) - first);
    return (gk_group_column){column->name,
                             rows,
                             {all->code, size, all->words ? all->words + start : NULL,
                              all->payloads ? all->payloads + start : NULL, all->coded}};
}

static size_t count_columns(const gk_column_group *group, size_t first, size_t count) {
    size_t found = 0;
    for (size_t i = 0; i < group->column_count; i++)
        found += gk_group_rank(&group->columns[i], first) <
                 gk_group_rank(&group->columns[i], first + count);
    return found;
}

gk_status gk_columns_encode(gk_array_encoder *encoder, gk_buf *chunks, gk_table_id table,
                            uint64_t first, const gk_column_group *group, gk_error *error) {
    if (group->column_count == 0) return GK_OK;
    for (size_t done = 0, step = rows_per_chunk(group); done < group->row_count; done += step) {
        size_t rows = gk_min(step, group->row_count - done);
        size_t columns = count_columns(group, done, rows);
        if (columns == 0) continue;
        size_t mark = gk_chunk_buffer_begin(chunks);
        gk_buf_add_varint(chunks, rows);
        gk_buf_add_varint(chunks, columns);
        for (size_t i = 0; i < group->column_count; i++) {
            gk_group_column part = part_of(&group->columns[i], done, rows, &encoder->scratch);
            if (part.values.count) add_column(encoder, chunks, &part, rows);
            if (gk_array_encoder_failed(encoder))
                return gk_fail_memory(error, encoder->scratch.budget);
            gk_arena_reset(&encoder->scratch);
        }
        gk_chunk_buffer_end(chunks, mark, table, first + done + rows - 1);
    }
    return gk_buf_check(chunks, error);
}
