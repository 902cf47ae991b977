#include "source/csv/row_errors.h"

#include <inttypes.h>

#include "base/text.h"
#include "source/text/lines.h"

static const char *column_name(const gk_csv_rows *rows, size_t field) {
    return field < gk_csv_fields_held(rows) ? gk_column_names_at(&rows->layout->column_names, field)
                                            : NULL;
}

static const char *explain_bytes(const gk_csv_rows *rows, gk_buf *out) {
    size_t field = 0;
    while (field < gk_csv_fields_held(rows) &&
           gk_text_is_valid(gk_field_bytes(&rows->fields[field])))
        field++;
    gk_bytes text =
        field < gk_csv_fields_held(rows) ? gk_field_bytes(&rows->fields[field]) : rows->record.raw;
    gk_explain_not_text(out, text, rows->layout->rules.advice);
    return column_name(rows, field);
}

static void explain_fault(const gk_csv_rows *rows, gk_buf *out) {
    const gk_csv_record *record = &rows->record;
    bool held = record->fault_field < gk_csv_fields_held(rows);
    gk_bytes text = held ? gk_field_bytes(&rows->fields[record->fault_field]) : record->raw;
    if (record->fault == GK_CSV_TOO_LONG) {
        gk_explain_too_long(out, text);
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
    const gk_advice *advice = rows->layout->rules.advice;
    size_t columns = gk_column_names_count(&rows->layout->column_names);
    size_t usual = record->overflows || record->count < columns ? columns : rows->traits.row_fields;
    gk_buf_format(out, "the row %s has %zu field%s, but the %s %zu; ", gk_quote(record->raw).text,
                  record->count, record->count == 1 ? "" : "s",
                  usual == columns ? "header has" : "other rows end in a delimiter and have",
                  usual);
    if (record->raw.data[0] == '#' || record->raw.data[0] == '%')
        gk_buf_format(out, "if it is a comment set comment: \"%c\", and otherwise ",
                      record->raw.data[0]);
    if (record->breaks)
        gk_buf_format(out, "check its quotes, which reach to line %" PRIu64 ", and ",
                      record->line + record->breaks);
    if (record->count > usual)
        gk_buf_format(
            out, "quote any field that holds the delimiter, or %s",
            GK_ADVICE(advice, extra_fields, "name the last columns, or set extra_fields: ignore"));
    else if (gk_csv_lacks_line_end(&rows->cursor, record))
        gk_buf_add_text(out, "the file ends inside it, so check that it is not cut off, and give "
                             "every column a field");
    else
        gk_buf_add_text(out, "give every column a field, even an empty one");
}

static void explain_stray_quote(const gk_csv_rows *rows, gk_buf *out) {
    const gk_csv_record *record = &rows->record;
    const gk_advice *advice = rows->layout->rules.advice;
    gk_buf_format(out,
                  "the quote that opens %s is closed only on line %" PRIu64
                  ", and the lines up to there look like rows; set %s if quotes are plain text "
                  "here, or %s if this is one field",
                  gk_quote(gk_field_bytes(&rows->fields[record->fault_field])).text,
                  record->line + record->breaks, GK_ADVICE(advice, no_quote, "quote: none"),
                  GK_ADVICE(advice, multiline, "multiline: true"));
}

const char *gk_csv_explain_row(const gk_csv_rows *rows, gk_buf *out) {
    const gk_csv_record *record = &rows->record;
    switch (rows->state) {
    case GK_ROW_NOT_TEXT: return explain_bytes(rows, out);
    case GK_ROW_STRAY_QUOTE:
        explain_stray_quote(rows, out);
        return column_name(rows, record->fault_field);
    case GK_ROW_MULTILINE:
        gk_buf_format(out, "the row %s has a line end inside a field; close the quote, or set %s",
                      gk_quote(record->raw).text,
                      GK_ADVICE(rows->layout->rules.advice, multiline, "multiline: true"));
        return NULL;
    case GK_ROW_REORDERED:
        gk_buf_format(out,
                      "the row %s has the header's names in another order, and the rows below may "
                      "follow it; give each part a file of its own, or if it is data set "
                      "keep_repeated_headers: true",
                      gk_quote(record->raw).text);
        return NULL;
    case GK_ROW_LIKE_COMMENT:
        gk_buf_format(out, "%s could be a row, or a comment like those at the top; set %s",
                      gk_quote(record->raw).text,
                      gk_comment_advice(rows->layout->rules.advice, record->raw.data[0]));
        return NULL;
    default:
        (record->fault ? explain_fault : explain_width)(rows, out);
        return record->fault ? column_name(rows, record->fault_field) : NULL;
    }
}
