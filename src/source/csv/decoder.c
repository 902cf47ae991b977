#include "source/csv/decoder.h"

enum { USUAL_BUFFER = 4096 };

void gk_csv_decoder_release(gk_csv_decoder *decoder) {
    if (decoder->charged) csv_free(&decoder->parser);
    gk_budget_refund(decoder->budget, decoder->charged);
    decoder->charged = 0;
}

/* Tells libcsv that no byte is a space, since it would otherwise trim fields. */
static int is_no_space(unsigned char byte) {
    (void)byte;
    return 0;
}

/* Readies the parser for a field of `size` bytes. libcsv grows its buffer in fixed steps, so the
 * first step is made large enough. */
static bool prepare(gk_csv_decoder *decoder, size_t size) {
    if (size <= decoder->charged) return true;
    gk_csv_decoder_release(decoder);
    size = gk_max(size, USUAL_BUFFER);
    if (!gk_budget_charge(decoder->budget, size)) return false;
    decoder->charged = size;
    csv_init(&decoder->parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_space_func(&decoder->parser, is_no_space);
    csv_set_blk_size(&decoder->parser, size);
    return true;
}

static void keep_field(void *text, size_t size, void *context) {
    gk_field *field = context;
    memcpy((uint8_t *)field->data, text, size);
    field->size = (uint32_t)size;
}

static bool decode_quotes(gk_csv_decoder *decoder, int quote, gk_field *field, uint8_t *out) {
    gk_bytes whole = {field->data - 1, (size_t)field->size + 2};
    if (!prepare(decoder, whole.size)) return false;
    csv_set_quote(&decoder->parser, (unsigned char)quote);
    csv_set_delim(&decoder->parser, 0xFF);
    field->data = out;
    bool decoded = csv_parse(&decoder->parser, whole.data, whole.size, keep_field, NULL, field) ==
                       whole.size &&
                   csv_fini(&decoder->parser, keep_field, NULL, field) == 0;
    if (!decoded || decoder->charged > GK_MIB) gk_csv_decoder_release(decoder);
    return decoded;
}

/* Returns the byte that an escape and `byte` stand for, or GK_NO_BYTE if they stand for themselves.
 * Letters name control characters only in a dialect without quotes, as in the text dumps of
 * databases. */
static int unescape(const gk_csv_dialect *dialect, uint8_t byte) {
    static const char letters[] = "nrtbfv";
    if (byte == dialect->quote || byte == dialect->escape) return byte;
    if (dialect->escape_in_quotes) return GK_NO_BYTE;
    if (byte == dialect->delimiter.data[0] || byte == '\n' || byte == '\r') return byte;
    const char *letter = byte && dialect->quote == GK_NO_BYTE ? strchr(letters, byte) : NULL;
    return letter ? "\n\r\t\b\f\v"[letter - letters] : GK_NO_BYTE;
}

/* Removes the escapes. A field that had one counts as quoted, so that it is never taken for a null
 * marker. */
static void decode_escapes(const gk_csv_dialect *dialect, gk_field *field, uint8_t *out) {
    uint32_t size = 0;
    for (size_t i = 0; i < field->size; i++) {
        int byte = field->data[i];
        bool pair = i + 1 < field->size &&
                    (byte == dialect->escape || (field->quoted && byte == dialect->quote));
        int meant = pair ? unescape(dialect, field->data[i + 1]) : GK_NO_BYTE;
        i += meant != GK_NO_BYTE;
        out[size++] = (uint8_t)(meant != GK_NO_BYTE ? meant : byte);
    }
    *field = (gk_field){out, size, field->quoted || size < field->size, .kind = GK_FIELD_TEXT};
}

bool gk_csv_decode(gk_csv_decoder *decoder, const gk_csv_dialect *dialect, gk_field *field,
                   uint8_t *out) {
    if (dialect->escape == GK_NO_BYTE) return decode_quotes(decoder, dialect->quote, field, out);
    decode_escapes(dialect, field, out);
    return true;
}
