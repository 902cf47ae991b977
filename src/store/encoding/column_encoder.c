/* A chunk is encoded in three steps: count the cells of each column, distribute the cells to their
 * columns, and encode each column. */
#include "store/encoding/column_encoder.h"

#include <math.h>
#include <stdlib.h>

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

typedef struct {
    uint32_t order; /* the sort key: whether it is a label, then its name, then its code */
    uint32_t next;  /* the next column of the same name, plus one */
    uint32_t count;
    uint32_t end; /* the end of its entries */
} column;

typedef struct {
    const uint8_t *payload;
    uint32_t size;
    uint32_t row;
} entry;

void gk_column_encoder_init(gk_column_encoder *encoder, gk_budget *budget) {
    gk_buf empty = {.budget = budget};
    *encoder = (gk_column_encoder){budget, NULL, empty, empty, empty, empty, empty};
}

void gk_column_encoder_release(gk_column_encoder *encoder) {
    if (encoder->zstd) gk_budget_refund(encoder->budget, ZSTD_MEMORY);
    ZSTD_freeCCtx(encoder->zstd);
    encoder->zstd = NULL;
    gk_buf_release(&encoder->heads);
    gk_buf_release(&encoder->columns);
    gk_buf_release(&encoder->entries);
    gk_buf_release(&encoder->words);
    gk_buf_release(&encoder->blob);
}

static inline uint32_t order_of(gk_cell cell) {
    return (uint32_t)(cell.code == GK_LABEL) << 24 | (uint32_t)cell.name << 8 | cell.code;
}

static inline size_t head_of(uint32_t order) {
    return (size_t)(order >> 8 & 0xFFFF) * 2 + (order >> 24);
}

static inline column *find_column(const gk_column_encoder *encoder, uint32_t order) {
    if (head_of(order) >= GK_LENGTH(uint32_t, &encoder->heads)) return NULL;
    column *columns = GK_ITEMS(column, &encoder->columns);
    uint32_t link = GK_ITEMS(uint32_t, &encoder->heads)[head_of(order)];
    while (link && columns[link - 1].order != order)
        link = columns[link - 1].next;
    return link ? &columns[link - 1] : NULL;
}

static column *add_column(gk_column_encoder *encoder, uint32_t order) {
    size_t needed = (head_of(order) + 1) * sizeof(uint32_t);
    if (needed > encoder->heads.size)
        gk_buf_add_zeros(&encoder->heads, needed - encoder->heads.size);
    column *added = encoder->heads.failed ? NULL : gk_buf_extend(&encoder->columns, sizeof *added);
    if (!added) return NULL;
    uint32_t *head = &GK_ITEMS(uint32_t, &encoder->heads)[head_of(order)];
    *added = (column){.order = order, .next = *head};
    *head = (uint32_t)GK_LENGTH(column, &encoder->columns);
    return added;
}

static bool count_cells(gk_column_encoder *encoder, const gk_bytes *rows, size_t count) {
    for (size_t row = 0; row < count; row++) {
        for (gk_bytes cells = rows[row]; cells.size;) {
            uint32_t order = order_of(gk_cell_next(&cells));
            column *found = find_column(encoder, order);
            if (!found && !(found = add_column(encoder, order))) return false;
            found->count++;
        }
    }
    return true;
}

static bool distribute_cells(gk_column_encoder *encoder, const gk_bytes *rows, size_t count) {
    uint32_t total = 0;
    for (size_t i = 0; i < GK_LENGTH(column, &encoder->columns); i++) {
        GK_ITEMS(column, &encoder->columns)[i].end = total;
        total += GK_ITEMS(column, &encoder->columns)[i].count;
    }
    entry *entries = gk_buf_array(&encoder->entries, total, sizeof *entries);
    if (!entries || !gk_buf_array(&encoder->words, count, sizeof(uint64_t))) return false;
    for (uint32_t row = 0; row < count; row++) {
        for (gk_bytes cells = rows[row]; cells.size;) {
            gk_cell cell = gk_cell_next(&cells);
            column *found = find_column(encoder, order_of(cell));
            if (!found) return false;
            entries[found->end++] = (entry){cell.payload.data, (uint32_t)cell.payload.size, row};
        }
    }
    return true;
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

static bool add_payloads(gk_column_encoder *encoder, gk_buf *out, const entry *entries,
                         size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += entries[i].size;
    uint8_t *at = gk_buf_array(&encoder->blob, total, 1);
    if (!at) return false;
    for (size_t i = 0; i < count; i++)
        at = gk_copy_padded(at, (gk_bytes){entries[i].payload, entries[i].size});
    bool added = add_blob(encoder, out, gk_buf_bytes(&encoder->blob));
    gk_buf_reset(&encoder->blob, GK_MIB);
    return added;
}

/* Sets each word to its float times ten to the scale, if dividing gives back the very same bits. */
static bool scale_floats(const entry *entries, size_t count, unsigned scale, uint64_t *words) {
    double factor = gk_power_of_ten(scale);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = gk_load64(entries[i].payload);
        double scaled = gk_float_from_bits(bits) * factor;
        if (!(fabs(scaled) < 0x1p52)) return false;
        int64_t whole = (int64_t)(scaled + copysign(0.5, scaled));
        if (gk_float_bits((double)whole / factor) != bits) return false;
        words[i] = (uint64_t)whole;
    }
    return true;
}

