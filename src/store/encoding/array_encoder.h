/* Chooses an encoding for the values of a column, and writes them in it. docs/format.md has the
 * encodings, and array_decoder.h reads them. The choice follows from the values, and from any
 * codes that they had in a base. */
#ifndef GK_STORE_ENCODING_ARRAY_ENCODER_H
#define GK_STORE_ENCODING_ARRAY_ENCODER_H

#include "store/encoding/frames.h"
#include "store/encoding/symbol_encoder.h"

/* An encoder holds what one worker reuses. It remembers a lack of memory. */
typedef struct {
    gk_arena scratch; /* for its owner to reset between arrays */
    gk_compressor compressor;
    gk_symbol_encoder *symbols; /* NULL until it is needed */
} gk_array_encoder;

void gk_array_encoder_init(gk_array_encoder *encoder, gk_budget *budget);
void gk_array_encoder_release(gk_array_encoder *encoder);

static inline bool gk_array_encoder_failed(const gk_array_encoder *encoder) {
    return encoder->scratch.failed || encoder->compressor.failed;
}

/* Returns whether there are so few values that they are best written plain. A reader decodes a
 * plain column whole, and it has no tag, no range and no index. */
bool gk_array_is_small(const gk_array *values);

/* These two append one or more values that are not labels: a small array in its plain form, and any
 * array in a tagged one. */
void gk_array_add_plain(gk_array_encoder *encoder, gk_buf *out, const gk_array *values);
void gk_array_add(gk_array_encoder *encoder, gk_buf *out, const gk_array *values);

#endif
