#include "source/stream/small_file.h"

#include <errno.h>
#include <stdio.h>

#include "source/stream/transcode.h"

#define MAX_FILE_SIZE (16 * GK_MIB)

/* A stream over a FILE. gk_stream_open will not do, as it would first copy a whole pipe, however
 * long that is. */
typedef struct {
    gk_stream stream;
    FILE *file;
} file_layer;

static gk_status read_bytes(gk_stream *stream, uint8_t *to, size_t size, size_t *got,
                            gk_error *error) {
    FILE *file = ((file_layer *)stream)->file;
    *got = fread(to, 1, size, file);
    return ferror(file) ? gk_fail_system(error, errno, "cannot read %s", stream->input->name)
                        : GK_OK;
}

static gk_status read_decoded(FILE *file, const char *path, gk_buf *text, gk_error *error) {
    enum { STEP = 64 * 1024 };
    gk_input input = {.name = path};
    file_layer *layer = gk_alloc(NULL, 1, sizeof *layer);
    if (!layer) return gk_fail_memory(error, NULL);
    *layer = (file_layer){{.read = read_bytes, .input = &input}, file};
    gk_stream *stream = &layer->stream;
    gk_status status = gk_stream_transcode(&stream, NULL, error);
    for (bool ended = false; !status && !ended && text->size <= MAX_FILE_SIZE;)
        status = gk_stream_read_into(stream, text, STEP, &ended, error);
    gk_stream_close(stream);
    return status;
}

gk_status gk_small_file_read(const char *path, const char *kind, gk_buf *text, gk_error *error) {
    FILE *file = fopen(strcmp(path, "-") == 0 ? "/dev/stdin" : path, "rbe");
    if (!file) return gk_fail_system(error, errno, "cannot read %s", path);
    gk_status status = read_decoded(file, path, text, error);
    fclose(file);
    if (status || text->size <= MAX_FILE_SIZE) return status;
    return gk_fail(error, GK_INVALID,
                   "%s is larger than 16 MiB, which is the limit for %s; is it a data file?", path,
                   kind);
}
