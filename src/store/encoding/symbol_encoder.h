/* Chooses a table of symbols for some texts, and compresses them with it. symbols.h decodes them.
 * The table follows from the texts alone. */
#ifndef GK_STORE_ENCODING_SYMBOL_ENCODER_H
#define GK_STORE_ENCODING_SYMBOL_ENCODER_H

#include "store/encoding/column_group.h"
#include "store/encoding/symbols.h"

typedef struct gk_symbol_encoder gk_symbol_encoder;

/* Returns an encoder for gk_free to free, or NULL when out of memory. It takes about 400 KB. */
gk_symbol_encoder *gk_symbol_encoder_new(gk_budget *budget);

/* Replaces the encoder's table by one for these texts, of which there is at least one. */
void gk_symbols_train(gk_symbol_encoder *encoder, const gk_array *texts);

/* Replaces it by one that has been stored. Returns false if training could not have made that. */
bool gk_symbols_load(gk_symbol_encoder *encoder, const gk_symbol_table *table);

void gk_symbol_table_add(const gk_symbol_encoder *encoder, gk_buf *out);

/* Appends the codes of the texts, and gives the size of each one's codes. Returns false if the
 * buffer fails, or if a text has the byte 0xFF, which UTF-8 never has. */
bool gk_symbols_encode(gk_symbol_encoder *encoder, const gk_array *texts, gk_buf *out,
                       uint64_t *sizes);

#endif
