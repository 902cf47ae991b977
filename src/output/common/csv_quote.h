/* Writes a CSV field in quotes. */
#ifndef GK_OUTPUT_COMMON_CSV_QUOTE_H
#define GK_OUTPUT_COMMON_CSV_QUOTE_H

#include "base/buf.h"

/* Adds text that stands between quotes, with each of its own quotes doubled. */
static inline void gk_csv_escape(gk_buf *out, gk_bytes text) {
    if (!text.data) return;
    for (const uint8_t *quote; (quote = memchr(text.data, '"', text.size));) {
        gk_buf_add_bytes(out, gk_bytes_between(text.data, quote + 1));
        gk_buf_add_byte(out, '"');
        text = gk_bytes_between(quote + 1, text.data + text.size);
    }
    gk_buf_add_bytes(out, text);
}

static inline void gk_csv_quote(gk_buf *out, gk_bytes text) {
    gk_buf_add_byte(out, '"');
    gk_csv_escape(out, text);
    gk_buf_add_byte(out, '"');
}

#endif