static bool add_floats(gk_column_encoder *encoder, gk_buf *out, const entry *entries,
                       size_t count) {
    uint64_t *words = GK_ITEMS(uint64_t, &encoder->words);
    for (unsigned scale = 0; scale <= GK_MAX_SCALE; scale++) {
        if (!scale_floats(entries, count, scale, words)) continue;
        gk_buf_add_byte(out, (uint8_t)scale);
        gk_packed_add(out, words, count);
        return true;
    }
    gk_buf_add_byte(out, GK_UNSCALED);
    return add_payloads(encoder, out, entries, count);
}

static bool add_values(gk_column_encoder *encoder, gk_buf *out, gk_type_code code,
                       const entry *entries, size_t count) {
    if (code == GK_LABEL) return true;
    if (code == GK_FLOAT) return add_floats(encoder, out, entries, count);
    uint64_t *words = GK_ITEMS(uint64_t, &encoder->words);
    bool integral = gk_type_code_is_integral(code);
    for (size_t i = 0; i < count; i++) {
        gk_cell cell = {0, GK_INT, {entries[i].payload, entries[i].size}};
        words[i] = integral ? gk_cell_word(cell) : entries[i].size;
    }
    gk_packed_add(out, words, count);
    return integral || add_payloads(encoder, out, entries, count);
}

static bool encode_column(gk_column_encoder *encoder, gk_buf *out, const column *source,
                          size_t row_count) {
    const entry *entries = GK_ITEMS(entry, &encoder->entries) + source->end - source->count;
    gk_type_code code = source->order & 0xFF;
    gk_buf_add_varint(out, source->order >> 8 & 0xFFFF);
    gk_buf_add_byte(out, code);
    gk_buf_add_varint(out, source->count);
    size_t body = out->size;
    if (source->count < row_count) {
        uint64_t *gaps = GK_ITEMS(uint64_t, &encoder->words);
        for (size_t i = 0; i < source->count; i++)
            gaps[i] = entries[i].row - (i ? entries[i - 1].row + 1 : 0);
        gk_packed_add(out, gaps, source->count);
    }
    if (!add_values(encoder, out, code, entries, source->count)) return false;
    gk_buf_size_from(out, body);
    return true;
}

static int compare_columns(const void *a, const void *b) {
    return gk_compare_numbers(((const column *)a)->order, ((const column *)b)->order);
}

static bool encode_columns(gk_column_encoder *encoder, gk_buf *out, size_t row_count) {
    column *columns = GK_ITEMS(column, &encoder->columns);
    size_t count = GK_LENGTH(column, &encoder->columns);
    for (size_t i = 0; i < count; i++)
        GK_ITEMS(uint32_t, &encoder->heads)[head_of(columns[i].order)] = 0;
    qsort(columns, count, sizeof *columns, compare_columns);
    gk_buf_add_varint(out, row_count);
    gk_buf_add_varint(out, count);
    for (size_t i = 0; i < count; i++)
        if (!encode_column(encoder, out, &columns[i], row_count)) return false;
    return true;
}

gk_status gk_columns_encode(gk_column_encoder *encoder, gk_buf *chunks, gk_table_id table,
                            uint64_t first, const gk_bytes *rows, size_t count, gk_error *error) {
    encoder->columns.size = 0;
    if (!count_cells(encoder, rows, count)) return gk_fail_memory(error, encoder->budget);
    if (encoder->columns.size == 0) return GK_OK;
    size_t mark = gk_chunk_buffer_begin(chunks);
    if (!distribute_cells(encoder, rows, count) || !encode_columns(encoder, chunks, count))
        return gk_fail_memory(error, encoder->budget);
    gk_chunk_buffer_end(chunks, mark, table, first + count - 1);
    return GK_OK;
}
