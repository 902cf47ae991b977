#include "source/stream/decompress.h"

#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { BUFFER_SIZE = 32 * 1024, GZIP_ONLY = 16, LARGEST_WINDOW_LOG = 31 };

typedef struct {
    gk_stream stream;
    z_stream zlib;
    ZSTD_DCtx *zstd; /* NULL for gzip */
    bool in_member;  /* It is inside a member of gzip or a frame of zstd. */
    ZSTD_inBuffer in;
    uint8_t buffer[BUFFER_SIZE];
} codec_layer;

static gk_status inflate_some(codec_layer *layer, ZSTD_outBuffer *out, gk_error *error) {
    z_stream *zlib = &layer->zlib;
    zlib->next_in = layer->buffer + layer->in.pos;
    zlib->avail_in = (uInt)(layer->in.size - layer->in.pos);
    zlib->next_out = out->dst;
    zlib->avail_out = (uInt)gk_min(out->size, INT32_MAX);
    int result = inflate(zlib, Z_NO_FLUSH);
    layer->in.pos = layer->in.size - zlib->avail_in;
    out->pos = (size_t)(zlib->next_out - (uint8_t *)out->dst);
    layer->in_member = result != Z_STREAM_END;
    if (result == Z_STREAM_END) result = inflateReset(zlib);
    if (result == Z_MEM_ERROR) return gk_fail_memory(error, NULL);
    if (result == Z_OK || result == Z_BUF_ERROR) return GK_OK;
    return gk_stream_fail_damaged(&layer->stream, zlib->msg, error);
}

static gk_status unzstd_some(codec_layer *layer, ZSTD_outBuffer *out, gk_error *error) {
    size_t result = ZSTD_decompressStream(layer->zstd, out, &layer->in);
    layer->in_member = result != 0;
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return gk_fail_memory(error, NULL);
    if (!ZSTD_isError(result)) return GK_OK;
    return gk_stream_fail_damaged(&layer->stream, ZSTD_getErrorName(result), error);
}

/* A codec may still have output when its input has ended. */
static gk_status read_codec(gk_stream *stream, uint8_t *to, size_t size, size_t *got,
                            gk_error *error) {
    codec_layer *layer = (codec_layer *)stream;
    ZSTD_inBuffer *in = &layer->in;
    ZSTD_outBuffer out = {to, size, 0};
    gk_stream *below = stream->below;
    for (*got = 0; !*got; *got = out.pos) {
        gk_status status = GK_OK;
        if (in->pos == in->size) {
            *in = (ZSTD_inBuffer){layer->buffer, 0, 0};
            status = below->read(below, layer->buffer, BUFFER_SIZE, &in->size, error);
        }
        if (status) return status;
        if (!layer->in_member && (in->size == 0 || layer->buffer[in->pos] == 0)) {
            below->offset -= in->size - in->pos;
            in->pos = in->size;
            return gk_stream_skip_padding(below, error);
        }
        status = (layer->zstd ? unzstd_some : inflate_some)(layer, &out, error);
        if (status) return status;
        if (in->size == 0 && out.pos == 0 && layer->in_member)
            return gk_stream_fail_damaged(stream, "it ends early", error);
    }
    return GK_OK;
}

static void release_codec(gk_stream *stream) {
    inflateEnd(&((codec_layer *)stream)->zlib);
    ZSTD_freeDCtx(((codec_layer *)stream)->zstd);
}

gk_status gk_stream_decompress(gk_stream **top, gk_error *error) {
    uint8_t magic[4] = {0};
    size_t got;
    gk_status status = gk_stream_peek(*top, magic, sizeof magic, &got, error);
    bool gzip = magic[0] == 0x1F && magic[1] == 0x8B;
    bool zstd = gk_load32(magic) == ZSTD_MAGICNUMBER ||
                (gk_load32(magic) & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
    if (status || !(gzip || zstd)) return status;
    codec_layer *layer = gk_stream_push(top, sizeof *layer, read_codec, release_codec);
    if (!layer) return gk_fail_memory(error, (*top)->budget);
    if (gzip ? inflateInit2(&layer->zlib, GZIP_ONLY + MAX_WBITS) != Z_OK
             : !(layer->zstd = ZSTD_createDCtx()))
        return gk_fail_memory(error, NULL);
    if (zstd) ZSTD_DCtx_setParameter(layer->zstd, ZSTD_d_windowLogMax, LARGEST_WINDOW_LOG);
    return GK_OK;
}
