/* Recognises binary files that people give as input by mistake, such as Parquet or Excel files. */
#ifndef GK_SOURCE_STREAM_BINARY_FORMATS_H
#define GK_SOURCE_STREAM_BINARY_FORMATS_H

#include "base/bytes.h"
#include "base/error.h"

enum { GK_MAGIC_SAMPLE_SIZE = 512 };

/* Fails if `start`, the first bytes of a file, shows such a format. The message names the format
 * and says how to load it. */
gk_status gk_reject_binary_format(const char *name, gk_bytes start, gk_error *error);

#endif
