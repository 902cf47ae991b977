/* What the sources that have a row on each line share. */
#ifndef GK_SOURCE_TEXT_LINE_SOURCE_H
#define GK_SOURCE_TEXT_LINE_SOURCE_H

#include "source/source.h"
#include "source/text/lines.h"

/* This is the first member of a format's reader. That of its cursor's state is a gk_lines. */
typedef struct {
    gk_source_reader reader;
    gk_chunker file;
} gk_line_reader;

/* These five serve as members of a gk_source_format. */
gk_status gk_line_source_open(gk_source_reader *reader, gk_error *error);
void gk_line_source_close(gk_source_reader *reader, bool for_good);
gk_status gk_line_source_take(gk_source_reader *reader, gk_source_cursor *cursor, size_t size,
                              gk_error *error);
gk_status gk_line_source_start(gk_source_cursor *cursor, gk_error *error);
gk_status gk_line_source_find_row(gk_source_cursor *cursor, uint64_t number, gk_buf *text,
                                  gk_error *error);

/* Gives the chunk's next row and counts it, or GK_DONE. It rejects the lines that cannot be read.
 */
gk_status gk_line_source_next(gk_source_cursor *cursor, gk_line *line, gk_error *error);

#endif
