#include "output/json/object_stream.h"

gk_status gk_json_stream_open(gk_json_stream *stream, const gk_json_output *output,
                              gk_error *error) {
    if (!output->write) return gk_fail(error, GK_INVALID, "the JSON needs a function to write it");
    stream->sink = gk_text_sink_to_callback(output->write, output->context);
    stream->json = (gk_json_writer){.out = &stream->sink.text};
    gk_json_begin_object(&stream->json);
    return GK_OK;
}

gk_status gk_json_stream_close(gk_json_stream *stream, gk_status status, gk_error *error) {
    gk_error later;
    if (!status) gk_json_end_object(&stream->json);
    gk_status flushed = gk_text_sink_flush(&stream->sink, status ? &later : error);
    gk_text_sink_release(&stream->sink);
    return status ? status : flushed;
}
