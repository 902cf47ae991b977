#include "batch/arrow_array.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"

/* With lengths and offsets below this, no position of a value or of its bytes overflows. */
#define LONGEST ((int64_t)1 << 56)

static int64_t buffers_needed(const gk_arrow_type *type) {
    switch (type->layout) {
    case GK_ARROW_NO_BUFFERS: return 0;
    case GK_ARROW_TYPE_IDS:
    case GK_ARROW_ONLY_VALIDITY: return 1;
    case GK_ARROW_OFFSETS: return type->child_count ? 2 : 3;
    case GK_ARROW_RANGES:
    case GK_ARROW_VIEWS: return 3;
    default: return 2;
    }
}

/* A buffer without bytes may be NULL. Those of text are checked where they are used. */
static bool has_buffers(const gk_arrow_type *type, const struct ArrowArray *data) {
    int64_t needed = buffers_needed(type);
    if (data->n_buffers < needed || (needed && !data->buffers)) return false;
    if (needed == 0 || data->length == 0) return true;
    if (!data->buffers[0] && (type->layout < GK_ARROW_ONLY_VALIDITY || data->null_count > 0))
        return false;
    if (needed > 1 && !data->buffers[1]) return type->layout == GK_ARROW_FIXED && type->width == 0;
    if (type->layout == GK_ARROW_VIEWS && data->n_buffers > 3)
        return data->buffers[data->n_buffers - 1] != NULL;
    return type->layout != GK_ARROW_RANGES || data->buffers[2];
}

typedef struct {
    int64_t first;
    int64_t last;
} run_range;

static int64_t end_of_run(gk_arrow_array ends, int64_t run) {
    return gk_arrow_int_at(ends, ends.data->offset + run);
}

/* Returns the first of some runs that ends after a position, or else the last of them. */
static int64_t find_run(gk_arrow_array ends, run_range runs, int64_t position) {
    while (runs.first < runs.last) {
        int64_t middle = runs.first + (runs.last - runs.first) / 2;
        if (end_of_run(ends, middle) > position)
            runs.last = middle;
        else
            runs.first = middle + 1;
    }
    return runs.first;
}

/* A slice keeps all the runs of its array. Only those that it covers are checked and searched. */
static run_range runs_in_use(gk_arrow_array array) {
    gk_arrow_array ends = gk_arrow_child(array, 0);
    run_range runs = {0, ends.data->length - 1};
    runs.first = find_run(ends, runs, array.data->offset);
    runs.last = find_run(ends, runs, array.data->offset + array.data->length - 1);
    return runs;
}

static bool runs_are_in_order(gk_arrow_array array) {
    gk_arrow_array ends = gk_arrow_child(array, 0);
    run_range runs = runs_in_use(array);
    int64_t end = array.data->offset;
    for (int64_t run = runs.first; ends.data->length && run <= runs.last; run++) {
        if (end_of_run(ends, run) <= end) return false;
        end = end_of_run(ends, run);
    }
    return end >= array.data->offset + array.data->length;
}

static bool is_sound_itself(const gk_arrow_type *type, const struct ArrowArray *data) {
    size_t children = type->kind == GK_ARROW_DICTIONARY ? 0 : type->child_count;
    return data && data->length >= 0 && data->length < LONGEST && data->offset >= 0 &&
           data->offset < LONGEST && has_buffers(type, data) &&
           data->n_children == (int64_t)children && (children == 0 || data->children);
}

static bool is_sound(const gk_arrow_type *type, const struct ArrowArray *data) {
    if (!is_sound_itself(type, data)) return false;
    if (type->kind == GK_ARROW_DICTIONARY) return is_sound(type->children, data->dictionary);
    for (size_t i = 0; i < type->child_count; i++)
        if (!is_sound(&type->children[i], data->children[i])) return false;
    return type->kind != GK_ARROW_RUNS || data->length == 0 ||
           runs_are_in_order((gk_arrow_array){type, data});
}

