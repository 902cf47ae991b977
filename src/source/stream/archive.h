/* The stream layer for bzip2, xz, lz4 and zip, through libarchive. A zip archive must hold exactly
 * one file. */
#ifndef GK_SOURCE_STREAM_ARCHIVE_H
#define GK_SOURCE_STREAM_ARCHIVE_H

#include "source/stream/stream.h"

/* Pushes the layer if the file is in one of those formats. `top` must be the lowest layer. */
gk_status gk_stream_unpack(gk_stream **top, gk_error *error);

#endif
