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

uint8_t *gk_symbols_decode(const gk_symbol_table *table, gk_bytes codes, uint8_t *out) {
    const uint8_t *symbols = table->bytes;
    size_t count = table->count;
    for (const uint8_t *at = codes.data, *end = at + codes.size; at < end;) {
        size_t code = *at++;
        if (__builtin_expect(code < count, 1)) {
            size_t entry = table->entries[code];
            memcpy(out, symbols + (entry >> 4), GK_SYMBOL_SIZE);
            out += entry & 15;
        } else if (code == GK_ESCAPE && at < end) {
            *out++ = *at++;
        } else {
            return NULL;
        }
    }
    return out;
}
