#include "source/csv/rows.h"

#include "base/text.h"
#include "source/csv/stray_quote.h"

void gk_csv_rows_init(gk_csv_rows *rows, gk_budget *budget) {
    *rows = (gk_csv_rows){.decoder.budget = budget, .field_buffer.budget = budget};
}

void gk_csv_rows_release(gk_csv_rows *rows) {
    gk_csv_decoder_release(&rows->decoder);
    gk_buf_release(&rows->field_buffer);
}

/* Returns a name's bit in the filter, chosen by its length and first letter. Text that starts as a
 * number does has no bit. */
static inline uint64_t name_bit(gk_bytes name) {
    return name.size && name.data[0] > '9'
               ? (uint64_t)1 << (7 * name.size + (name.data[0] | 0x20)) % 64
               : 0;
}

/* Makes a one-word Bloom filter of the columns' names, which rules out that most rows repeat the
 * header. It is empty if the names are single letters, which are too likely to be values as
 * well. */
static uint64_t make_name_filter(const gk_csv_layout *layout) {
    size_t width = gk_column_names_count(&layout->column_names);
    uint64_t filter = 0;
    size_t letters = 0;
    for (size_t i = 0; i < width; i++) {
        gk_bytes name = gk_bytes_of(gk_column_names_at(&layout->column_names, i));
        filter |= name_bit(name);
        letters += name.size;
    }
    return width > 1 && letters > width && !layout->rules.keeps_header_rows ? filter : 0;
}

gk_status gk_csv_rows_start(gk_csv_rows *rows, const gk_csv_layout *layout,
                            const gk_scanner *scanner, gk_csv_chunk *chunk, gk_error *error) {
    gk_bytes bytes = gk_buf_bytes(&chunk->text->bytes);
    rows->layout = layout;
    rows->name_filter = make_name_filter(layout);
    rows->has_rules = layout->rules.trim || layout->rules.empty;
    rows->traits = chunk->traits;
    rows->lines = (gk_line_counts){0};
    rows->long_rows = rows->short_rows = 0;
    rows->valid_until =
        bytes.data + (chunk->text->ascii ? bytes.size : gk_text_valid_prefix(bytes));
    rows->fields = gk_buf_array(&rows->field_buffer, gk_column_names_count(&layout->column_names),
                                sizeof(gk_field));
    if (!rows->fields) return gk_fail_memory(error, rows->field_buffer.budget);
    return gk_csv_chunk_cursor(chunk, &layout->dialect, scanner, &rows->cursor, error);
}

/* Returns whether the row has only spaces and empty fields. A lone "" is a value, and not blank. */
static inline bool is_blank(const gk_csv_rows *rows) {
    if (rows->fields[0].size && rows->fields[0].data[0] > ' ' && rows->fields[0].data[0] < 0x80)
        return false;
    for (size_t i = 0; i < gk_csv_fields_held(rows); i++) {
        const gk_field *field = &rows->fields[i];
        if (field->quoted
                ? field->size || rows->record.count == 1 || rows->layout->rules.keeps_quoted_blanks
                : gk_text_trim(gk_field_bytes(field)).size)
            return false;
    }
    return !rows->record.overflows && !rows->record.fault &&
           rows->record.raw.data + rows->record.raw.size <= rows->valid_until;
}

/* Compares a row with the columns' names. It repeats the header if it has just those names,
 * whatever its quotes. In another spelling, such as Word,Lemma under word,lemma, it may well be
 * data. */
static gk_row_state compare_with_names(const gk_csv_rows *rows) {
    const gk_column_names *names = &rows->layout->column_names;
    size_t width = gk_column_names_count(names);
    uint64_t found = 0;
    uint64_t all = 0;
    bool in_order = true;
    bool exact = true;
    for (uint32_t i = 0; i < width; i++) {
        gk_bytes text = gk_field_bytes(&rows->fields[i]);
        if (gk_scan_text(&text, "\uFEFF") && text.size > 1 &&
            text.data[0] == rows->layout->dialect.quote)
            text = (gk_bytes){text.data + 1, text.size - 2};
        uint32_t column = gk_column_names_find_loosely(names, text);
        if (column >= GK_SEVERAL_COLUMNS) return GK_ROW_OK;
        found |= (uint64_t)1 << column % 64;
        all |= (uint64_t)1 << i % 64;
        in_order &= column == i;
        exact &= gk_bytes_equal(gk_text_trim(text), gk_bytes_of(gk_column_names_at(names, i)));
    }
    if (!in_order) return found == all ? GK_ROW_REORDERED : GK_ROW_OK;
    return exact ? GK_ROW_HEADER : GK_ROW_NEAR_HEADER;
}

