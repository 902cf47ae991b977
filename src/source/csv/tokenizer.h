/* The grammar of CSV: bytes to records and fields, led by a scanner's marks.
 *
 * A quote is special only at the start of a field, so where a record ends is known only by reading
 * from a record's start. One function, gk_csv_split, serves both to find where a chunk can be cut
 * and to split the chunk afterwards, so the two cannot disagree. */
#ifndef GK_SOURCE_CSV_TOKENIZER_H
#define GK_SOURCE_CSV_TOKENIZER_H

#include "base/buf.h"
#include "source/csv/scanner.h"
#include "source/limits.h"
#include "value/scan.h"

enum { GK_NO_BYTE = -1 };

typedef struct {
    gk_bytes delimiter; /* GK_BLANKS stands for any run of them, and allows no escape. */
    int quote;          /* a byte, or GK_NO_BYTE */
    int escape;
    bool spaced;           /* spaces after a delimiter belong to it */
    bool escape_in_quotes; /* only there, and only of the quote and itself */
    gk_bytes comment;      /* A line that starts with this is a comment, unless it is empty. */
} gk_csv_dialect;

gk_special_bytes gk_csv_dialect_special_bytes(const gk_csv_dialect *dialect);

typedef struct {
    const uint8_t *data; /* inside any quotes */
    uint32_t size;
    bool quoted;
    bool encoded; /* it has doubled quotes or escapes */
    bool typed;   /* never from CSV: its value is not this text, and is kept elsewhere */
} gk_field;

static inline gk_bytes gk_field_bytes(const gk_field *field) {
    return (gk_bytes){field->data, field->size};
}

typedef enum {
    GK_CSV_OK,
    GK_CSV_UNCLOSED,    /* the record then ends with the line on which the quote opened */
    GK_CSV_AFTER_QUOTE, /* so it does here: text follows a closing quote on that line */
    GK_CSV_TOO_LONG,
} gk_csv_fault;

typedef struct {
    gk_bytes raw; /* without its line end */
    uint64_t line;
    size_t count;    /* of fields */
    bool encoded;    /* some field is */
    bool overflows;  /* some field that there was no room for is not empty */
    bool comment;    /* It is a line of comment, which is its one field. */
    uint32_t breaks; /* The line ends inside it. */
    gk_csv_fault fault;
    size_t fault_field;
    uint64_t fault_line;
} gk_csv_record;

typedef struct {
    const gk_csv_dialect *dialect;
    gk_bytes bytes;
    bool final;           /* no bytes follow these */
    const uint32_t *mark; /* the first at or after `at`; the list ends with the size */
    size_t at;
    uint64_t line;
    size_t plain_size; /* the size, or 0 if every field needs the whole grammar */
    int delimiter;     /* the dialect's, at hand */
    int quote;
} gk_csv_cursor;

/* Whether the record that was just taken ends with the bytes, and has no line end. */
static inline bool gk_csv_lacks_line_end(const gk_csv_cursor *cursor, const gk_csv_record *record) {
    return record->raw.data + record->raw.size == cursor->bytes.data + cursor->bytes.size;
}

/* Byte for byte, but for a byte-order mark, which the next part of a joined file may have. */
static inline bool gk_csv_repeats_header(gk_bytes row, gk_bytes header) {
    if (row.size - header.size > 3 || !header.size ||
        (row.data[0] != header.data[0] && row.data[0] != 0xEF))
        return false;
    gk_scan_text(&row, "\uFEFF");
    return gk_bytes_equal(row, header);
}

/* Replaces the contents of `marks` by the list that a cursor needs. NULL when out of memory. */
const uint32_t *gk_csv_find_marks(const gk_scanner *scanner, const gk_csv_dialect *dialect,
                                  gk_bytes bytes, gk_buf *marks);

gk_csv_cursor gk_csv_cursor_at(const gk_csv_dialect *dialect, gk_bytes bytes, bool final,
                               const uint32_t *marks, uint64_t line);

/* The whole grammar, from a field that starts `at` on. Only for gk_csv_split. */
bool gk_csv_split_rest(gk_csv_cursor *cursor, gk_csv_record *record, gk_field *fields, size_t room,
                       const uint32_t *mark, size_t at);

/* Whether a field is in quotes with nothing special between them, and something special follows. */
GK_INLINE bool gk_csv_plainly_quoted(const gk_csv_cursor *cursor, const uint32_t *mark, size_t at) {
    return mark[0] == at && mark[1] + 1 < cursor->plain_size &&
           cursor->bytes.data[mark[1]] == cursor->quote && mark[2] == mark[1] + 1;
}

/* Takes a record, and up to `room` of its fields. False if no whole one is left. The loop here
 * takes the fields that need no thought, which in most files are all. */
GK_INLINE bool gk_csv_split(gk_csv_cursor *cursor, gk_csv_record *record, gk_field *fields,
                            size_t room) {
    const uint8_t *data = cursor->bytes.data;
    const uint32_t *mark = cursor->mark;
    size_t at = cursor->at;
    size_t count = 0;
    if (at == cursor->bytes.size) return false;
    record->raw.data = data + at;
    record->line = cursor->line;
    record->encoded = record->overflows = record->comment = false;
    record->breaks = 0;
    record->fault = GK_CSV_OK;
    for (; count < room && *mark < cursor->plain_size; at = *mark++ + 1) {
        const uint32_t *end = mark;
        gk_field field = {data + at, (uint32_t)(*end - at), false, false, false};
        if (data[*end] == cursor->quote) {
            if (!gk_csv_plainly_quoted(cursor, mark, at)) break;
            end += 2;
            field = (gk_field){data + at + 1, (uint32_t)(*end - at - 2), true, false, false};
        }
        uint8_t byte = data[*end];
        bool crlf = byte == '\r' && *end + 1 < cursor->plain_size && data[*end + 1] == '\n';
        if (byte != cursor->delimiter && byte != '\n' && !crlf) break;
        fields[count++] = field;
        mark = end;
        if (byte == cursor->delimiter) continue;
        record->count = count;
        record->raw.size = *end - cursor->at;
        cursor->at = (size_t)*end + crlf + 1;
        cursor->mark = end + crlf + 1;
        cursor->line++;
        return true;
    }
    record->count = count;
    return gk_csv_split_rest(cursor, record, fields, room, mark, at);
}

#endif
