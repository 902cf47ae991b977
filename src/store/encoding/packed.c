#include "store/encoding/packed.h"

enum { WIDEST_SHIFTED = 56 };

typedef struct {
    uint8_t *at;
    uint64_t pending;
    unsigned used;
} bit_writer;

static inline void put(bit_writer *out, uint64_t bits, unsigned width) {
    out->pending |= bits << out->used;
    out->used += width;
    gk_store64(out->at, out->pending);
    out->at += out->used / 8;
    out->pending >>= out->used & ~7U;
    out->used %= 8;
}

/* Packs the values, two at a time where they fit in one step. */
static void store_bits(uint8_t *at, const uint64_t *values, size_t count, uint64_t base,
                       unsigned width) {
    bit_writer out = {at, 0, 0};
    size_t i = 0;
    for (; 2 * width <= WIDEST_SHIFTED && i + 1 < count; i += 2)
        put(&out, (values[i] - base) | (values[i + 1] - base) << width, 2 * width);
    for (; i < count; i++)
        put(&out, values[i] - base, width);
}

void gk_packed_add(gk_buf *out, const uint64_t *values, size_t count) {
    int64_t least = count ? (int64_t)values[0] : 0;
    int64_t most = least;
    for (size_t i = 0; i < count; i++) {
        int64_t value = (int64_t)values[i];
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    uint64_t base = (uint64_t)least;
    unsigned width = gk_bit_width((uint64_t)most - base);
    if (width > WIDEST_SHIFTED) width = 64;
    gk_buf_add_varint(out, gk_zigzag(least));
    gk_buf_add_byte(out, (uint8_t)width);
    uint8_t *at = gk_buf_extend(out, (count * width + 7) / 8);
    if (!at || width == 0) return;
    if (width < 64) {
        store_bits(at, values, count, base, width);
        return;
    }
    for (size_t i = 0; i < count; i++)
        gk_store64(at + 8 * i, values[i] - base);
}

gk_packed gk_packed_take(gk_cursor *cursor, size_t count) {
    gk_packed packed = {.base = (uint64_t)gk_unzigzag(gk_take_varint(cursor))};
    unsigned width = gk_take_byte(cursor);
    cursor->failed |= width > WIDEST_SHIFTED && width != 64;
    packed.bits = gk_take(cursor, (count * width + 7) / 8).data;
    if (cursor->failed) return packed;
    packed.width = width;
    packed.mask = width == 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
    return packed;
}

size_t gk_packed_search(const gk_packed *packed, size_t count, uint64_t value) {
    size_t low = 0;
    for (; count > 0; count /= 2)
        low += (gk_packed_at(packed, low + count / 2) < value) * (count - count / 2);
    return low;
}
