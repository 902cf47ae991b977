/* Decodes fields that have doubled quotes or escapes. */
#ifndef GK_SOURCE_CSV_DECODER_H
#define GK_SOURCE_CSV_DECODER_H

#include <csv.h>

#include "source/csv/tokenizer.h"

/* Zero the decoder and set its budget to start. */
typedef struct {
    gk_budget *budget;
    struct csv_parser parser;
    size_t charged; /* bytes charged for the parser's buffer; 0 until there is a parser */
} gk_csv_decoder;

/* Writes an encoded field's text to `out`, and points the field at it. The text is never longer
 * than the field, and `out` may be the field's own bytes. Returns false when out of memory. */
bool gk_csv_decode(gk_csv_decoder *decoder, const gk_csv_dialect *dialect, gk_field *field,
                   uint8_t *out);

void gk_csv_decoder_release(gk_csv_decoder *decoder);

#endif
