/* gzip, through zlib: libarchive does not check its CRC, and gzread ignores whatever follows a
 * member unless it is a sound header, which would drop the rest of a damaged file. */
#include <zlib.h>

#include "input/stream.h"

enum { BUFFER_SIZE = 32 * 1024, GZIP_ONLY = 16 };

typedef struct {
    gk_stream stream;
    z_stream zlib;
    bool in_member;
    uint8_t buffer[BUFFER_SIZE];
} gzip_layer;

static gk_status refill(gzip_layer *layer, gk_error *error) {
    gk_stream *below = layer->stream.below;
    size_t got = 0;
    gk_status status = below->read(below, layer->buffer, BUFFER_SIZE, &got, error);
    layer->zlib.next_in = layer->buffer;
    layer->zlib.avail_in = (uInt)got;
    if (status || got) return status;
    return layer->in_member ? gk_stream_fail_damaged(below, "it ends early", error) : GK_DONE;
}

static gk_status inflate_some(gzip_layer *layer, gk_error *error) {
    int result = inflate(&layer->zlib, Z_NO_FLUSH);
    layer->in_member = result != Z_STREAM_END;
    if (result == Z_STREAM_END) result = inflateReset(&layer->zlib);
    if (result == Z_MEM_ERROR) return gk_fail_memory(error, NULL);
    return result == Z_OK ? GK_OK : gk_stream_fail_damaged(&layer->stream, layer->zlib.msg, error);
}

static gk_status read_gzip(gk_stream *stream, uint8_t *to, size_t size, size_t *got,
                           gk_error *error) {
    gzip_layer *layer = (gzip_layer *)stream;
    gk_status status = GK_OK;
    layer->zlib.next_out = to;
    layer->zlib.avail_out = (uInt)gk_min(size, INT32_MAX);
    while (!status && layer->zlib.next_out == to) {
        if (layer->zlib.avail_in == 0) status = refill(layer, error);
        if (!status) status = inflate_some(layer, error);
    }
    *got = (size_t)(layer->zlib.next_out - to);
    return status == GK_DONE ? GK_OK : status;
}

static void release_gzip(gk_stream *stream) {
    inflateEnd(&((gzip_layer *)stream)->zlib);
}

gk_status gk_stream_gunzip(gk_stream **top, gk_error *error) {
    uint8_t magic[2] = {0};
    size_t got;
    gk_status status = (*top)->read(*top, magic, sizeof magic, &got, error);
    (*top)->offset = 0;
    if (status || magic[0] != 0x1F || magic[1] != 0x8B) return status;
    gzip_layer *layer = gk_stream_push(top, sizeof *layer);
    if (!layer || inflateInit2(&layer->zlib, GZIP_ONLY + MAX_WBITS) != Z_OK)
        return gk_fail_memory(error, (*top)->budget);
    layer->stream.read = read_gzip;
    layer->stream.release = release_gzip;
    return GK_OK;
}
