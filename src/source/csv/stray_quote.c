#include "source/csv/stray_quote.h"

#include "value/scan.h"

/* These are the scores from which a field is taken for rows. A program that quotes its fields would
 * have doubled the second quote, so its files need more evidence. */
enum { THRESHOLD = 2, THRESHOLD_IF_QUOTING = 5 };

typedef struct {
    const gk_csv_dialect *dialect;
    const gk_csv_traits *traits;
    const gk_field *fields;
    size_t held;
    size_t field;       /* the field that is in doubt */
    size_t last_pieces; /* the fields that its last line would have to give to complete a row */
    int64_t score;      /* above zero if the evidence is for rows */
} reparse;

/* Returns the record's own value for a column, from its first line or its last, or NULL if neither
 * has one. */
static const gk_field *value_for(const reparse *doubt, size_t column) {
    if (column >= doubt->field && column < doubt->last_pieces) return NULL;
    size_t number = column < doubt->field ? column : doubt->field + 1 + column - doubt->last_pieces;
    return number < doubt->held ? &doubt->fields[number] : NULL;
}

/* Scores a piece of a line as a value of the column. It speaks for rows if the column has only
 * values of its kind. Words count for less than numbers or codes do, and for nothing in the column
 * of the doubted field itself. */
static int score_piece(const reparse *doubt, size_t column, gk_bytes piece, bool after_delimiter) {
    const gk_field *own = value_for(doubt, column);
    if (after_delimiter && !doubt->dialect->spaced && piece.size && piece.data[0] == ' ') return -2;
    if (own && own->quoted) return -1;
    unsigned expected = (column < GK_PROFILED_COLUMNS ? doubt->traits->kinds[column] : 0) |
                        (own ? gk_text_kind_of(gk_field_bytes(own)) : 0);
    gk_text_kind found = gk_text_kind_of(piece);
    if (!expected || !found) return 0;
    if (expected != found) return expected & found ? 0 : -1;
    return found != GK_KIND_WORDS ? 2 : column != doubt->field;
}

/* Takes the text up to the next delimiter, and returns whether there was one. */
static bool take_piece(gk_bytes *line, gk_bytes delimiter, gk_bytes *piece) {
    bool blanks = gk_delimiter_is_blanks(delimiter);
    for (*piece = (gk_bytes){line->data, 0}; line->size; piece->size++) {
        if (blanks ? gk_scan_blanks(line) : gk_bytes_start_with(*line, delimiter)) {
            if (!blanks) *line = gk_bytes_after(*line, delimiter.size);
            return true;
        }
        *line = gk_bytes_after(*line, 1);
    }
    return false;
}

/* Returns whether a line starts with a number such as 1,250, whose comma is no delimiter. */
static bool starts_with_thousands(gk_bytes line) {
    size_t digits = gk_scan_count_digits(line);
    line = gk_bytes_after(line, digits);
    return digits && digits <= 3 && gk_scan_text(&line, ",") && gk_scan_count_digits(line) == 3 &&
           (line.size == 3 || line.data[3] == ' ' || line.data[3] == '.');
}

/* Scores a line that would have to give the columns in [column, end). If it has that many pieces,
 * their scores and `score` are added; if not, it speaks against rows. */
static void score_line(reparse *doubt, gk_bytes line, size_t column, size_t end, int64_t score) {
    size_t width = doubt->traits->row_fields;
    if (column == 0 && doubt->field && score == 0 && starts_with_thousands(line)) return;
    for (bool more = true, first = true; more && column <= end; first = false) {
        gk_bytes piece;
        more = take_piece(&line, doubt->dialect->delimiter, &piece);
        score += score_piece(doubt, column++, piece, !first);
    }
    doubt->score += column == end ? score : -(int64_t)width - 1;
}

/* Takes a line and the empty lines after it. Returns false if it is the last. */
static bool take_line(gk_bytes *text, gk_bytes *line) {
    *line = (gk_bytes){text->data, 0};
    while (line->size < text->size && !gk_is_line_end(text->data[line->size]))
        line->size++;
    *text = gk_bytes_after(*text, line->size);
    bool ended = text->size;
    while (gk_scan_any(text, "\r\n"))
        continue;
    return ended;
}

bool gk_field_hides_rows(const gk_csv_dialect *dialect, const gk_csv_traits *traits,
                         const gk_csv_record *record, const gk_field *fields, size_t held,
                         size_t field) {
    size_t width = traits->row_fields;
    size_t after = record->count - field - 1;
    gk_bytes text = gk_field_bytes(&fields[field]);
    gk_bytes line;
    if (!fields[field].quoted || width == 1 || after >= width || !take_line(&text, &line))
        return false;
    reparse doubt = {dialect, traits, fields, held, field, width - after, 0};
    score_line(&doubt, line, field, width, 0);
    while (take_line(&text, &line)) {
        score_line(&doubt, line, 0, width, 1);
        if (doubt.score < -4 * (int64_t)width) return false;
    }
    score_line(&doubt, line, 0, doubt.last_pieces, 0);
    return doubt.score >=
           (traits->quoting || fields[field].encoded ? THRESHOLD_IF_QUOTING : THRESHOLD);
}
