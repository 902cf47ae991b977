#include "store/encoding/column_encoder.h"

#include "store/container/chunk_buffer.h"
#include "store/encoding/presence.h"
#include "store/encoding/value_range.h"

void gk_column_encoder_init(gk_column_encoder *encoder, gk_budget *budget) {
    gk_array_encoder_init(&encoder->arrays, budget);
}

void gk_column_encoder_release(gk_column_encoder *encoder) {
    gk_array_encoder_release(&encoder->arrays);
}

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

gk_status gk_columns_encode(gk_column_encoder *encoder, gk_buf *chunks, gk_table_id table,
                            uint64_t first, const gk_column_group *group, gk_error *error) {
    gk_array_encoder *arrays = &encoder->arrays;
    if (group->column_count == 0) return GK_OK;
    size_t mark = gk_chunk_buffer_begin(chunks);
    gk_buf_add_varint(chunks, group->row_count);
    gk_buf_add_varint(chunks, group->column_count);
    for (size_t i = 0; i < group->column_count; i++) {
        add_column(arrays, chunks, &group->columns[i], group->row_count);
        if (gk_array_encoder_failed(arrays)) return gk_fail_memory(error, arrays->scratch.budget);
        gk_arena_reset(&arrays->scratch);
    }
    gk_chunk_buffer_end(chunks, mark, table, first + group->row_count - 1);
    return gk_buf_check(chunks, error);
}
