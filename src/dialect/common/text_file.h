/* Reads the small files that describe an import: a mapping, a script, a schema or settings. */
#ifndef GK_DIALECT_COMMON_TEXT_FILE_H
#define GK_DIALECT_COMMON_TEXT_FILE_H

#include "dialect/common/translator.h"

/* Adds a file of at most 16 MiB to `text`, decoded as its byte-order mark says. "-" is stdin. */
gk_status gk_text_file_read(const char *path, gk_buf *text, gk_error *error);

/* Returns a copy of a file's text in the arena. Fails unless the text is UTF-8 without a NUL. */
const char *gk_text_file_check(gk_translator *tr, const char *path, gk_bytes text);

/* Reads and checks a file, and records it as an input of the build. */
const char *gk_text_file_load(gk_translator *tr, const char *path);

#endif
