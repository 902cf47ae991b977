/* One JSON object on its way to the caller of a function of graphkiln/json.h. */
#ifndef GK_OUTPUT_JSON_OBJECT_STREAM_H
#define GK_OUTPUT_JSON_OBJECT_STREAM_H

#include "graphkiln/json.h"
#include "output/common/text_sink.h"
#include "value/json_writer.h"

typedef struct {
    gk_text_sink sink;
    gk_json_writer json; /* writes to the sink, so the struct must not move */
} gk_json_stream;

/* Begins the object. After a failure there is nothing to close. */
gk_status gk_json_stream_open(gk_json_stream *stream, const gk_json_output *output,
                              gk_error *error);

/* Ends the object if `status` is GK_OK. In any case it passes on what has been written, and frees
 * the stream. Returns the first failure. */
gk_status gk_json_stream_close(gk_json_stream *stream, gk_status status, gk_error *error);

#endif
