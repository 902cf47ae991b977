#include "store/encoding/column_encoder.h"

#include <math.h>

#include "store/container/chunk_buffer.h"
#include "store/encoding/packed.h"
#include "value/parse/digits.h"

/* A blob is about ten kilobytes. At that size, short matches and a hash table larger than the
 * first-level cache cost much time and save little space. */
enum {
    ZSTD_LEVEL = 1,
    ZSTD_SHORTEST_MATCH = 7,
    ZSTD_TABLE_BITS = 10,
    ZSTD_MEMORY = 640 * 1024, /* about what a context takes */
    LEAST_COMPRESSED = 64,
};

void gk_column_encoder_init(gk_column_encoder *encoder, gk_budget *budget) {
    gk_buf empty = {.budget = budget};
    *encoder = (gk_column_encoder){budget, NULL, empty, empty};
}

void gk_column_encoder_release(gk_column_encoder *encoder) {
    if (encoder->zstd) gk_budget_refund(encoder->budget, ZSTD_MEMORY);
    ZSTD_freeCCtx(encoder->zstd);
    encoder->zstd = NULL;
    gk_buf_release(&encoder->words);
    gk_buf_release(&encoder->blob);
}

static bool start_zstd(gk_column_encoder *encoder) {
    if (encoder->zstd) return true;
    if (!gk_budget_charge(encoder->budget, ZSTD_MEMORY)) return false;
    encoder->zstd = ZSTD_createCCtx();
    if (!encoder->zstd) {
        gk_budget_refund(encoder->budget, ZSTD_MEMORY);
        return false;
    }
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_minMatch, ZSTD_SHORTEST_MATCH);
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_hashLog, ZSTD_TABLE_BITS);
    return true;
}

/* Appends a blob, compressed if that makes it smaller. Returns false when out of memory, which is
 * the only way in which zstd fails when it has room for its worst case. */
static bool add_blob(gk_column_encoder *encoder, gk_buf *out, gk_bytes blob) {
    if (blob.size >= LEAST_COMPRESSED) {
        size_t bound = ZSTD_compressBound(blob.size);
        uint8_t *at = start_zstd(encoder) ? gk_buf_room(out, 1 + bound) : NULL;
        if (!at) return false;
        size_t size = ZSTD_compress2(encoder->zstd, at + 1, bound, blob.data, blob.size);
        if (ZSTD_isError(size)) return false;
        if (size < blob.size) {
            *at = GK_BLOB_ZSTD;
            out->size += 1 + size;
            return true;
        }
    }
    gk_buf_add_byte(out, GK_BLOB_RAW);
    gk_buf_add_bytes(out, blob);
    return true;
}

static bool add_payloads(gk_column_encoder *encoder, gk_buf *out, const gk_array *values) {
    uint64_t *sizes = GK_ITEMS(uint64_t, &encoder->words);
    size_t total = 0;
    for (size_t i = 0; i < values->count; i++)
        total += sizes[i] = values->payloads[i].size;
    gk_packed_add(out, sizes, values->count);
    uint8_t *at = gk_buf_array(&encoder->blob, total, 1);
    if (!at) return false;
    for (size_t i = 0; i < values->count; i++)
        at = gk_copy_padded(at, values->payloads[i]);
    bool added = add_blob(encoder, out, gk_buf_bytes(&encoder->blob));
    gk_buf_reset(&encoder->blob, GK_MIB);
    return added;
}

/* Sets each word to its float times ten to the scale, if dividing gives back the very same bits. */
static bool scale_floats(const gk_array *floats, unsigned scale, uint64_t *words) {
    double factor = gk_power_of_ten(scale);
    for (size_t i = 0, count = floats->count; i < count; i++) {
        uint64_t bits = floats->words[i];
        double scaled = gk_float_from_bits(bits) * factor;
        if (!(fabs(scaled) < 0x1p52)) return false;
        int64_t whole = (int64_t)(scaled + copysign(0.5, scaled));
        if (gk_float_bits((double)whole / factor) != bits) return false;
        words[i] = (uint64_t)whole;
    }
    return true;
}

static bool add_floats(gk_column_encoder *encoder, gk_buf *out, const gk_array *floats) {
    uint64_t *words = GK_ITEMS(uint64_t, &encoder->words);
    for (unsigned scale = 0; scale <= GK_MAX_SCALE; scale++) {
        if (!scale_floats(floats, scale, words)) continue;
        gk_buf_add_byte(out, (uint8_t)scale);
        gk_packed_add(out, words, floats->count);
        return true;
    }
    gk_buf_add_byte(out, GK_UNSCALED);
    for (size_t i = 0; i < floats->count; i++)
        words[i] = htole64(floats->words[i]);
    return add_blob(encoder, out, (gk_bytes){encoder->words.data, 8 * floats->count});
}

static bool encode_column(gk_column_encoder *encoder, gk_buf *out, const gk_group_column *column) {
    const gk_array *values = &column->values;
    gk_buf_add_varint(out, column->name);
    gk_buf_add_byte(out, values->code);
    gk_buf_add_varint(out, values->count);
    size_t body = out->size;
    if (column->rows) {
        uint64_t *gaps = GK_ITEMS(uint64_t, &encoder->words);
        for (size_t i = 0; i < values->count; i++)
            gaps[i] = column->rows[i] - (i ? column->rows[i - 1] + 1U : 0);
        gk_packed_add(out, gaps, values->count);
    }
    if (gk_type_code_is_integral(values->code)) gk_packed_add(out, values->words, values->count);
    if (values->code == GK_FLOAT && !add_floats(encoder, out, values)) return false;
    if (values->payloads && !add_payloads(encoder, out, values)) return false;
    gk_buf_size_from(out, body);
    return true;
}

gk_status gk_columns_encode(gk_column_encoder *encoder, gk_buf *chunks, gk_table_id table,
                            uint64_t first, const gk_column_group *group, gk_error *error) {
    if (group->column_count == 0) return GK_OK;
    size_t mark = gk_chunk_buffer_begin(chunks);
    bool encoded = gk_buf_array(&encoder->words, group->row_count, sizeof(uint64_t));
    gk_buf_add_varint(chunks, group->row_count);
    gk_buf_add_varint(chunks, group->column_count);
    for (size_t i = 0; encoded && i < group->column_count; i++)
        encoded = encode_column(encoder, chunks, &group->columns[i]);
    if (!encoded) return gk_fail_memory(error, encoder->budget);
    gk_chunk_buffer_end(chunks, mark, table, first + group->row_count - 1);
    return GK_OK;
}
