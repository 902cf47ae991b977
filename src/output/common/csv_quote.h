/* Writes a CSV field in quotes, through libcsv. */
#ifndef GK_OUTPUT_COMMON_CSV_QUOTE_H
#define GK_OUTPUT_COMMON_CSV_QUOTE_H

#include <csv.h>

#include "base/buf.h"

static inline void gk_csv_quote(gk_buf *out, gk_bytes text) {
    size_t most = 2 * text.size + 2;
    uint8_t *room = gk_buf_room(out, most);
    /* libcsv writes nothing for a null pointer, which empty text may have. */
    if (room) out->size += csv_write(room, most, text.size ? text.data : room, text.size);
}

#endif
