#include "input/csv_rows.h"

#include <inttypes.h>

#include "base/text.h"
#include "value/scan.h"

void gk_csv_rows_init(gk_csv_rows *rows, gk_budget *budget) {
    *rows = (gk_csv_rows){.decoder.budget = budget, .field_space.budget = budget};
}

void gk_csv_rows_release(gk_csv_rows *rows) {
    gk_csv_decoder_release(&rows->decoder);
    gk_buf_release(&rows->field_space);
}

/* A bit by a name's length and first letter; none for what starts as a number does. */
static inline uint64_t mark_of(gk_bytes name) {
    return name.size && name.data[0] > '9'
               ? (uint64_t)1 << (7 * name.size + (name.data[0] | 0x20)) % 64
               : 0;
}

/* Names of a letter each are too likely to be values as well. */
static uint64_t mark_names(const gk_csv_layout *layout) {
    size_t width = gk_heading_width(&layout->heading);
    uint64_t marks = 0;
    for (size_t i = 0; width > 1 && layout->raw_header.size >= 3 * width && i < width; i++)
        marks |= mark_of(gk_bytes_of(gk_heading_name(&layout->heading, i)));
    return marks;
}

gk_status gk_csv_rows_start(gk_csv_rows *rows, const gk_csv_layout *layout,
                            const gk_scanner *scanner, gk_csv_chunk *chunk, gk_error *error) {
    gk_bytes bytes = gk_buf_bytes(&chunk->bytes);
    rows->layout = layout;
    rows->name_marks = mark_names(layout);
    rows->has_rules = layout->rules.trim || layout->rules.empty || layout->rules.one_line;
    rows->long_rows = rows->short_rows = 0;
    rows->valid_until = bytes.data + (chunk->ascii ? bytes.size : gk_text_valid_prefix(bytes));
    rows->fields =
        gk_buf_array(&rows->field_space, gk_heading_width(&layout->heading), sizeof(gk_field));
    if (!rows->fields) return gk_fail_memory(error, rows->field_space.budget);
    return gk_csv_chunk_cursor(chunk, &layout->dialect, scanner, &rows->cursor, error);
}

static size_t fields_held(const gk_csv_rows *rows) {
    return gk_min(rows->record.count, gk_heading_width(&rows->layout->heading));
}

/* A lone "" is a value; spaces, and fields that are all empty, are not. */
static inline bool is_blank(const gk_csv_rows *rows) {
    if (rows->fields[0].size && rows->fields[0].data[0] > ' ' && rows->fields[0].data[0] < 0x80)
        return false;
    for (size_t i = 0; i < fields_held(rows); i++) {
        const gk_field *field = &rows->fields[i];
        if (field->quoted
                ? field->size || rows->record.count == 1 || rows->layout->rules.quotes_fill
                : gk_text_trim(gk_field_bytes(field)).size)
            return false;
    }
    return !rows->record.overflows && !rows->record.fault;
}

/* Byte for byte, but for a byte-order mark, which a joined file's next part may have. */
static inline bool repeats_header(const gk_csv_rows *rows) {
    gk_bytes header = gk_buf_bytes(&rows->layout->raw_header);
    gk_bytes raw = rows->record.raw;
    if (raw.size - header.size > 3 || (raw.data[0] != header.data[0] && raw.data[0] != 0xEF))
        return false;
    gk_scan_text(&raw, "\uFEFF");
    return gk_bytes_equal(raw, header);
}

static gk_row_state compare_with_names(const gk_csv_rows *rows) {
    const gk_heading *heading = &rows->layout->heading;
    size_t width = gk_heading_width(heading);
    uint64_t found = 0;
    uint64_t all = 0;
    bool in_order = true;
    for (uint32_t i = 0; i < width; i++) {
        uint32_t column = gk_heading_find_loosely(heading, gk_field_bytes(&rows->fields[i]));
        if (column >= GK_SEVERAL_COLUMNS) return GK_ROW_SOUND;
        found |= (uint64_t)1 << column % 64;
        all |= (uint64_t)1 << i % 64;
        in_order &= column == i;
    }
    return in_order ? GK_ROW_LIKE_HEADER : found == all ? GK_ROW_REORDERED : GK_ROW_SOUND;
}

static gk_status decode_fields(gk_csv_rows *rows, gk_error *error) {
    for (gk_field *field = rows->fields; field < rows->fields + fields_held(rows); field++)
        if (field->encoded &&
            !gk_csv_decode(&rows->decoder, &rows->layout->dialect, field, (uint8_t *)field->data))
            return gk_fail_memory(error, rows->decoder.budget);
    return GK_OK;
}

/* Whether a row that is not as wide as the header will do. */
static bool fit_width(gk_csv_rows *rows, size_t width) {
    const gk_csv_record *record = &rows->record;
    const gk_row_rules *rules = &rows->layout->rules;
    if (record->fault || !(record->overflows ? rules->may_be_long : rules->may_be_short))
        return false;
    rows->long_rows += record->overflows;
    rows->short_rows += record->count < width;
    for (size_t i = record->count; i < width; i++)
        rows->fields[i] = (gk_field){.data = record->raw.data};
    return true;
}

static void apply_rules(gk_csv_rows *rows) {
    const gk_row_rules *rules = &rows->layout->rules;
    gk_bytes raw = rows->record.raw;
    if (rules->one_line && (memchr(raw.data, '\n', raw.size) || memchr(raw.data, '\r', raw.size)))
        rows->state = GK_ROW_MULTILINE;
    for (gk_field *field = rows->fields, *end = field + fields_held(rows); field < end; field++) {
        if (rules->trim && !field->quoted && field->size &&
            ((int8_t)field->data[0] <= ' ' || (int8_t)field->data[field->size - 1] <= ' ')) {
            gk_bytes text = gk_text_trim(gk_field_bytes(field));
            field->data = text.data;
            field->size = (uint32_t)text.size;
        }
        if (rules->empty && field->size == 0) field->quoted = rules->empty == GK_EMPTY_TEXT;
    }
}