static gk_status decode_fields(gk_csv_rows *rows, gk_error *error) {
    for (gk_field *field = rows->fields; field < rows->fields + gk_csv_fields_held(rows); field++)
        if (field->encoded &&
            !gk_csv_decode(&rows->decoder, &rows->layout->dialect, field, (uint8_t *)field->data))
            return gk_fail_memory(error, rows->decoder.budget);
    return GK_OK;
}

/* Returns whether a row with too few fields is accepted. One that only lacks the delimiter with
 * which the others end has lost no field, if its last column has a value. */
static bool may_be_short(const gk_csv_rows *rows, size_t width) {
    if (gk_csv_lacks_line_end(&rows->cursor, &rows->record) && rows->traits.whole_rows)
        return false;
    return rows->layout->rules.may_be_short ||
           (rows->record.count >= width && rows->fields[width - 1].size);
}

/* Returns whether a row that is not as wide as the others is accepted, and fills in the fields that
 * it lacks. */
static bool fit_width(gk_csv_rows *rows, size_t width) {
    const gk_csv_record *record = &rows->record;
    bool longer = record->overflows || record->count > rows->traits.row_fields;
    if (record->fault || !(longer ? rows->layout->rules.may_be_long : may_be_short(rows, width)))
        return false;
    rows->long_rows += longer;
    rows->short_rows += record->count < width;
    for (size_t i = record->count; i < width; i++)
        rows->fields[i] = (gk_field){.data = record->raw.data};
    return true;
}

static gk_row_state check_line_ends(gk_csv_rows *rows) {
    gk_multiline_rule rule = rows->layout->rules.multiline;
    gk_csv_record *record = &rows->record;
    size_t held = gk_csv_fields_held(rows);
    rows->lines.continued += record->breaks;
    if (record->fault || rule == GK_MULTILINE_ALLOWED) return GK_ROW_OK;
    if (rule == GK_MULTILINE_REFUSED) return GK_ROW_MULTILINE;
    for (record->fault_field = 0; record->fault_field < held; record->fault_field++)
        if (gk_field_hides_rows(&rows->layout->dialect, &rows->traits, record, rows->fields, held,
                                record->fault_field))
            return GK_ROW_STRAY_QUOTE;
    return GK_ROW_OK;
}

static inline bool is_like_comment(const gk_csv_rows *rows) {
    gk_bytes raw = rows->record.raw;
    return raw.data[0] == rows->traits.comment_mark &&
           (raw.size == 1 || gk_is_blank(raw.data[1]) || raw.data[1] == raw.data[0]);
}

/* Moves `valid_until`, which the cursor has passed, to the next byte that is not valid text. */
static void advance_valid_until(gk_csv_rows *rows) {
    gk_bytes rest = gk_bytes_after(rows->cursor.bytes, rows->cursor.at);
    rows->valid_until = rest.data + gk_text_valid_prefix(rest);
}

static inline gk_row_state check_row(gk_csv_rows *rows, size_t width) {
    const gk_csv_record *record = &rows->record;
    gk_row_state state = record->breaks ? check_line_ends(rows) : GK_ROW_OK;
    if (record->raw.data + record->raw.size > rows->valid_until) {
        advance_valid_until(rows);
        return GK_ROW_NOT_TEXT;
    }
    if (state) return state;
    if (is_like_comment(rows)) return GK_ROW_LIKE_COMMENT;
    bool usual = !record->fault && record->count == rows->traits.row_fields && !record->overflows;
    bool header = gk_csv_repeats_header(record->raw, gk_buf_bytes(&rows->layout->raw_header));
    if (header && record->count >= width && !rows->layout->rules.keeps_header_rows)
        return GK_ROW_HEADER;
    if (!usual && !fit_width(rows, width)) return GK_ROW_MALFORMED;
    bool named =
        rows->name_filter & name_bit(gk_field_bytes(&rows->fields[width - 1])) &&
        (rows->name_filter & name_bit(gk_field_bytes(rows->fields)) || record->raw.data[0] == 0xEF);
    return named ? compare_with_names(rows) : GK_ROW_OK;
}

