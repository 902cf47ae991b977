#include "source/csv/tokenizer.h"

enum { MARK_STEP = 16 * 1024 };

gk_special_bytes gk_csv_dialect_special_bytes(const gk_csv_dialect *dialect) {
    return (gk_special_bytes){dialect->delimiter.data[0], (uint8_t)dialect->quote,
                              (uint8_t)dialect->escape};
}

const uint32_t *gk_csv_find_marks(const gk_scanner *scanner, const gk_csv_dialect *dialect,
                                  gk_bytes bytes, gk_buf *marks) {
    gk_special_bytes specials = gk_csv_dialect_special_bytes(dialect);
    if (gk_delimiter_is_blanks(dialect->delimiter)) specials.escape = '\t';
    marks->size = 0;
    for (size_t done = 0; done < bytes.size; done += MARK_STEP) {
        gk_bytes step = {bytes.data + done, gk_min(bytes.size - done, MARK_STEP)};
        void *room = gk_buf_room(marks, (step.size + 64) * sizeof(uint32_t));
        if (!room) return NULL;
        gk_buf_end_at(marks, (uint8_t *)scanner->find_marks(specials, step, (uint32_t)done, room));
    }
    uint32_t end = (uint32_t)bytes.size;
    gk_buf_add(marks, &end, sizeof end);
    return marks->failed ? NULL : GK_ITEMS(uint32_t, marks);
}

gk_csv_cursor gk_csv_cursor_at(const gk_csv_dialect *dialect, gk_bytes bytes, bool final,
                               const uint32_t *marks, uint64_t line) {
    bool plain = dialect->delimiter.size == 1 && !dialect->spaced && bytes.size <= GK_MAX_FIELD &&
                 !(dialect->comment.size && bytes.size &&
                   memchr(bytes.data, dialect->comment.data[0], bytes.size));
    return (gk_csv_cursor){dialect,
                           bytes,
                           final,
                           marks,
                           0,
                           line,
                           plain ? bytes.size : 0,
                           dialect->delimiter.data[0],
                           dialect->quote};
}

/* This says how a field ended; the cursor is then past that end. AT_NOTHING means that no field
 * ends at the byte, and NEEDS_MORE that the bytes run out before it is clear. */
typedef enum { AT_DELIMITER, AT_LINE_END, AT_NOTHING, NEEDS_MORE } field_end;

static inline void move_to(gk_csv_cursor *c, size_t at) {
    c->at = at;
    while (*c->mark < at)
        c->mark++;
}

static inline size_t past_spaces(const gk_csv_cursor *c, size_t at) {
    while (at < c->bytes.size && c->bytes.data[at] == ' ')
        at++;
    return at;
}

static inline size_t past_line_end(const gk_csv_cursor *c, size_t at) {
    const uint8_t *data = c->bytes.data;
    return at + 1 + (data[at] == '\r' && at + 1 < c->bytes.size && data[at + 1] == '\n');
}

/* Skips the delimiter or the line end at `at`, if there is one. */
static inline field_end skip_field_end(gk_csv_cursor *c, size_t at) {
    gk_bytes rest = gk_bytes_after(c->bytes, at);
    gk_bytes delimiter = c->dialect->delimiter;
    bool blanks = gk_delimiter_is_blanks(delimiter) && gk_scan_blanks(&rest);
    at = c->bytes.size - rest.size;
    if (rest.size && rest.data[0] == '\n') {
        c->line++;
        move_to(c, at + 1);
        return AT_LINE_END;
    }
    if (!c->final && rest.size <= delimiter.size) return NEEDS_MORE;
    if (rest.size == 0 || rest.data[0] == '\r') {
        c->line += rest.size != 0;
        move_to(c, rest.size ? past_line_end(c, at) : at);
        return AT_LINE_END;
    }
    if (blanks) {
        move_to(c, at);
        return AT_DELIMITER;
    }
    if (rest.data[0] != delimiter.data[0] ||
        (delimiter.size > 1 && !gk_bytes_start_with(rest, delimiter)))
        return AT_NOTHING;
    at += delimiter.size;
    move_to(c, c->dialect->spaced ? past_spaces(c, at) : at);
    return AT_DELIMITER;
}

/* Skips the special byte at `at`, which is part of a field, and any byte that it escapes. */
static inline void skip_special_byte(gk_csv_cursor *c, size_t at, gk_field *field) {
    if (c->bytes.data[at] == c->dialect->escape && at + 1 < c->bytes.size &&
        (field->quoted || !c->dialect->escape_in_quotes)) {
        field->encoded = true;
        at++;
    }
    bool line_end = gk_is_line_end(c->bytes.data[at]);
    c->line += line_end;
    move_to(c, line_end ? past_line_end(c, at) : at + 1);
}

