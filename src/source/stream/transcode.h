/* The stream layer that gives UTF-8. It removes a byte-order mark, converts other encodings through
 * iconv, and rejects well-known binary formats. */
#ifndef GK_SOURCE_STREAM_TRANSCODE_H
#define GK_SOURCE_STREAM_TRANSCODE_H

#include "source/stream/stream.h"

/* This names Shift_JIS as Java reads it. None of iconv's tables maps every code in the same way. */
#define GK_JAVA_SHIFT_JIS "Java-Shift_JIS"

bool gk_encoding_exists(const char *encoding);

/* Pushes the layer. `encoding` is a name that iconv knows, or NULL for UTF-8; a byte-order mark
 * overrides it. Bytes that are invalid in another encoding come out as 0xFF, which is invalid in
 * UTF-8. */
gk_status gk_stream_transcode(gk_stream **top, const char *encoding, gk_error *error);

#endif