/* Skips a comment. Its text is never used, so it may have any bytes. */
static void skip_comment(gk_csv_rows *rows) {
    if (rows->cursor.bytes.data + rows->cursor.at > rows->valid_until) advance_valid_until(rows);
    rows->lines.comments++;
}

GK_INLINE void apply_rules(const gk_csv_row_rules *rules, gk_field *fields, size_t count) {
    for (gk_field *field = fields; field < fields + count; field++) {
        if (rules->trim == GK_TRIM_BOTH && !field->quoted && field->size &&
            ((int8_t)field->data[0] <= ' ' || (int8_t)field->data[field->size - 1] <= ' ')) {
            gk_bytes text = gk_text_trim(gk_field_bytes(field));
            field->data = text.data;
            field->size = (uint32_t)text.size;
        }
        while (rules->trim == GK_TRIM_START && !field->quoted && field->size &&
               field->data[0] == ' ')
            field->data++, field->size--;
        if (rules->empty && field->size == 0) field->quoted = rules->empty == GK_EMPTY_TEXT;
    }
}

gk_status gk_csv_rows_next(gk_csv_rows *rows, gk_error *error) {
    size_t width = gk_column_names_count(&rows->layout->column_names);
    gk_csv_record *record = &rows->record;
    for (;;) {
        if (!gk_csv_split(&rows->cursor, record, rows->fields, width)) return GK_DONE;
        if (record->comment)
            skip_comment(rows);
        else if (is_blank(rows))
            rows->lines.blank++;
        else
            break;
    }
    rows->state = check_row(rows, width);
    if (rows->state > GK_ROW_HEADER) return GK_OK;
    if (rows->has_rules) apply_rules(&rows->layout->rules, rows->fields, gk_csv_fields_held(rows));
    return record->encoded ? decode_fields(rows, error) : GK_OK;
}

/* Returns whether a row's first and last fields prove that it is not blank, no comment and no
 * repeat of the header. 0xC2 may start a no-break space, and 0xEF a byte-order mark. */
GK_INLINE bool is_ordinary(const gk_csv_rows *rows, gk_bytes raw, const gk_field *first,
                           const gk_field *last) {
    uint8_t byte = first->data[0];
    if (first->size == 0 || byte <= ' ' || byte == 0xC2 || byte == 0xEF ||
        raw.data[0] == rows->traits.comment_mark)
        return false;
    const gk_buf *header = &rows->layout->raw_header;
    if (header->size && raw.data[0] == header->data[0] && raw.size == header->size) return false;
    return !(rows->name_filter & name_bit(gk_field_bytes(first)) &&
             rows->name_filter & name_bit(gk_field_bytes(last)));
}

size_t gk_csv_rows_take_plain(gk_csv_rows *rows, gk_field *fields, size_t stride, size_t most) {
    size_t width = gk_column_names_count(&rows->layout->column_names);
    gk_csv_cursor cursor = rows->cursor;
    gk_csv_position start = {cursor.mark, cursor.at};
    size_t count = 0;
    if (rows->traits.row_fields != width) return 0;
    cursor.plain_size = gk_min(cursor.plain_size, (size_t)(rows->valid_until - cursor.bytes.data));
    for (; count < most; count++, start = (gk_csv_position){cursor.mark, cursor.at}) {
        gk_csv_record record;
        gk_csv_position unused;
        gk_field *first = fields + count;
        if (!gk_csv_split_plain(&cursor, &record, first, width, stride, &unused) ||
            record.count != width ||
            !is_ordinary(rows, (gk_bytes){cursor.bytes.data + start.at, record.raw.size}, first,
                         first + (width - 1) * stride))
            break;
    }
    rows->cursor.mark = start.mark;
    rows->cursor.at = start.at;
    rows->cursor.line += count;
    for (size_t i = 0; rows->has_rules && i < width; i++)
        apply_rules(&rows->layout->rules, fields + i * stride, count);
    return count;
}