gk_status gk_csv_rows_next(gk_csv_rows *rows, gk_error *error) {
    size_t width = gk_heading_width(&rows->layout->heading);
    gk_csv_record *record = &rows->record;
    do {
        if (!gk_csv_split(&rows->cursor, record, rows->fields, width)) return GK_DONE;
    } while (is_blank(rows));
    bool sound = !record->fault && record->count >= width && !record->overflows;
    rows->state = sound || fit_width(rows, width) ? GK_ROW_SOUND : GK_ROW_MALFORMED;
    if (record->raw.data + record->raw.size > rows->valid_until) {
        gk_bytes rest = gk_bytes_after(rows->cursor.bytes, rows->cursor.at);
        rows->valid_until = rest.data + gk_text_valid_prefix(rest);
        rows->state = GK_ROW_NOT_TEXT;
    }
    if (rows->state) return GK_OK;
    if (rows->layout->raw_header.size && repeats_header(rows))
        rows->state = GK_ROW_LIKE_HEADER;
    else if (rows->name_marks & mark_of(gk_field_bytes(&rows->fields[width - 1])) &&
             (rows->name_marks & mark_of(gk_field_bytes(rows->fields)) ||
              record->raw.data[0] == 0xEF))
        rows->state = compare_with_names(rows);
    if (rows->has_rules) apply_rules(rows);
    return record->encoded ? decode_fields(rows, error) : GK_OK;
}

static const char *column_name(const gk_csv_rows *rows, size_t field) {
    return field < fields_held(rows) ? gk_heading_name(&rows->layout->heading, field) : NULL;
}

static const char *explain_bytes(const gk_csv_rows *rows, gk_buf *out) {
    size_t field = 0;
    while (field < fields_held(rows) && gk_text_is_valid(gk_field_bytes(&rows->fields[field])))
        field++;
    gk_bytes text =
        field < fields_held(rows) ? gk_field_bytes(&rows->fields[field]) : rows->record.raw;
    size_t valid = gk_text_valid_prefix(text);
    bool nul = valid < text.size && text.data[valid] == 0;
    gk_buf_format(
        out, "%s %s %s%s", gk_quote(text).text,
        nul ? "has a NUL byte, which text may not; remove it, or if the file is UTF-16 set"
            : "has bytes that are invalid in the source's encoding, which is UTF-8 "
              "unless it is set; set the right one, as in",
        GK_ADVICE(rows->layout->rules.advice, encoding, "encoding: "),
        nul ? "utf-16le" : "windows-1252");
    return column_name(rows, field);
}

static void explain_fault(const gk_csv_rows *rows, gk_buf *out) {
    const gk_csv_record *record = &rows->record;
    bool held = record->fault_field < fields_held(rows);
    gk_bytes text = held ? gk_field_bytes(&rows->fields[record->fault_field]) : record->raw;
    if (record->fault == GK_CSV_TOO_LONG) {
        gk_buf_format(out, "%s is longer than 64 MiB, which is the limit; shorten it",
                      gk_quote(text).text);
        return;
    }
    if (record->fault == GK_CSV_UNCLOSED)
        gk_buf_format(out,
                      "the quote that opens %s on line %" PRIu64
                      " is not closed, within the 64 MiB that a field may have; close it",
                      gk_quote(text).text, record->fault_line);
    else
        gk_buf_format(out,
                      "%s goes on after its closing quote; double the quotes inside a quoted field",
                      gk_quote(text).text);
    if (rows->layout->dialect.escape == GK_NO_BYTE && memchr(text.data, '\\', text.size))
        gk_buf_format(out, ", or set %s if a backslash escapes quotes here",
                      GK_ADVICE(rows->layout->rules.advice, escape, "escape: '\\'"));
    else
        gk_buf_format(out, ", or set %s if quotes are plain text here",
                      GK_ADVICE(rows->layout->rules.advice, no_quote, "quote: none"));
}

static void explain_width(const gk_csv_rows *rows, gk_buf *out) {
    const gk_csv_record *record = &rows->record;
    size_t width = gk_heading_width(&rows->layout->heading);
    gk_buf_format(out, "the row %s has %zu field%s, but the header has %zu; ",
                  gk_quote(record->raw).text, record->count, record->count == 1 ? "" : "s", width);
    if (record->count > width)
        gk_buf_format(out, "quote any field that holds the delimiter, or %s",
                      GK_ADVICE(rows->layout->rules.advice, extra_fields, "name the last columns"));
    else
        gk_buf_add_text(out, "give every column a field, even an empty one");
}

const char *gk_csv_rows_explain(const gk_csv_rows *rows, gk_buf *out) {
    const gk_csv_record *record = &rows->record;
    if (rows->state == GK_ROW_NOT_TEXT) return explain_bytes(rows, out);
    if (rows->state == GK_ROW_MULTILINE) {
        gk_buf_format(out, "the row %s has a line end inside a field; close the quote, or set %s",
                      gk_quote(record->raw).text,
                      GK_ADVICE(rows->layout->rules.advice, multiline, "multiline: true"));
        return NULL;
    }
    if (rows->state == GK_ROW_REORDERED) {
        gk_buf_format(out,
                      "the row %s has the header's names in another order, and the rows below may "
                      "follow it; give each part a file of its own",
                      gk_quote(record->raw).text);
        return NULL;
    }
    if (record->fault) {
        explain_fault(rows, out);
        return column_name(rows, record->fault_field);
    }
    explain_width(rows, out);
    return NULL;
}
