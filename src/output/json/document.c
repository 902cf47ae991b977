#include "output/json/document.h"

gk_status gk_json_document_open(gk_json_document *document, const gk_json_output *output,
                                gk_error *error) {
    if (!output->write) return gk_fail(error, GK_INVALID, "the JSON needs a function to write it");
    document->sink = gk_text_sink_to_callback(output->write, output->context);
    document->json = (gk_json_writer){.out = &document->sink.text};
    gk_json_begin_object(&document->json);
    return GK_OK;
}

gk_status gk_json_document_close(gk_json_document *document, gk_status status, gk_error *error) {
    gk_error later;
    if (!status) gk_json_end_object(&document->json);
    gk_status flushed = gk_text_sink_flush(&document->sink, status ? &later : error);
    gk_text_sink_release(&document->sink);
    return status ? status : flushed;
}
