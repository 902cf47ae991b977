/* Reads the whole of a file that a person has written, such as a mapping. */
#ifndef GK_SOURCE_STREAM_SMALL_FILE_H
#define GK_SOURCE_STREAM_SMALL_FILE_H

#include "base/buf.h"

/* Adds a file of at most 16 MiB to `text`, decoded as its byte-order mark says. "-" is stdin.
 * `kind` says what the file is, as in "a mapping", for the message about one that is larger. */
gk_status gk_small_file_read(const char *path, const char *kind, gk_buf *text, gk_error *error);

#endif
