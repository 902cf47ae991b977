#include "batch/arrow_vector.h"

#include "base/text.h"
#include "value/calendar.h"

/* A kernel's arguments. It works on a copy, which the compiler can keep in registers. */
typedef struct {
    const gk_arrow_type *type;
    struct ArrowArray data;
    const void *values;
    size_t width;
    bool is_unsigned;
    gk_arrow_reader *reader;
    gk_arena *arena;
    gk_vector out;
    const int64_t *positions;
    size_t count;
    uint16_t *rest; /* the end of the list */
} kernel_state;

/* Reads one value, and returns its type, or GK_NULL if it does not take it. */
typedef gk_type_code (*value_reader)(const kernel_state *state, int64_t position, size_t row);

/* `width` is a constant wherever the loop should be compiled for it. */
GK_INLINE uint16_t *read_rows(kernel_state state, value_reader read, size_t width) {
    state.width = width;
    for (size_t row = 0; row < state.count; row++) {
        int64_t position = state.positions[row];
        gk_type_code type = position < 0 ? GK_NULL : read(&state, position, row);
        state.out.types[row] = type;
        if (!type && position != GK_ARROW_ABSENT) *state.rest++ = (uint16_t)row;
    }
    return state.rest;
}

GK_INLINE uint16_t *read_by_width(const kernel_state *state, value_reader read) {
    if (state->width == 8) return read_rows(*state, read, 8);
    return state->width == 4 ? read_rows(*state, read, 4) : read_rows(*state, read, state->width);
}

GK_INLINE gk_type_code to_nothing(const kernel_state *state, int64_t position, size_t row) {
    (void)state, (void)position, (void)row;
    return GK_NULL;
}

GK_INLINE gk_type_code to_bool(const kernel_state *state, int64_t position, size_t row) {
    state->out.words[row] = gk_arrow_bit(state->values, position);
    return GK_BOOL;
}

GK_INLINE gk_type_code to_int(const kernel_state *state, int64_t position, size_t row) {
    int64_t integer = gk_arrow_int(state->values, position, state->width, state->is_unsigned);
    state->out.words[row] = (uint64_t)integer;
    return state->is_unsigned && integer < 0 ? GK_NULL : GK_INT;
}

GK_INLINE gk_type_code to_float(const kernel_state *state, int64_t position, size_t row) {
    state->out.words[row] = gk_float_bits(gk_arrow_float(state->values, position, state->width));
    return GK_FLOAT;
}

GK_INLINE gk_type_code to_date(const kernel_state *state, int64_t position, size_t row) {
    int64_t days = gk_arrow_int(state->values, position, state->width, false);
    state->out.words[row] = (uint64_t)days;
    return gk_days_in_range(days) ? GK_DATE : GK_NULL;
}

GK_INLINE gk_type_code to_temporal(const kernel_state *state, int64_t position, size_t row) {
    gk_value value;
    int64_t count = gk_arrow_int(state->values, position, state->width, false);
    return gk_arrow_temporal(state->type, count, &value) &&
                   gk_vector_set(&state->out, row, &value, &state->reader->text, state->arena)
               ? state->type->stored
               : GK_NULL;
}

/* Returns whether a text is ASCII without a NUL. It needs GK_SLACK. */
GK_INLINE bool is_ascii(gk_bytes text) {
    const uint64_t ones = GK_EACH_BYTE(1);
    uint64_t seen = 0;
    size_t at = 0;
    for (; at + 8 < text.size; at += 8)
        seen |= gk_load64(text.data + at) | (gk_load64(text.data + at) - ones);
    uint64_t last = gk_load64(text.data + at);
    seen |= (last | (last - ones)) & gk_byte_mask(text.size - at);
    return !(seen & GK_EACH_BYTE(0x80));
}

GK_INLINE gk_type_code to_string(const kernel_state *state, gk_arrow_span span, size_t row) {
    state->out.payloads[row] = span.bytes;
    return span.spare >= GK_SLACK && span.bytes.size <= UINT32_MAX &&
                   (state->reader->checked || is_ascii(span.bytes) || gk_text_is_valid(span.bytes))
               ? GK_STRING
               : GK_NULL;
}

GK_INLINE gk_type_code by_offsets(const kernel_state *state, int64_t position, size_t row) {
    return to_string(state, gk_arrow_span_by_offsets(&state->data, position, state->width), row);
}

GK_INLINE gk_type_code by_view(const kernel_state *state, int64_t position, size_t row) {
    return to_string(state, gk_arrow_span_by_view(&state->data, position), row);
}

static uint16_t *run_kernel(const kernel_state *state) {
    const gk_arrow_type *type = state->type;
    if (type->layout == GK_ARROW_BITS) return read_rows(*state, to_bool, 0);
    switch (type->kind) {
    case GK_ARROW_INT: return read_by_width(state, to_int);
    case GK_ARROW_FLOAT: return read_by_width(state, to_float);
    case GK_ARROW_TEMPORAL:
        return type->ticks ? read_rows(*state, to_temporal, type->width)
                           : read_rows(*state, to_date, 4);
    case GK_ARROW_STRING:
        if (type->layout == GK_ARROW_VIEWS) return read_rows(*state, by_view, 0);
        return type->width == 4 ? read_rows(*state, by_offsets, 4)
                                : read_rows(*state, by_offsets, 8);
    default: return read_rows(*state, to_nothing, 0);
    }
}

