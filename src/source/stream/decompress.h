/* The stream layer for gzip, through ISA-L, and for zstd, through libzstd. libarchive is not used
 * for them because it does not check gzip's CRC, and refuses the windows of zstd --long. Whatever
 * follows a member must be another member or zeros, so that the rest of a damaged file is never
 * dropped unnoticed. */
#ifndef GK_SOURCE_STREAM_DECOMPRESS_H
#define GK_SOURCE_STREAM_DECOMPRESS_H

#include "source/stream/stream.h"

/* Pushes the layer if the file starts with the magic number of either format. `top` must be the
 * lowest layer. */
gk_status gk_stream_decompress(gk_stream **top, gk_error *error);

#endif
