#include "source/stream/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

typedef struct {
    gk_stream stream;
    int fd;
} file_layer;

static gk_status fail_changed(const gk_input *input, gk_error *error) {
    return gk_fail(error, GK_BAD_DATA,
                   "%s changed while it was being read; try again when nothing writes to it",
                   input->name);
}

static gk_status check_unchanged(const file_layer *layer, gk_error *error) {
    const gk_input *input = layer->stream.input;
    const struct stat *then = &input->file;
    struct stat now;
    if (gk_input_is_pipe(input)) return GK_OK;
    if (fstat(layer->fd, &now)) return gk_fail_system(error, errno, "cannot read %s", input->name);
    return gk_same_content(&now, then) ? GK_OK : fail_changed(input, error);
}

static gk_status read_file(gk_stream *stream, uint8_t *to, size_t size, size_t *got,
                           gk_error *error) {
    const file_layer *layer = (file_layer *)stream;
    const gk_input *input = stream->input;
    *got = gk_min(size, input->size - gk_min(stream->offset, input->size));
    int cause = gk_read_at(layer->fd, to, *got, stream->offset);
    stream->offset += *got;
    if (cause == ENODATA) return fail_changed(input, error);
    if (cause) return gk_fail_system(error, cause, "cannot read %s", input->name);
    return check_unchanged(layer, error);
}

static void release_file(gk_stream *stream) {
    int fd = ((file_layer *)stream)->fd;
    if (fd >= 0 && !gk_input_is_pipe(stream->input)) close(fd);
}

void *gk_stream_push(gk_stream **top, size_t size) {
    gk_stream *layer = gk_alloc((*top)->budget, 1, size);
    if (!layer) return NULL;
    *layer = (gk_stream){.below = *top, .input = (*top)->input, .budget = (*top)->budget};
    return *top = layer;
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

/* No archive is this short, and its first bytes may be too few to know it by. */
static bool is_archive_stub(const gk_input *input) {
    const char *extension = strrchr(input->path, '.');
    static const char *const packed[] = {".gz", ".zst", ".bz2", ".xz", ".zip", ".lz4"};
    for (size_t i = 0; extension && input->size < 9 && i < GK_COUNT(packed); i++)
        if (strcasecmp(extension, packed[i]) == 0) return true;
    return false;
}

gk_status gk_stream_open(const gk_input *input, const char *encoding, gk_budget *budget,
                         gk_stream **stream, gk_error *error) {
    file_layer *layer = gk_alloc(budget, 1, sizeof *layer);
    *stream = (gk_stream *)layer;
    if (!layer) return gk_fail_memory(error, budget);
    layer->stream = (gk_stream){read_file, release_file, NULL, input, budget, 0};
    layer->fd = gk_input_is_pipe(input) ? input->copy.fd : open(input->path, O_RDONLY | O_CLOEXEC);
    if (layer->fd < 0) return gk_fail_system(error, errno, "cannot read %s", input->name);
    if (is_archive_stub(input)) return gk_stream_fail_damaged(*stream, "it is too short", error);
    gk_status status = gk_stream_decompress(stream, error);
    if (!status && !(*stream)->below) status = gk_stream_unpack(stream, error);
    return status ? status : gk_stream_transcode(stream, encoding, error);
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
    while (stream->below)
        stream = stream->below;
    return stream->offset;
}
