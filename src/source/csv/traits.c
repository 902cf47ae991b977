#include "source/csv/traits.h"

#include "base/text.h"

enum { MAX_ROWS = 64 };

typedef struct {
    size_t counts[MAX_ROWS]; /* the number of fields in each row */
    size_t rows;
    size_t header_fields;
    bool ends_in_value; /* Some row has a value in the last column, and nothing after it. */
    bool short_row;
} row_sample;

/* Only the first bytes are read. They are enough to tell, and bound the work on long values. */
gk_text_kind gk_text_kind_of(gk_bytes text) {
    bool digits = false;
    bool letters = false;
    text.size = gk_min(text.size, 40);
    for (size_t i = 0; i < text.size; i++) {
        digits |= gk_is_digit(text.data[i]);
        letters |= gk_is_letter(text.data[i]) || text.data[i] >= 0x80;
    }
    if (!digits) return letters && !gk_text_looks_like_null(text) ? GK_KIND_WORDS : GK_KIND_NONE;
    return !letters                            ? GK_KIND_NUMBER
           : memchr(text.data, ' ', text.size) ? GK_KIND_WORDS
                                               : GK_KIND_CODE;
}

static bool needs_its_quotes(const gk_csv_dialect *dialect, const gk_field *field) {
    return field->quoted &&
           (field->encoded || memchr(field->data, dialect->delimiter.data[0], field->size));
}

static void add_row(row_sample *sample, const gk_csv_cursor *cursor, const gk_csv_record *record,
                    const gk_field *fields, size_t columns, gk_csv_traits *traits) {
    bool filled = record->overflows;
    bool shifted = false; /* A space follows a delimiter, as after the comma of an address. */
    for (size_t i = 0; i < gk_min(record->count, columns); i++) {
        filled |= fields[i].size != 0;
        shifted |= i && fields[i].size && fields[i].data[0] == ' ' && !fields[i].quoted;
        if (record->breaks || record->raw.data[0] == '#') continue;
        traits->quoting |= needs_its_quotes(cursor->dialect, &fields[i]);
        if (i < GK_PROFILED_COLUMNS)
            traits->kinds[i] |= (uint8_t)gk_text_kind_of(gk_field_bytes(&fields[i]));
    }
    if (!filled || record->overflows || (gk_csv_lacks_line_end(cursor, record) && sample->rows))
        return;
    sample->counts[sample->rows++] =
        shifted && record->count > sample->header_fields ? 0 : record->count;
    sample->ends_in_value |= record->count == columns && fields[columns - 1].size;
    sample->short_row |= record->count < columns;
}

/* Returns the number of fields that more than half of the rows have, or 0. */
static size_t usual_count(const row_sample *sample) {
    for (size_t i = 0; i < sample->rows; i++) {
        size_t alike = 0;
        for (size_t j = i; j < sample->rows; j++)
            alike += sample->counts[j] == sample->counts[i];
        if (2 * alike > sample->rows) return sample->counts[i];
    }
    return 0;
}

/* Decides how many fields a row should have. Rows that all end in a delimiter have an empty field
 * too many, but so does a row with an unquoted delimiter and an empty last column. So rows may have
 * more fields than the header only if no row ends with its last value. */
static size_t row_fields(const row_sample *sample, gk_csv_header header) {
    size_t usual = usual_count(sample);
    bool believed = usual >= header.columns && (usual <= header.fields || !sample->ends_in_value);
    return believed ? usual : sample->ends_in_value ? header.columns : header.fields;
}

bool gk_csv_find_traits(const gk_scanner *scanner, const gk_csv_dialect *dialect,
                        gk_csv_header header, gk_bytes text, gk_budget *budget,
                        gk_csv_traits *traits) {
    gk_buf marks = {.budget = budget};
    gk_field *fields = gk_alloc(budget, header.columns, sizeof *fields);
    gk_csv_cursor cursor =
        gk_csv_cursor_at(dialect, text, true, gk_csv_find_marks(scanner, dialect, text, &marks), 1);
    bool made = fields && cursor.mark;
    row_sample sample = {.header_fields = header.fields};
    gk_csv_record record;
    traits->quoting = header.raw.size && header.raw.data[0] == dialect->quote;
    while (made && sample.rows < MAX_ROWS && gk_csv_split(&cursor, &record, fields, header.columns))
        if (!record.fault && !record.comment && !gk_csv_repeats_header(record.raw, header.raw))
            add_row(&sample, &cursor, &record, fields, header.columns, traits);
    traits->row_fields = row_fields(&sample, header);
    traits->whole_rows = !sample.short_row;
    gk_buf_release(&marks);
    gk_free(fields);
    return made;
}
