/* Files that people take for input, and that are not text. */
#ifndef GK_SOURCE_STREAM_BINARY_FORMATS_H
#define GK_SOURCE_STREAM_BINARY_FORMATS_H

#include "base/bytes.h"
#include "base/error.h"

enum { GK_FOREIGN_SAMPLE = 512 };

/* Fails with the name of the format and the way to load it, if a file's first bytes are one's. */
gk_status gk_refuse_foreign(const char *name, gk_bytes start, gk_error *error);

#endif
