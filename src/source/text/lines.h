/* Splits a chunk of text into lines, for the formats that have a row on each. LF, CRLF and CR all
 * end a line. */
#ifndef GK_SOURCE_TEXT_LINES_H
#define GK_SOURCE_TEXT_LINES_H

#include "base/advice.h"
#include "graphkiln/report.h"
#include "source/text/chunker.h"

/* Reads a chunk of whole lines of about `size` bytes, or gives GK_DONE at the end of the file. */
gk_status gk_lines_read_chunk(gk_chunker *file, size_t size, gk_text_chunk *chunk, gk_error *error);

typedef struct {
    gk_bytes rest;
    gk_bytes comment;           /* what the lines to pass over start with; may be empty */
    const uint8_t *valid_until; /* the next byte that is not UTF-8, or the chunk's end */
    const uint8_t *next_lf;     /* These two are the chunk's end if there is none. */
    const uint8_t *next_cr;
    uint64_t number; /* of the next line */
} gk_lines;

typedef struct {
    gk_bytes text; /* without its line end */
    uint64_t number;
    bool is_text; /* It is UTF-8 without a NUL. */
} gk_line;

gk_lines gk_lines_of(const gk_text_chunk *chunk, gk_bytes comment);

/* Takes the next line that is neither blank nor a comment, and counts those that it passes over.
 * Returns false at the end of the chunk. */
bool gk_lines_next(gk_lines *lines, gk_line *line, gk_line_counts *counts);

/* These append the fault and the remedy for a line or a field that cannot be read. */
void gk_explain_not_text(gk_buf *out, gk_bytes text, const gk_advice *advice);
void gk_explain_too_long(gk_buf *out, gk_bytes text);

#endif
