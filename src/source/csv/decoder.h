/* Takes doubled quotes and escapes out of fields. */
#ifndef GK_SOURCE_CSV_DECODER_H
#define GK_SOURCE_CSV_DECODER_H

#include <csv.h>

#include "source/csv/tokenizer.h"

/* Zero it and set the budget to start. */
typedef struct {
    gk_budget *budget;
    struct csv_parser parser;
    size_t charged; /* for the parser's buffer; 0 until there is a parser */
} gk_csv_decoder;

/* Points an encoded field at its text, which is no longer and is written to `out`. That may be
 * where the field is. False when out of memory. */
bool gk_csv_decode(gk_csv_decoder *decoder, const gk_csv_dialect *dialect, gk_field *field,
                   uint8_t *out);

void gk_csv_decoder_release(gk_csv_decoder *decoder);

#endif
