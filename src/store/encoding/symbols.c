#include "store/encoding/symbols.h"

void gk_symbol_table_take(gk_cursor *cursor, gk_symbol_table *table) {
    size_t code = 0;
    size_t offset = 0;
    for (size_t size = 1; size <= GK_SYMBOL_SIZE; size++) {
        size_t end = code + gk_take_byte(cursor);
        cursor->failed |= end > GK_ESCAPE;
        for (end = gk_min(end, GK_ESCAPE); code < end; code++, offset += size)
            table->entries[code] = (uint16_t)(offset << 4 | size);
    }
    table->bytes = gk_take(cursor, offset).data;
    table->count = code;
}

enum { TILE = 1024, WITHIN_ESCAPE = UINT16_MAX };

/* A table that is quicker to look into, and worth making for more than a tile of codes. */
typedef struct {
    uint64_t symbols[GK_ESCAPE];
    size_t sizes[GK_ESCAPE];
} wide_table;

/* Decodes `size` codes, and one more if the last is an escape and `size` is below `limit`. It gives
 * where the text before each code ends. Returns the number of codes, or SIZE_MAX. */
GK_INLINE size_t decode_tile(const gk_symbol_table *table, const wide_table *wide,
                             const uint8_t *codes, size_t size, size_t limit, uint8_t *restrict out,
                             uint16_t *restrict ends) {
    const uint8_t *symbols = table->bytes;
    size_t count = table->count;
    size_t end = 0;
    size_t i = 0;
    for (;;) {
        for (; i < size; i++) {
            size_t code = codes[i];
            if (__builtin_expect(code >= count, 0)) break;
            size_t entry = wide ? 0 : table->entries[code];
            ends[i] = (uint16_t)end;
            gk_store64(out + end, wide ? wide->symbols[code] : gk_load64(symbols + (entry >> 4)));
            end += wide ? wide->sizes[code] : entry & 15;
        }
        ends[i] = (uint16_t)end;
        if (i >= size) return i;
        if (codes[i] != GK_ESCAPE || i + 1 == limit) return SIZE_MAX;
        ends[i + 1] = WITHIN_ESCAPE;
        out[end++] = codes[i + 1];
        i += 2;
    }
}

/* The codes are decoded without regard to where values end, since a branch on that would
 * be mispredicted. */
uint8_t *gk_symbols_decode(const gk_symbol_table *table, gk_bytes codes, gk_bytes *values,
                           size_t count, uint8_t *out) {
    uint16_t ends[TILE + 2];
    wide_table wide;
    bool is_long = codes.size > TILE;
    for (size_t code = 0; is_long && code < table->count; code++) {
        wide.symbols[code] = gk_load64(table->bytes + (table->entries[code] >> 4));
        wide.sizes[code] = table->entries[code] & 15;
    }
    const uint8_t *start = out;
    size_t at = 0; /* where the next value starts among the tile's codes, modulo 2^64 */
    for (gk_bytes *value = values; value < values + count;) {
        size_t size = is_long
                          ? decode_tile(table, &wide, codes.data, gk_min(codes.size, TILE),
                                        codes.size, out, ends)
                          : decode_tile(table, NULL, codes.data, codes.size, codes.size, out, ends);
        if (size == SIZE_MAX) return NULL;
        for (; value < values + count && at + value->size <= size; value++) {
            at += value->size;
            if (ends[at] == WITHIN_ESCAPE) return NULL;
            *value = gk_bytes_between(start, out + ends[at]);
            start = out + ends[at];
        }
        out += ends[size];
        codes = gk_bytes_after(codes, size);
        at -= size;
    }
    return out;
}
