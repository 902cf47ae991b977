/* Reads the first lines of a text file, among which its header is sought, or the columns of a
 * Parquet file. */
#ifndef GK_DIALECT_NEO4J_PEEK_H
#define GK_DIALECT_NEO4J_PEEK_H

#include "batch/arrow_type.h"
#include "dialect/common/yaml_builder.h"

enum { GK_HEAD_LINES = 16 };

/* A file's first lines that are not blank. If there are GK_HEAD_LINES of them, more may follow. */
typedef struct {
    const char *path; /* the path to read the file by, which for a pipe is that of a copy */
    const char *lines[GK_HEAD_LINES];
    size_t numbers[GK_HEAD_LINES]; /* their line numbers */
    size_t count;
    const char *separator; /* from Excel's sep= line, which is not among the lines; or NULL */
    bool unterminated;     /* The file is a single line without a line end. */
} gk_file_head;

gk_file_head *gk_peek_file(gk_translator *tr, const char *path, const char *encoding);

typedef struct {
    const char *name;
    gk_arrow_kind kind;
    gk_type_code type; /* of its values in a store; GK_NULL if it has none that can be read */
} gk_table_column;

typedef struct {
    const char *path; /* as in gk_file_head */
    gk_table_column *columns;
    size_t count; /* 0 if the file is empty */
} gk_table_head;

gk_table_head *gk_peek_table(gk_translator *tr, const char *path);

/* Returns a line's fields, without their quotes or the spaces around them. `quote` may be empty. */
gk_yaml *gk_peek_fields(gk_translator *tr, const char *line, const char *delimiter,
                        const char *quote);

#endif
