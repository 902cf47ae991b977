/* Implements the grammar of CSV: it splits bytes into records and fields, by following the marks
 * that a scanner has listed.
 *
 * A quote is special only at the start of a field, so where a record ends is known only by reading
 * from a record's start. One function, gk_csv_split, serves both to find where a chunk can be cut
 * and to split the chunk afterwards, so the two cannot disagree. */
#ifndef GK_SOURCE_CSV_TOKENIZER_H
#define GK_SOURCE_CSV_TOKENIZER_H

#include "base/buf.h"
#include "batch/field.h"
#include "source/limits.h"
#include "source/text/scanner.h"
#include "value/scan.h"

enum { GK_NO_BYTE = -1 };

typedef struct {
    gk_bytes delimiter; /* GK_BLANKS stands for any run of blanks, and allows no escape. */
    int quote;          /* a byte or GK_NO_BYTE, as is `escape` */
    int escape;
    bool spaced;           /* Spaces after a delimiter belong to it. */
    bool escape_in_quotes; /* The escape works only in quotes, on the quote and on itself. */
    gk_bytes comment;      /* the text that starts a comment line; empty if there is none */
} gk_csv_dialect;

gk_special_bytes gk_csv_dialect_special_bytes(const gk_csv_dialect *dialect);

typedef enum {
    GK_CSV_OK,
    GK_CSV_UNCLOSED, /* A quote is not closed. The record ends with the line on which it opened. */
    GK_CSV_AFTER_QUOTE, /* Text follows a closing quote. The record ends with that line. */
    GK_CSV_TOO_LONG,
} gk_csv_fault;

typedef struct {
    gk_bytes raw; /* without its line end */
    uint64_t line;
    size_t count;    /* the number of fields */
    bool encoded;    /* Some field is encoded. */
    bool overflows;  /* Some field that there was no room for is not empty. */
    bool comment;    /* The record is a comment line, which is its one field. */
    uint32_t breaks; /* the number of line ends inside it */
    gk_csv_fault fault;
    size_t fault_field;
    uint64_t fault_line;
} gk_csv_record;

typedef struct {
    const gk_csv_dialect *dialect;
    gk_bytes bytes;
    bool final;           /* No bytes follow these. */
    const uint32_t *mark; /* the first mark at or after `at`; the list ends with the size */
    size_t at;
    uint64_t line;
    size_t plain_size; /* the size of the bytes, or 0 if no field may take the fast path */
    int delimiter;     /* copied from the dialect for the fast path, as is `quote` */
    int quote;
} gk_csv_cursor;

/* Returns whether the record that was just taken ends where the bytes do, without a line end. */
static inline bool gk_csv_lacks_line_end(const gk_csv_cursor *cursor, const gk_csv_record *record) {
    return record->raw.data + record->raw.size == cursor->bytes.data + cursor->bytes.size;
}

/* Returns whether a row equals the header byte for byte. The row may have a byte-order mark before
 * it, as where files were concatenated. */
static inline bool gk_csv_repeats_header(gk_bytes row, gk_bytes header) {
    if (row.size - header.size > 3 || !header.size ||
        (row.data[0] != header.data[0] && row.data[0] != 0xEF))
        return false;
    gk_scan_text(&row, "\uFEFF");
    return gk_bytes_equal(row, header);
}

/* Replaces the contents of `marks` by the list that a cursor needs, and returns that list, or NULL
 * when out of memory. */
const uint32_t *gk_csv_find_marks(const gk_scanner *scanner, const gk_csv_dialect *dialect,
                                  gk_bytes bytes, gk_buf *marks);

gk_csv_cursor gk_csv_cursor_at(const gk_csv_dialect *dialect, gk_bytes bytes, bool final,
                               const uint32_t *marks, uint64_t line);

/* The start of a field, and the first mark at or after it. */
typedef struct {
    const uint32_t *mark;
    size_t at;
} gk_csv_position;

/* Finishes a record by the whole grammar, from the field at `start`. This is the slow path
 * of gk_csv_split, and has no other caller. */
bool gk_csv_split_rest(gk_csv_cursor *cursor, gk_csv_record *record, gk_field *fields, size_t room,
                       gk_csv_position start);

/* Returns whether a field is in quotes with no special byte between them, and a special byte
 * follows it at once. */
GK_INLINE bool gk_csv_plainly_quoted(const gk_csv_cursor *cursor, const uint32_t *mark, size_t at) {
    return mark[0] == at && mark[1] + 1 < cursor->plain_size &&
           cursor->bytes.data[mark[1]] == cursor->quote && mark[2] == mark[1] + 1;
}

/* Takes the plain and plainly quoted fields at the start of a record, which in most files are all.
 * It stores up to `room` of them, `stride` apart. If they end the record it moves the cursor to the
 * next and returns true. Otherwise it leaves in `stop` where the whole grammar must go on. */
GK_INLINE bool gk_csv_split_plain(gk_csv_cursor *cursor, gk_csv_record *record, gk_field *fields,
                                  size_t room, size_t stride, gk_csv_position *stop) {
    const uint8_t *data = cursor->bytes.data;
    const uint32_t *mark = cursor->mark;
    size_t at = cursor->at;
    size_t count = 0;
    for (; count < room && *mark < cursor->plain_size; at = *mark++ + 1) {
        const uint32_t *end = mark;
        gk_field field = {.data = data + at, .size = (uint32_t)(*end - at)};
        uint8_t byte = data[*end];
        if (byte == cursor->quote) {
            if (!gk_csv_plainly_quoted(cursor, mark, at)) break;
            end += 2;
            field = (gk_field){data + at + 1, (uint32_t)(*end - at - 2), .quoted = true};
            byte = data[*end];
        }
        if (byte == cursor->delimiter) {
            fields[count++ * stride] = field;
            mark = end;
            continue;
        }
        bool crlf = byte == '\r' && *end + 1 < cursor->plain_size && data[*end + 1] == '\n';
        if (byte != '\n' && !crlf) break;
        record->count = count + 1;
        record->raw.size = *end - cursor->at;
        cursor->at = (size_t)*end + crlf + 1;
        cursor->mark = end + crlf + 1;
        cursor->line++;
        fields[count * stride] = field;
        return true;
    }
    record->count = count;
    *stop = (gk_csv_position){mark, at};
    return false;
}

/* Takes a record, and stores up to `room` of its fields. Returns false if no whole record is left.
 */
GK_INLINE bool gk_csv_split(gk_csv_cursor *cursor, gk_csv_record *record, gk_field *fields,
                            size_t room) {
    gk_csv_position stop;
    if (cursor->at == cursor->bytes.size) return false;
    record->raw.data = cursor->bytes.data + cursor->at;
    record->line = cursor->line;
    record->encoded = record->overflows = record->comment = false;
    record->breaks = 0;
    record->fault = GK_CSV_OK;
    return gk_csv_split_plain(cursor, record, fields, room, 1, &stop) ||
           gk_csv_split_rest(cursor, record, fields, room, stop);
}

#endif