gk_status gk_arrow_batch_check(gk_arrow_array batch, gk_error *error) {
    const struct ArrowArray *data = batch.data;
    if (!data || !data->release)
        return gk_fail(error, GK_INVALID, "the batch is missing, or has been released");
    if (!is_sound_itself(batch.type, data))
        return gk_fail(error, GK_INVALID, "the batch does not fit its schema; check its producer");
    for (size_t i = 0; i < batch.type->child_count; i++) {
        gk_arrow_array column = gk_arrow_child(batch, i);
        if (!is_sound(column.type, column.data) ||
            column.data->length < data->offset + data->length)
            return gk_fail(error, GK_INVALID,
                           "column %s: the array does not fit its type or the batch's length; "
                           "check its producer",
                           gk_quote_name(column.type->name).text);
    }
    const uint8_t *valid = gk_arrow_validity(batch);
    for (int64_t i = 0; valid && i < data->length; i++)
        if (!gk_arrow_bit(valid, data->offset + i))
            return gk_fail(error, GK_INVALID,
                           "row %" PRId64 " of the batch is null as a whole; leave it out", i + 1);
    return GK_OK;
}

static void apply_offset(gk_arrow_array array, int64_t *at, size_t count) {
    int64_t length = array.data->length;
    int64_t offset = array.data->offset;
    for (size_t i = 0; i < count; i++)
        if (at[i] >= 0) at[i] = at[i] < length ? at[i] + offset : GK_ARROW_OUTSIDE;
    const uint8_t *valid = gk_arrow_validity(array);
    for (size_t i = 0; valid && i < count; i++)
        if (at[i] >= 0) at[i] = gk_arrow_bit(valid, at[i]) ? at[i] : GK_ARROW_ABSENT;
    for (size_t i = 0; array.type->kind == GK_ARROW_NULL && i < count; i++)
        if (at[i] >= 0) at[i] = GK_ARROW_ABSENT;
}

static void look_up_codes(gk_arrow_array array, int64_t *at, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (at[i] < 0) continue;
        int64_t code = gk_arrow_int_at(array, at[i]);
        at[i] = code < 0 ? GK_ARROW_OUTSIDE : code;
    }
}

/* Positions mostly follow each other, so a run is searched for only when one leaves the last. */
static void look_up_runs(gk_arrow_array array, int64_t *at, size_t count) {
    gk_arrow_array ends = gk_arrow_child(array, 0);
    run_range used = runs_in_use(array);
    int64_t run = 0;
    int64_t start = 0;
    int64_t end = 0;
    for (size_t i = 0; i < count; i++) {
        if (at[i] < 0) continue;
        if (at[i] < start || at[i] >= end) {
            start = at[i];
            run = find_run(ends, used, start);
            end = end_of_run(ends, run);
        }
        at[i] = run;
    }
}

gk_arrow_array gk_arrow_locate(gk_arrow_array array, int64_t *indices, size_t count) {
    for (;;) {
        apply_offset(array, indices, count);
        if (array.type->kind == GK_ARROW_DICTIONARY) {
            look_up_codes(array, indices, count);
            array = (gk_arrow_array){array.type->children, array.data->dictionary};
        } else if (array.type->kind == GK_ARROW_RUNS) {
            look_up_runs(array, indices, count);
            array = gk_arrow_child(array, 1);
        } else {
            return array;
        }
    }
}

double gk_arrow_half_to_double(uint16_t bits) {
    int exponent = bits >> 10 & 31;
    int fraction = bits & 1023;
    double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexp(fraction, -24)
                                       : ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

gk_arrow_span gk_arrow_span_at(gk_arrow_array array, int64_t position) {
    int64_t width = (int64_t)array.type->width;
    int64_t end;
    if (array.type->layout == GK_ARROW_VIEWS) return gk_arrow_span_by_view(array.data, position);
    if (array.type->layout == GK_ARROW_OFFSETS)
        return gk_arrow_span_by_offsets(array.data, position, array.type->width);
    if (__builtin_mul_overflow(position + 1, width, &end)) return (gk_arrow_span){.spare = -1};
    return gk_arrow_span_of(array.data->buffers[1], end - width, end, end);
}

bool gk_arrow_items_at(gk_arrow_array array, int64_t position, int64_t *first, size_t *count) {
    int64_t size = (int64_t)array.type->width;
    if (array.type->layout == GK_ARROW_ONLY_VALIDITY) {
        if (__builtin_mul_overflow(position, size, first)) return false;
    } else {
        *first = gk_arrow_int_at(array, position);
        if (array.type->layout == GK_ARROW_RANGES)
            size = gk_arrow_int(array.data->buffers[2], position, array.type->width, false);
        else if (__builtin_sub_overflow(gk_arrow_int_at(array, position + 1), *first, &size))
            return false;
    }
    *count = (size_t)size;
    return *first >= 0 && size >= 0 && size <= array.data->children[0]->length - *first;
}
