/* Reading the small files that describe an import: a mapping, a script, a schema, settings. */
#ifndef GK_DIALECT_COMMON_TEXT_FILE_H
#define GK_DIALECT_COMMON_TEXT_FILE_H

#include "dialect/common/translator.h"

/* Adds a file of at most 16 MiB to `text`, decoded as its byte-order mark says. "-" is stdin. */
gk_status gk_read_whole(const char *path, gk_buf *text, gk_error *error);

/* A copy of a file's text in the arena. It is refused unless it is UTF-8 without a NUL. */
const char *gk_tree_check_text(gk_tree *tree, const char *path, gk_bytes text);

/* Reads, checks and protects a file. */
const char *gk_tree_read(gk_tree *tree, const char *path);

/* Keeps the build from replacing a file. */
void gk_tree_protect(gk_tree *tree, const char *path);

#endif
