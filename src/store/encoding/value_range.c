#include "store/encoding/value_range.h"

#include "sort/record.h"
#include "store/encoding/packed.h"

static inline void widen(gk_packed_range *range, int64_t value) {
    range->least = value < range->least ? value : range->least;
    range->most = value > range->most ? value : range->most;
}

/* The bits of floats without a sign sort as they are, and those of negative floats in reverse. So
 * only a column with both signs needs a pass of its own. */
static gk_packed_range range_of_floats(const gk_array *values) {
    gk_packed_range bits = gk_packed_range_of(values->words, values->count);
    if (bits.least >= 0) return bits;
    gk_packed_range range = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < values->count; i++)
        widen(&range, (int64_t)gk_float_order(values->words[i]));
    return (gk_packed_range){(int64_t)gk_float_order((uint64_t)range.least),
                             (int64_t)gk_float_order((uint64_t)range.most)};
}

static gk_packed_range range_of_times(const gk_array *values) {
    gk_packed_range range = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < values->count; i++)
        widen(&range, gk_unzigzag(gk_take_varint(&(gk_cursor){.rest = values->payloads[i]})));
    return range;
}

static gk_value_range range_of_strings(const gk_array *values) {
    _Static_assert(GK_RANGE_TEXT_SIZE == 16, "a prefix is two words");
    uint64_t least[2] = {UINT64_MAX, UINT64_MAX};
    uint64_t most[2] = {0, 0};
    for (size_t i = 0; i < values->count; i++) {
        uint64_t head = gk_word_at(values->payloads[i], 0);
        if (head > least[0] && head < most[0]) continue;
        uint64_t tail = gk_word_at(values->payloads[i], 8);
        if (head < least[0] || (head == least[0] && tail < least[1]))
            least[0] = head, least[1] = tail;
        if (head > most[0] || (head == most[0] && tail > most[1])) most[0] = head, most[1] = tail;
    }
    gk_value_range range = {0};
    for (size_t i = 0; i < 2; i++) {
        gk_store64_big(range.least_text + 8 * i, least[i]);
        gk_store64_big(range.greatest_text + 8 * i, most[i]);
    }
    return range;
}

gk_value_range gk_value_range_of(const gk_array *values) {
    if (values->code == GK_STRING) return range_of_strings(values);
    gk_packed_range range = values->code == GK_FLOAT ? range_of_floats(values)
                            : values->words ? gk_packed_range_of(values->words, values->count)
                                            : range_of_times(values);
    return (gk_value_range){.least = (uint64_t)range.least, .greatest = (uint64_t)range.most};
}

static void add_bound(gk_buf *out, gk_type_code code, uint64_t word, const uint8_t *text) {
    gk_bytes prefix = {text, GK_RANGE_TEXT_SIZE};
    while (prefix.size && text[prefix.size - 1] == 0)
        prefix.size--;
    if (code == GK_STRING)
        gk_buf_add_sized(out, prefix);
    else if (code == GK_FLOAT)
        gk_buf_add64(out, word);
    else
        gk_buf_add_varint(out, gk_zigzag((int64_t)word));
}

void gk_value_range_add(gk_buf *out, gk_type_code code, const gk_value_range *range) {
    add_bound(out, code, range->least, range->least_text);
    add_bound(out, code, range->greatest, range->greatest_text);
}

static void take_bound(gk_cursor *cursor, gk_type_code code, uint64_t *word, uint8_t *text) {
    if (code == GK_STRING) {
        gk_bytes prefix = gk_take_sized(cursor);
        cursor->failed |= prefix.size > GK_RANGE_TEXT_SIZE;
        memcpy(text, prefix.data, gk_min(prefix.size, GK_RANGE_TEXT_SIZE));
    } else if (code == GK_FLOAT) {
        *word = gk_load64(gk_take(cursor, 8).data);
    } else {
        *word = (uint64_t)gk_unzigzag(gk_take_varint(cursor));
    }
}

gk_value_range gk_value_range_take(gk_cursor *cursor, gk_type_code code) {
    gk_value_range range = {0};
    take_bound(cursor, code, &range.least, range.least_text);
    take_bound(cursor, code, &range.greatest, range.greatest_text);
    return range;
}
