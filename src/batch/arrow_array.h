/* Finds values in the buffers of an ArrowArray.
 *
 * An index counts from the start of an array as its user sees it. A position counts from the start
 * of its buffers, and so includes the array's offset. Buffers need not be aligned, and have no
 * GK_SLACK.
 *
 * The interface does not give the sizes of buffers, so those must be as large as the lengths and
 * offsets say. All else is checked. */
#ifndef GK_BATCH_ARROW_ARRAY_H
#define GK_BATCH_ARROW_ARRAY_H

#include "batch/arrow_type.h"

/* An array and its type. */
typedef struct {
    const gk_arrow_type *type;
    const struct ArrowArray *data;
} gk_arrow_array;

/* Checks that a record batch has the buffers and children that its type calls for, and that no row
 * is null as a whole. The other functions take only a batch that has passed, or a part of one. */
gk_status gk_arrow_batch_check(gk_arrow_array batch, gk_error *error);

static inline gk_arrow_array gk_arrow_child(gk_arrow_array parent, size_t number) {
    return (gk_arrow_array){&parent.type->children[number], parent.data->children[number]};
}

/* Returns the validity bits, or NULL if the array has none to mind. */
static inline const uint8_t *gk_arrow_validity(gk_arrow_array array) {
    bool has_bits = array.type->layout >= GK_ARROW_ONLY_VALIDITY && array.data->null_count != 0;
    return has_bits ? array.data->buffers[0] : NULL;
}

/* These stand in for the position of a null, and of a value that lies outside its array. */
enum { GK_ARROW_ABSENT = -1, GK_ARROW_OUTSIDE = -2 };

/* Replaces indices by positions. It follows dictionaries and runs, and returns the array that has
 * the values. */
gk_arrow_array gk_arrow_locate(gk_arrow_array array, int64_t *indices, size_t count);

static inline bool gk_arrow_bit(const uint8_t *bits, int64_t position) {
    return bits[position >> 3] >> (position & 7) & 1;
}

/* Loads an integer of 1, 2, 4 or 8 bytes. An unsigned one from 2^63 up comes out negative. */
GK_INLINE int64_t gk_arrow_int(const void *buffer, int64_t position, size_t width,
                               bool is_unsigned) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        int64_t i64;
    } n;
    const uint8_t *at = (const uint8_t *)buffer + (size_t)position * width;
    switch (width) {
    case 1: return memcpy(&n.u8, at, 1), is_unsigned ? n.u8 : (int64_t)(int8_t)n.u8;
    case 2: return memcpy(&n.u16, at, 2), is_unsigned ? n.u16 : (int64_t)(int16_t)n.u16;
    case 4: return memcpy(&n.u32, at, 4), is_unsigned ? n.u32 : (int64_t)(int32_t)n.u32;
    default: return memcpy(&n.i64, at, 8), n.i64;
    }
}

static inline int64_t gk_arrow_int_at(gk_arrow_array array, int64_t position) {
    return gk_arrow_int(array.data->buffers[1], position, array.type->width,
                        array.type->is_unsigned);
}

double gk_arrow_half_to_double(uint16_t bits);

/* Loads a float of 2, 4 or 8 bytes. A double holds each of them exactly. */
GK_INLINE double gk_arrow_float(const void *buffer, int64_t position, size_t width) {
    int64_t bits = gk_arrow_int(buffer, position, width, true);
    if (width == 8) return gk_float_from_bits((uint64_t)bits);
    if (width == 2) return gk_arrow_half_to_double((uint16_t)bits);
    float real;
    memcpy(&real, &(uint32_t){(uint32_t)bits}, sizeof real);
    return real;
}

/* The bytes of a string or a binary value, and how many more can be read behind them. `spare` is
 * negative if they do not lie inside their buffer. */
typedef struct {
    gk_bytes bytes;
    int64_t spare;
} gk_arrow_span;

GK_INLINE gk_arrow_span gk_arrow_span_of(const uint8_t *buffer, int64_t start, int64_t end,
                                         int64_t limit) {
    if (start < 0 || end < start || limit < end) return (gk_arrow_span){.spare = -1};
    if (!buffer) return (gk_arrow_span){{(const uint8_t *)"", 0}, start == end ? 0 : -1};
    return (gk_arrow_span){{buffer + start, (size_t)(end - start)}, limit - end};
}

GK_INLINE gk_arrow_span gk_arrow_span_by_offsets(const struct ArrowArray *data, int64_t position,
                                                 size_t width) {
    const void *offsets = data->buffers[1];
    return gk_arrow_span_of(data->buffers[2], gk_arrow_int(offsets, position, width, false),
                            gk_arrow_int(offsets, position + 1, width, false),
                            gk_arrow_int(offsets, data->offset + data->length, width, false));
}

/* A view is a size and up to 12 bytes, or else a size, four bytes, a buffer's number and an offset.
 */
GK_INLINE gk_arrow_span gk_arrow_span_by_view(const struct ArrowArray *data, int64_t position) {
    const uint8_t *views = data->buffers[1];
    int64_t size = gk_arrow_int(views, 4 * position, 4, true);
    if (size <= 12)
        return gk_arrow_span_of(views, 16 * position + 4, 16 * position + 4 + size,
                                16 * (data->offset + data->length));
    int64_t buffer = gk_arrow_int(views, 4 * position + 2, 4, true);
    int64_t start = gk_arrow_int(views, 4 * position + 3, 4, true);
    if (buffer >= data->n_buffers - 3) return (gk_arrow_span){.spare = -1};
    return gk_arrow_span_of(data->buffers[2 + buffer], start, start + size,
                            gk_arrow_int(data->buffers[data->n_buffers - 1], buffer, 8, false));
}

/* Does the same for any layout, fixed-width values included. */
gk_arrow_span gk_arrow_span_at(gk_arrow_array array, int64_t position);

/* Gives the indices in its child of the items of a list or a map. Returns false if they lie outside
 * it. */
bool gk_arrow_items_at(gk_arrow_array array, int64_t position, int64_t *first, size_t *count);

#endif
