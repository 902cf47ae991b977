/* Files that people take for input, and that are not text. */
#ifndef GK_SOURCE_STREAM_BINARY_FORMATS_H
#define GK_SOURCE_STREAM_BINARY_FORMATS_H

#include "base/bytes.h"
#include "base/error.h"

enum { GK_MAGIC_SAMPLE_SIZE = 512 };

/* Fails with the name of the format and the way to load it, if a file's first bytes are one's. */
gk_status gk_reject_binary_format(const char *name, gk_bytes start, gk_error *error);

#endif
