#include "source/stream/stream.h"

void *gk_stream_push(gk_stream **top, size_t size, gk_stream_read read, gk_stream_release release) {
    gk_stream *layer = gk_alloc((*top)->budget, 1, size);
    if (!layer) return NULL;
    *layer = (gk_stream){.read = read,
                         .release = release,
                         .below = *top,
                         .input = (*top)->input,
                         .budget = (*top)->budget};
    return *top = layer;
}

gk_status gk_stream_peek(gk_stream *file, uint8_t *to, size_t size, size_t *got, gk_error *error) {
    gk_status status = file->read(file, to, size, got, error);
    file->offset = 0;
    return status;
}

gk_status gk_stream_fail_damaged(const gk_stream *stream, const char *how, gk_error *error) {
    return gk_fail(error, GK_BAD_DATA, "%s is damaged or cut off (%s); fetch or make it again",
                   stream->input->name, how ? how : "it cannot be unpacked");
}

gk_status gk_stream_skip_padding(gk_stream *file, gk_error *error) {
    static const uint8_t zeros[4096];
    uint8_t bytes[sizeof zeros];
    gk_status status = GK_OK;
    for (size_t got = 1; got && !(status = file->read(file, bytes, sizeof bytes, &got, error));)
        if (memcmp(bytes, zeros, got) != 0)
            return gk_stream_fail_damaged(
                file, "it goes on with bytes that are not compressed data", error);
    return status;
}

void gk_stream_close(gk_stream *stream) {
    while (stream) {
        gk_stream *below = stream->below;
        if (stream->release) stream->release(stream);
        gk_free(stream);
        stream = below;
    }
}

gk_status gk_stream_read_into(gk_stream *stream, gk_buf *out, size_t size, bool *ended,
                              gk_error *error) {
    uint8_t *at = gk_buf_room(out, size);
    if (!at) return gk_fail_memory(error, out->budget);
    for (size_t got; size > 0 && !*ended; at += got, size -= got) {
        gk_status status = stream->read(stream, at, size, &got, error);
        if (status) return status;
        *ended = got == 0;
    }
    gk_buf_end_at(out, at);
    return GK_OK;
}

uint64_t gk_stream_offset(const gk_stream *stream) {
    while (stream->below && !stream->reads_ahead)
        stream = stream->below;
    return stream->offset;
}
