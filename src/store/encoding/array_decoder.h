/* Decodes any run of a column's values, in any encoding, without the values around it. Nothing in
 * the bytes is trusted. A function returns false if they are malformed, or when out of memory,
 * which then shows in one of the two arenas. */
#ifndef GK_STORE_ENCODING_ARRAY_DECODER_H
#define GK_STORE_ENCODING_ARRAY_DECODER_H

#include "store/encoding/frames.h"

typedef struct gk_array_decoder gk_array_decoder;

typedef struct {
    gk_arena *kept;   /* holds the decoder, and what it keeps for later calls */
    ZSTD_DCtx **zstd; /* which is created when it is first needed */
    gk_arena *arena;  /* receives payloads; one word can be read without it */
} gk_decode_memory;

/* Takes one or more values that are not labels, and returns a decoder for them, or NULL. The eight
 * bytes after the cursor's end must be readable. */
gk_array_decoder *gk_array_take(gk_cursor *cursor, gk_type_code code, size_t count, bool plain,
                                const gk_decode_memory *memory);

/* Estimates the bytes of all the values, as cells, from the headers alone. */
size_t gk_array_weight(const gk_array_decoder *decoder);

/* These two give the `count` values from `first` on, of a type that is held in words and of one
 * that is not. Payloads have GK_SLACK, and several may be the same bytes. */
bool gk_array_read_words(gk_array_decoder *decoder, size_t first, size_t count, uint64_t *words,
                         const gk_decode_memory *memory);
bool gk_array_read_payloads(gk_array_decoder *decoder, size_t first, size_t count,
                            gk_bytes *payloads, const gk_decode_memory *memory);

/* Gives an array that has all the decoder's values their codes, if they are symbols. The codes last
 * as long as the decoder and the arena. */
void gk_array_attach_codes(gk_array_decoder *decoder, gk_array *values, gk_arena *arena);

#endif
