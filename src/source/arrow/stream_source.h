/* A caller's Arrow stream as a source.
 *
 * A source may be read more than once, and by any thread, but a stream allows neither. So it is
 * first received whole. Batches that are in memory anyway are simply held. Others are spooled to a
 * temporary file, one at a time, so a stream may be larger than memory. */
#ifndef GK_SOURCE_ARROW_STREAM_SOURCE_H
#define GK_SOURCE_ARROW_STREAM_SOURCE_H

#include "graphkiln/mapping.h"
#include "source/source.h"

typedef struct gk_received_stream gk_received_stream;

/* Reads the input's `stream` to its end, and sets its `received` and its size. `on_wait` is called
 * for each batch. Free what was received whatever the result, and on the same thread. */
gk_status gk_input_receive(gk_input *input, const char *folder, gk_wait_callback on_wait,
                           void *context, gk_error *error);
void gk_received_stream_free(gk_received_stream *received);

const gk_source_format *gk_arrow_stream_source(void);

#endif
