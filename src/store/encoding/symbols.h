/* Decodes text that was compressed with a table of symbols, in the manner of FSST.
 * A symbol is one to eight bytes, and a code of one byte stands for it. A value's codes
 * depend on nothing but the table, so each value can be decoded alone. */
#ifndef GK_STORE_ENCODING_SYMBOLS_H
#define GK_STORE_ENCODING_SYMBOLS_H

#include "base/bytes.h"

enum {
    GK_SYMBOL_SIZE = 8, /* the most bytes that a symbol has */
    GK_ESCAPE = 255,    /* This code stands for the byte after it. The symbols' codes are lower. */
};

typedef struct {
    const uint8_t *bytes; /* the symbols, back to back */
    size_t count;
    uint16_t entries[GK_ESCAPE]; /* each symbol's offset, above its size in four bits */
} gk_symbol_table;

/* Takes a table, which points into the cursor's bytes. The eight bytes after the cursor's end must
 * be readable. */
void gk_symbol_table_take(gk_cursor *cursor, gk_symbol_table *table);

/* Decodes some values into room for GK_SYMBOL_SIZE bytes a code. Each comes with the size of its
 * codes, and those sizes must add up. Returns the end of the text, or NULL if the codes are
 * malformed. */
uint8_t *gk_symbols_decode(const gk_symbol_table *table, gk_bytes codes, gk_bytes *values,
                           size_t count, uint8_t *out);

/* Texts that have been decoded, and so lie back to back, with the codes that they came from. */
typedef struct gk_coded_texts {
    const gk_symbol_table *table;
    size_t count;
    const gk_bytes *texts;
    const gk_bytes *codes; /* These lie back to back too. */
} gk_coded_texts;

#endif
