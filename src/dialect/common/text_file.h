/* Reading the small files that describe an import: a mapping, a script, a schema, settings. */
#ifndef GK_DIALECT_COMMON_TEXT_FILE_H
#define GK_DIALECT_COMMON_TEXT_FILE_H

#include "dialect/common/translator.h"

/* Adds a file of at most 16 MiB to `text`, decoded as its byte-order mark says. "-" is stdin. */
gk_status gk_text_file_read(const char *path, gk_buf *text, gk_error *error);

/* A copy of a file's text in the arena. It is refused unless it is UTF-8 without a NUL. */
const char *gk_text_file_check(gk_translator *tr, const char *path, gk_bytes text);

/* Reads, checks and protects a file. */
const char *gk_text_file_load(gk_translator *tr, const char *path);

/* Keeps the build from replacing a file. */
void gk_translator_protect(gk_translator *tr, const char *path);

#endif
