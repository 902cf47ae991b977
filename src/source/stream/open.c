#include "source/stream/open.h"

#include <errno.h>
#include <strings.h>

#include "source/stream/archive.h"
#include "source/stream/decompress.h"
#include "source/stream/transcode.h"

typedef struct {
    gk_stream stream;
    int fd;
} file_layer;

static gk_status read_file(gk_stream *stream, uint8_t *to, size_t size, size_t *got,
                           gk_error *error) {
    const file_layer *layer = (file_layer *)stream;
    const gk_input *input = stream->input;
    *got = gk_min(size, input->size - gk_min(stream->offset, input->size));
    int cause = gk_read_at(layer->fd, to, *got, stream->offset);
    stream->offset += *got;
    if (cause == ENODATA) return gk_input_fail_changed(input, error);
    if (cause) return gk_fail_system(error, cause, "cannot read %s", input->name);
    return gk_input_check_unchanged(input, layer->fd, error);
}

static void release_file(gk_stream *stream) {
    gk_input_close(stream->input, ((file_layer *)stream)->fd);
}

/* Detects a file that is named as an archive but is too short to be one. Its bytes may be too few
 * to show a magic number. */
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
    layer->stream =
        (gk_stream){.read = read_file, .release = release_file, .input = input, .budget = budget};
    gk_status status = gk_input_open(input, &layer->fd, error);
    if (status) return status;
    if (is_archive_stub(input)) return gk_stream_fail_damaged(*stream, "it is too short", error);
    status = gk_stream_decompress(stream, error);
    if (!status && !(*stream)->below) status = gk_stream_unpack(stream, error);
    return status ? status : gk_stream_transcode(stream, encoding, error);
}