/* Fills a vector with the values that a kernel takes, lists the other rows, and returns the end of
 * that list. */
static const uint16_t *read_plain(gk_arrow_reader *reader, gk_arrow_array array, int64_t first,
                                  size_t count, gk_arena *arena, gk_vector out, uint16_t *rest) {
    int64_t positions[GK_BATCH_ROWS];
    if (count == 0) return rest;
    for (size_t row = 0; row < count; row++)
        positions[row] = first + (int64_t)row;
    gk_arrow_array leaf = gk_arrow_locate(array, positions, count);
    const void *values = leaf.type->layout >= GK_ARROW_BITS ? leaf.data->buffers[1] : "";
    return run_kernel(&(kernel_state){leaf.type, *leaf.data, values, leaf.type->width,
                                      leaf.type->is_unsigned, reader, arena, out, positions, count,
                                      rest});
}

gk_status gk_arrow_read_vector(gk_arrow_reader *reader, gk_arrow_array array, int64_t first,
                               size_t *count, gk_arena *arena, gk_vector *out, gk_error *error) {
    uint16_t rest[GK_BATCH_ROWS];
    if (!gk_vector_allocate(out, *count, arena)) return gk_fail_memory(error, arena->budget);
    const uint16_t *end = read_plain(reader, array, first, *count, arena, *out, rest);
    for (const uint16_t *row = rest; row < end; row++) {
        gk_value value;
        gk_status status = gk_arrow_read_value(reader, array, first + *row, &value, error);
        if (status == GK_INVALID) *count = *row;
        if (status) return status;
        if (value.type && !gk_vector_set(out, *row, &value, &reader->text, arena))
            return gk_fail_memory(error, arena->budget);
    }
    return GK_OK;
}

static void point_at_values(gk_vector values, gk_type_code type, size_t count, gk_field *fields) {
    const gk_field absent = gk_absent_field();
    const uint8_t *value =
        gk_type_code_is_word(type) ? (void *)values.words : (void *)values.payloads;
    size_t width = gk_type_code_is_word(type) ? sizeof *values.words : sizeof *values.payloads;
    for (size_t row = 0; type != GK_STRING && row < count; row++, value += width)
        fields[row] =
            values.types[row] ? (gk_field){value, 0, true, false, GK_FIELD_TYPED, type} : absent;
    for (size_t row = 0; type == GK_STRING && row < count; row++)
        fields[row] = values.types[row] ? gk_arrow_text_field(values.payloads[row]) : absent;
}

/* All the values that a kernel takes from one array have the same type. */
static gk_type_code first_type(gk_vector values, size_t count) {
    for (size_t row = 0; row < count; row++)
        if (values.types[row]) return values.types[row];
    return GK_NULL;
}

/* Ints of 64 bits, the usual keys, are words already. Returns whether the array is of those. */
static bool point_at_ints(gk_arrow_array array, int64_t first, size_t count, gk_field *fields) {
    const gk_arrow_type *type = array.type;
    if (type->kind != GK_ARROW_INT || type->width != 8 || type->is_unsigned || count == 0)
        return false;
    int64_t position = array.data->offset + first;
    const uint8_t *word = (const uint8_t *)array.data->buffers[1] + 8 * position;
    const uint8_t *valid = gk_arrow_validity(array);
    for (size_t row = 0; row < count; row++, word += 8)
        fields[row] = (gk_field){word, 0, true, false, GK_FIELD_TYPED, GK_INT};
    for (size_t row = 0; valid && row < count; row++)
        if (!gk_arrow_bit(valid, position + (int64_t)row)) fields[row] = gk_absent_field();
    return true;
}

gk_status gk_arrow_read_fields(gk_arrow_reader *reader, gk_arrow_array array, int64_t first,
                               size_t count, gk_field *fields, const gk_arrow_refusals *refusals,
                               gk_error *error) {
    uint16_t rest[GK_BATCH_ROWS];
    gk_arena *arena = &reader->arena;
    gk_vector values;
    if (point_at_ints(array, first, count, fields)) return GK_OK;
    if (!gk_vector_allocate(&values, count, arena)) return gk_fail_memory(error, arena->budget);
    const uint16_t *end = read_plain(reader, array, first, count, arena, values, rest);
    point_at_values(values, first_type(values, count), count, fields);
    gk_status status = GK_OK;
    for (const uint16_t *row = rest; !status && row < end; row++) {
        status = gk_arrow_read_field(reader, array, first + *row, &fields[*row], error);
        if (status == GK_INVALID) status = refusals->refuse(refusals->context, *row, error);
    }
    return status;
}
