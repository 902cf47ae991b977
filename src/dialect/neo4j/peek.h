/* The first lines of a data file, for a dialect that is known by its headers. */
#ifndef GK_DIALECT_NEO4J_PEEK_H
#define GK_DIALECT_NEO4J_PEEK_H

#include "dialect/common/translator.h"

enum { GK_HEAD_LINES = 16 };

/* The lines that are not blank, and their numbers. With GK_HEAD_LINES of them, more may follow.
 */
typedef struct {
    const char *path; /* to read it by: that of a copy, if it is a pipe */
    const char *lines[GK_HEAD_LINES];
    size_t numbers[GK_HEAD_LINES];
    size_t count;
    const char *separator; /* from Excel's sep= line, which is not among the lines; or NULL */
    bool unended;          /* the file is a single line without a line end */
} gk_file_head;

gk_file_head *gk_peek_file(gk_translator *tr, const char *path, const char *encoding);

/* A line's fields, without their quotes or spaces around them. `quote` may be empty. */
gk_yaml *gk_peek_fields(gk_translator *tr, const char *line, const char *delimiter,
                        const char *quote);

#endif