static inline field_end take_unquoted(gk_csv_cursor *c, gk_field *field, size_t *end) {
    *field = (gk_field){.data = c->bytes.data + c->at};
    for (size_t start = c->at;; skip_special_byte(c, *end, field)) {
        *end = *c->mark;
        field->size = (uint32_t)(*end - start);
        field_end how = skip_field_end(c, *end);
        if (how != AT_NOTHING) return how;
    }
}

/* Returns the offset of the closing quote. If there is none within GK_MAX_FIELD, returns an offset
 * past that limit, or the size of the bytes. */
static inline size_t find_closing_quote(gk_csv_cursor *c, size_t start, gk_field *field) {
    const uint8_t *data = c->bytes.data;
    for (move_to(c, start);;) {
        size_t at = *c->mark;
        if (at == c->bytes.size || at - start > GK_MAX_FIELD) return at;
        if (data[at] != c->dialect->quote) {
            skip_special_byte(c, at, field);
        } else if (at + 1 < c->bytes.size && data[at + 1] == data[at]) {
            field->encoded = true;
            c->mark += 2;
        } else {
            return at;
        }
    }
}

/* Takes a field in quotes. Returns AT_NOTHING for a fault, which it notes in the record. */
static inline field_end take_quoted(gk_csv_cursor *c, gk_field *field, size_t *end,
                                    gk_csv_record *record) {
    size_t start = c->at + 1;
    uint64_t line = c->line;
    *field = (gk_field){.data = c->bytes.data + start, .quoted = true};
    size_t close = find_closing_quote(c, start, field);
    bool closed = close < c->bytes.size && close - start <= GK_MAX_FIELD;
    if (!closed && !c->final && close - start <= GK_MAX_FIELD) return NEEDS_MORE;
    field->size = (uint32_t)(close - start);
    field_end how = closed ? skip_field_end(c, *end = close + 1) : AT_NOTHING;
    if (closed && how == AT_NOTHING) how = skip_field_end(c, *end = past_spaces(c, *end));
    if (how == AT_NOTHING)
        record->fault = closed && c->line == line ? GK_CSV_AFTER_QUOTE : GK_CSV_UNCLOSED;
    return how;
}

/* Takes the rest of the line as one field, for a comment or after a fault. */
static field_end take_rest_of_line(gk_csv_cursor *c, gk_field *field, size_t *end) {
    while (*c->mark < c->bytes.size && !gk_is_line_end(c->bytes.data[*c->mark]))
        c->mark++;
    *end = *c->mark;
    *field = (gk_field){.data = c->bytes.data + c->at, .size = (uint32_t)(*end - c->at)};
    return skip_field_end(c, *end);
}

static inline field_end take_field(gk_csv_cursor *c, gk_field *field, size_t *end,
                                   gk_csv_record *record) {
    gk_csv_cursor start = *c;
    bool quoted = c->at < c->bytes.size && c->bytes.data[c->at] == c->dialect->quote;
    field_end how = quoted ? take_quoted(c, field, end, record) : take_unquoted(c, field, end);
    if (how != AT_NOTHING && field->size <= GK_MAX_FIELD) return how;
    record->fault_field = record->count;
    record->fault_line = start.line;
    if (how != AT_NOTHING) {
        record->fault = GK_CSV_TOO_LONG;
        return how;
    }
    *c = start;
    return take_rest_of_line(c, field, end);
}

bool gk_csv_split_rest(gk_csv_cursor *cursor, gk_csv_record *record, gk_field *fields, size_t room,
                       gk_csv_position start) {
    gk_csv_cursor c = *cursor;
    field_end how = AT_DELIMITER;
    size_t end = start.at;
    gk_field spare;
    c.mark = start.mark;
    c.at = start.at;
    gk_bytes rest = gk_bytes_after(c.bytes, c.at);
    if (record->count == 0 && c.dialect->comment.size &&
        gk_bytes_start_with(rest, c.dialect->comment)) {
        how = take_rest_of_line(&c, room ? fields : &spare, &end);
        record->comment = true;
        record->count = 1;
    } else if (gk_delimiter_is_blanks(c.dialect->delimiter) && gk_scan_blanks(&rest)) {
        move_to(&c, c.bytes.size - rest.size);
    }
    for (; how == AT_DELIMITER; record->count++) {
        gk_field *field = record->count < room ? &fields[record->count] : &spare;
        how = take_field(&c, field, &end, record);
        record->encoded |= field->encoded;
        record->overflows |= field == &spare && spare.size;
    }
    if (how == NEEDS_MORE) return false;
    record->raw.size = end - cursor->at;
    bool ended = c.at > end && gk_is_line_end(c.bytes.data[c.at - 1]);
    record->breaks = (uint32_t)(c.line - cursor->line - ended);
    cursor->mark = c.mark;
    cursor->at = c.at;
    cursor->line = c.line;
    return true;
}
