/* The stream layer for gzip and zstd, each through its own library. libarchive is not used for them
 * because it does not check gzip's CRC, and refuses the windows of zstd --long. gzread is not used
 * because it ignores whatever follows a member unless that is a valid header, which would drop the
 * rest of a damaged file. */
#ifndef GK_SOURCE_STREAM_DECOMPRESS_H
#define GK_SOURCE_STREAM_DECOMPRESS_H

#include "source/stream/stream.h"

/* Pushes the layer if the file starts with the magic number of either format. `top` must be the
 * lowest layer. */
gk_status gk_stream_decompress(gk_stream **top, gk_error *error);

#endif
