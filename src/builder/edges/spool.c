#include "builder/edges/spool.h"

#include "builder/internal.h"
#include "store/encoding/packed.h"

/* The registry's entries stay where they are, so a record may point to them. */
typedef struct {
    const gk_type_entry *type;
    const gk_space_entry *spaces[2];
    const gk_index_entry *indexes[2];
    uint32_t ordinal;
    uint16_t count;
    uint8_t action;
    uint8_t missing[2];
    uint8_t matching[2];
    bool has_words[2];
    bool has_origins;
    bool has_ordinals;
    bool has_cells;
} record_header;

/* A column of byte strings, or none if it is NULL. */
typedef const gk_bytes *strings;

static size_t size_in_row(const strings columns[static 3], size_t row) {
    size_t size = 0;
    for (size_t i = 0; i < 3; i++)
        size += columns[i] ? columns[i][row].size : 0;
    return size;
}

static void pack_words(gk_buf *out, const uint64_t *column, gk_selection part) {
    uint64_t words[GK_BATCH_ROWS];
    bool consecutive = part.rows[part.count - 1] == part.rows[0] + part.count - 1;
    words[0] = 0; /* The compiler cannot see that a part is never empty. */
    for (size_t i = 0; !consecutive && i < part.count; i++)
        words[i] = column[part.rows[i]];
    gk_packed_add(out, consecutive ? column + part.rows[0] : words, part.count);
}

static void pack_numbers(gk_buf *out, const record_header *header, const gk_end *ends,
                         const gk_elements *edges, const strings columns[static 3],
                         gk_selection part) {
    uint64_t words[GK_BATCH_ROWS];
    words[0] = 0;
    /* Less its place in the part, a row's id is mostly the same, and takes no bits. */
    for (size_t i = 0; header->has_origins && i < part.count; i++)
        words[i] = edges->row_ids[part.rows[i]] - i;
    if (header->has_origins) gk_packed_add(out, words, part.count);
    for (size_t i = 0; header->has_ordinals && i < part.count; i++)
        words[i] = edges->ordinals[part.rows[i]];
    if (header->has_ordinals) gk_packed_add(out, words, part.count);
    for (size_t end = 0; end < 2; end++)
        if (header->has_words[end]) pack_words(out, ends[end].keys.words, part);
    for (size_t column = 0; column < 3; column++) {
        for (size_t i = 0; columns[column] && i < part.count; i++)
            words[i] = columns[column][part.rows[i]].size;
        if (columns[column]) gk_packed_add(out, words, part.count);
    }
}

gk_status gk_spool_add(gk_worker *worker, const gk_type_entry *type, const gk_end ends[static 2],
                       const gk_elements *edges, gk_error *error) {
    enum { NUMBERS_IN_ROW = 16 };
    record_header header = {type, .ordinal = edges->ordinal, .action = (uint8_t)edges->action,
                            .has_origins = gk_edge_has_origin(worker->builder, type),
                            .has_cells = edges->cells != NULL};
    strings columns[3] = {[2] = edges->cells};
    for (size_t i = 0; i < 2; i++) {
        header.spaces[i] = ends[i].space;
        header.indexes[i] = ends[i].index;
        header.missing[i] = (uint8_t)ends[i].missing;
        header.matching[i] = (uint8_t)ends[i].matching;
        header.has_words[i] = ends[i].keys.words != NULL;
        header.has_origins |= ends[i].missing != GK_MISSING_CREATE;
        columns[i] = ends[i].keys.words ? NULL : ends[i].keys.bytes;
    }
    header.has_ordinals = header.has_origins && edges->ordinals;
    bool has_strings = columns[0] || columns[1] || columns[2];
    /* Records of about a quarter of a page leave little of it unused. */
    size_t limit = worker->builder->workspace.tuning.page / 4;
    gk_buf *numbers = &worker->scratch;
    for (gk_selection rest = edges->selection; rest.count;) {
        gk_selection part = {rest.rows, 0};
        size_t size = 0;
        if (!has_strings) part.count = gk_min(rest.count, limit / NUMBERS_IN_ROW);
        while (part.count < rest.count && size + part.count * NUMBERS_IN_ROW < limit)
            size += size_in_row(columns, part.rows[part.count++]);
        rest = (gk_selection){rest.rows + part.count, rest.count - part.count};
        header.count = (uint16_t)part.count;
        numbers->size = 0;
        gk_buf_add(numbers, &header, sizeof header);
        pack_numbers(numbers, &header, ends, edges, columns, part);
        if (numbers->failed) return gk_fail_memory(error, numbers->budget);
        uint8_t *at = gk_sink_add(&worker->sinks[GK_SPOOL], 0, 0, numbers->size + size, error);
        if (!at) return error->status;
        at = gk_copy_padded(at, gk_buf_bytes(numbers));
        for (size_t column = 0; column < 3; column++)
            for (size_t i = 0; columns[column] && i < part.count; i++)
                if (columns[column][part.rows[i]].size)
                    at = gk_copy_padded(at, columns[column][part.rows[i]]);
    }
    return GK_OK;
}

static void unpack_words(gk_cursor *cursor, size_t count, uint64_t *words) {
    gk_packed packed = gk_packed_take(cursor, count);
    for (size_t i = 0; i < count; i++)
        words[i] = gk_packed_at(&packed, i);
}

void gk_spool_read(gk_bytes record, gk_spooled_edges *out) {
    record_header header;
    memcpy(&header, record.data, sizeof header);
    gk_cursor cursor = {.rest = gk_bytes_after(record, sizeof header)};
    size_t count = header.count;
    out->type = header.type;
    out->edges = (gk_elements){gk_select_all(count),
                               out->row_ids,
                               header.has_ordinals ? out->ordinals : NULL,
                               header.ordinal,
                               header.has_cells ? out->bytes[2] : NULL,
                               header.action};
    gk_packed ids =
        header.has_origins ? gk_packed_take(&cursor, count) : (gk_packed){.bits = record.data};
    for (size_t i = 0; i < count; i++)
        out->row_ids[i] = gk_packed_at(&ids, i) + i;
    if (header.has_ordinals) unpack_words(&cursor, count, out->words[0]);
    for (size_t i = 0; header.has_ordinals && i < count; i++)
        out->ordinals[i] = (uint32_t)out->words[0][i];
    for (size_t end = 0; end < 2; end++) {
        if (header.has_words[end]) unpack_words(&cursor, count, out->words[end]);
        out->ends[end] =
            (gk_end){header.spaces[end],
                     header.missing[end],
                     header.matching[end],
                     header.indexes[end],
                     {header.has_words[end] ? out->words[end] : NULL, out->bytes[end]}};
    }
    bool has_strings[3] = {!header.has_words[0], !header.has_words[1], header.has_cells};
    gk_packed sizes[3];
    for (size_t column = 0; column < 3; column++)
        if (has_strings[column]) sizes[column] = gk_packed_take(&cursor, count);
    for (size_t column = 0; column < 3; column++)
        for (size_t i = 0; has_strings[column] && i < count; i++)
            out->bytes[column][i] = gk_take(&cursor, gk_packed_at(&sizes[column], i));
}
