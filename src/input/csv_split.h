/* The grammar of CSV: bytes to records and fields, led by a scanner's marks.
 *
 * A quote is special only at the start of a field, so where a record ends is known only by reading
 * from a record's start. The one function here serves both to find where a chunk can be cut and to
 * split the chunk afterwards, so the two cannot disagree. */
#ifndef GK_INPUT_CSV_SPLIT_H
#define GK_INPUT_CSV_SPLIT_H

#include "base/buf.h"
#include "input/scanner.h"

#define GK_MAX_FIELD (64 * GK_MIB)
#define GK_MAX_ROW (256 * GK_MIB)

enum { GK_MAX_COLUMNS = 16384, GK_NO_BYTE = -1 };

typedef struct {
    gk_bytes delimiter;
    int quote; /* a byte, or GK_NO_BYTE */
    int escape;
    bool spaced; /* spaces after a delimiter belong to it */
} gk_dialect;

gk_specials gk_dialect_specials(const gk_dialect *dialect);

typedef struct {
    const uint8_t *data; /* inside any quotes */
    uint32_t size;
    bool quoted;
    bool encoded; /* it has doubled quotes or escapes */
} gk_field;

static inline gk_bytes gk_field_bytes(const gk_field *field) {
    return (gk_bytes){field->data, field->size};
}

typedef enum {
    GK_CSV_SOUND,
    GK_CSV_UNCLOSED,    /* the record then ends with the line on which the quote opened */
    GK_CSV_AFTER_QUOTE, /* so it does here: text follows a closing quote on that line */
    GK_CSV_TOO_LONG,
} gk_csv_fault;

typedef struct {
    gk_bytes raw; /* without its line end */
    uint64_t line;
    size_t count;   /* of fields */
    bool encoded;   /* some field is */
    bool overflows; /* some field that there was no room for is not empty */
    gk_csv_fault fault;
    size_t fault_field;
    uint64_t fault_line;
} gk_csv_record;

typedef struct {
    const gk_dialect *dialect;
    gk_bytes bytes;
    bool final;           /* no bytes follow these */
    const uint32_t *mark; /* the first at or after `at`; the list ends with the size */
    size_t at;
    uint64_t line;
} gk_csv_cursor;

/* Replaces the contents of `marks` by the list that a cursor needs. NULL when out of memory. */
const uint32_t *gk_csv_mark(const gk_scanner *scanner, const gk_dialect *dialect, gk_bytes bytes,
                            gk_buf *marks);

/* Takes a record, and up to `room` of its fields. False if no whole one is left. */
bool gk_csv_split(gk_csv_cursor *cursor, gk_csv_record *record, gk_field *fields, size_t room);

#endif
