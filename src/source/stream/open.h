/* Opens an input as a stream of UTF-8 text. The lowest layer, which is here, reads the file and
 * fails if that changes meanwhile. */
#ifndef GK_SOURCE_STREAM_OPEN_H
#define GK_SOURCE_STREAM_OPEN_H

#include "source/stream/stream.h"

/* Stacks the layers that the input's first bytes call for. The caller closes the stream whatever
 * the result, and the input must outlive it. `encoding` is as for gk_stream_transcode. */
gk_status gk_stream_open(const gk_input *input, const char *encoding, gk_budget *budget,
                         gk_stream **stream, gk_error *error);

#endif
