#include "store/encoding/integers.h"

#include "store/format.h"

/* A segment takes about this many bytes beside its base and its bits. */
enum { SEGMENT_OVERHEAD = 3 };

static size_t segment_count(size_t count) {
    return (count + GK_SEGMENT_INTEGERS - 1) / GK_SEGMENT_INTEGERS;
}

static size_t segment_length(size_t count, size_t segment) {
    return gk_min(count - segment * GK_SEGMENT_INTEGERS, GK_SEGMENT_INTEGERS);
}

static inline uint64_t magnitude(uint64_t value) {
    return (int64_t)value < 0 ? 0 - value : value;
}

/* Returns the greatest common divisor, or 1 if all are 0. Most data settles it within a few values.
 */
static uint64_t common_unit(const uint64_t *values, size_t count) {
    uint64_t unit = 0;
    for (size_t i = 0; i < count && unit != 1; i++) {
        for (uint64_t rest = magnitude(values[i]); rest && rest != unit;) {
            uint64_t next = unit ? rest % unit : rest;
            if (next == 0) break;
            rest = unit;
            unit = next;
        }
    }
    return unit ? unit : 1;
}

static const uint64_t *divide(const uint64_t *values, size_t count, uint64_t unit,
                              gk_arena *scratch) {
    uint64_t *divided = gk_arena_take(scratch, count, sizeof *divided);
    for (size_t i = 0; divided && i < count; i++) {
        uint64_t quotient = magnitude(values[i]) / unit;
        divided[i] = (int64_t)values[i] < 0 ? 0 - quotient : quotient;
    }
    return divided;
}

static unsigned width_of(gk_packed_range range) {
    return gk_packed_width((uint64_t)range.most - (uint64_t)range.least);
}

static size_t packed_size(gk_packed_range range, size_t count) {
    return gk_varint_size(gk_zigzag(range.least)) + 1 + (count * width_of(range) + 7) / 8;
}

static void add_packed(gk_buf *out, const uint64_t *values, size_t count, gk_packed_range range) {
    gk_packed_add_low_bits(out, values, count, (uint64_t)range.least, width_of(range));
}

void gk_integers_add(gk_buf *out, const uint64_t *values, size_t count, gk_arena *scratch) {
    uint64_t unit = common_unit(values, count);
    if (unit > 1) values = divide(values, count, unit, scratch);
    size_t segments = segment_count(count);
    gk_packed_range *ranges = gk_arena_take(scratch, segments, sizeof *ranges);
    uint64_t *ends = gk_arena_take(scratch, segments, sizeof *ends);
    if (!values || !ranges || !ends) return;
    gk_packed_range whole = {INT64_MAX, INT64_MIN};
    size_t size = 0;
    for (size_t i = 0; i < segments; i++) {
        ranges[i] = gk_packed_range_of(values + i * GK_SEGMENT_INTEGERS, segment_length(count, i));
        whole.least = ranges[i].least < whole.least ? ranges[i].least : whole.least;
        whole.most = ranges[i].most > whole.most ? ranges[i].most : whole.most;
        ends[i] = size += packed_size(ranges[i], segment_length(count, i));
    }
    bool segmented = size + segments * SEGMENT_OVERHEAD < packed_size(whole, count);
    gk_buf_add_varint(out, unit);
    gk_buf_add_byte(out, segmented);
    if (!segmented) {
        add_packed(out, values, count, whole);
        return;
    }
    gk_packed_add(out, ends, segments);
    for (size_t i = 0; i < segments; i++)
        add_packed(out, values + i * GK_SEGMENT_INTEGERS, segment_length(count, i), ranges[i]);
}

gk_integers gk_integers_take(gk_cursor *cursor, size_t count) {
    gk_integers integers = {.count = count, .unit = gk_take_varint(cursor)};
    uint8_t form = gk_take_byte(cursor);
    cursor->failed |= form > 1;
    integers.segmented = form == 1;
    integers.packed = gk_packed_take(cursor, form ? segment_count(count) : count);
    if (integers.segmented)
        integers.segments =
            gk_take(cursor, gk_packed_at(&integers.packed, segment_count(count) - 1));
    return integers;
}

static inline void unpack(const gk_packed *packed, size_t first, size_t count, uint64_t *values) {
    if (count == 1)
        *values = gk_packed_at(packed, first);
    else
        gk_packed_unpack(packed, first, count, values);
}

static bool read_segments(const gk_integers *integers, size_t first, size_t count,
                          uint64_t *values) {
    for (size_t done = 0, size; done < count; done += size) {
        size_t segment = (first + done) / GK_SEGMENT_INTEGERS;
        size_t skipped = (first + done) % GK_SEGMENT_INTEGERS;
        size_t length = segment_length(integers->count, segment);
        gk_cursor cursor = {.rest = integers->segments};
        gk_take(&cursor, segment ? gk_packed_at(&integers->packed, segment - 1) : 0);
        gk_packed packed = gk_packed_take(&cursor, length);
        if (cursor.failed) return false;
        size = gk_min(length - skipped, count - done);
        unpack(&packed, skipped, size, values + done);
    }
    return true;
}

bool gk_integers_read(const gk_integers *integers, size_t first, size_t count, uint64_t *values) {
    uint64_t unit = integers->unit;
    if (!integers->segmented)
        unpack(&integers->packed, first, count, values);
    else if (!read_segments(integers, first, count, values))
        return false;
    for (size_t i = 0; unit != 1 && i < count; i++)
        values[i] *= unit;
    return true;
}
