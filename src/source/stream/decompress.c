#include "source/stream/decompress.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { BUFFER_SIZE = 32 * 1024, RESERVED_GZIP_FLAGS = 0xE0, LARGEST_WINDOW_LOG = 31 };

typedef struct {
    struct inflate_state state;
    struct isal_gzip_header header;
    bool in_header;
} gzip_decoder;

typedef struct {
    gk_stream stream;
    gzip_decoder *gzip; /* NULL for zstd */
    ZSTD_DCtx *zstd;    /* NULL for gzip */
    bool in_member;     /* It is inside a member of gzip or a frame of zstd. */
    ZSTD_inBuffer in;
    uint8_t buffer[BUFFER_SIZE];
} codec_layer;

/* In this mode isal_inflate expects no header, and checks the CRC and the length in the trailer. */
static void start_member(gzip_decoder *gzip) {
    isal_inflate_init(&gzip->state);
    gzip->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    gzip->header = (struct isal_gzip_header){0};
    gzip->in_header = true;
}

/* Reads as much of a member's header as the input holds, and returns what is wrong with it, or
 * NULL. isal_inflate could read the header too, but it forgets the flags and the header's CRC
 * between calls, and so misreads a header that is split across two reads. ISA-L does not check the
 * reserved flags. */
static const char *read_header(gzip_decoder *gzip) {
    int result = isal_read_gzip_header(&gzip->state, &gzip->header);
    gzip->in_header = result != ISAL_DECOMP_OK;
    switch (result) {
    case ISAL_END_INPUT: return NULL;
    case ISAL_DECOMP_OK:
        return gzip->header.flags & RESERVED_GZIP_FLAGS ? "a header has unknown flags" : NULL;
    case ISAL_UNSUPPORTED_METHOD: return "a header names an unknown method";
    case ISAL_INCORRECT_CHECKSUM: return "a header's CRC is wrong";
    default: return "it goes on with bytes that are not compressed data";
    }
}

/* Decompresses until the input, the room or the member ends, and returns what is wrong, or NULL. */
static const char *read_body(gzip_decoder *gzip) {
    switch (isal_inflate(&gzip->state)) {
    case ISAL_DECOMP_OK: return NULL;
    case ISAL_INCORRECT_CHECKSUM: return "its CRC or its length is wrong";
    default: return "its compressed data is invalid";
    }
}

/* The trailer is as long as ISA-L's buffer of bits, so ISA-L takes no byte beyond a member. */
static gk_status inflate_some(codec_layer *layer, ZSTD_outBuffer *out, gk_error *error) {
    gzip_decoder *gzip = layer->gzip;
    struct inflate_state *state = &gzip->state;
    if (!layer->in_member) start_member(gzip);
    state->next_in = layer->buffer + layer->in.pos;
    state->avail_in = (uint32_t)(layer->in.size - layer->in.pos);
    state->next_out = out->dst;
    state->avail_out = (uint32_t)gk_min(out->size, INT32_MAX);
    const char *damage = gzip->in_header ? read_header(gzip) : NULL;
    if (!damage && !gzip->in_header) damage = read_body(gzip);
    if (damage) return gk_stream_fail_damaged(&layer->stream, damage, error);
    layer->in.pos = layer->in.size - state->avail_in;
    out->pos = (size_t)(state->next_out - (uint8_t *)out->dst);
    layer->in_member = state->block_state != ISAL_BLOCK_FINISH;
    return GK_OK;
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
    gk_free(((codec_layer *)stream)->gzip);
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
    layer->stream.decodes = true;
    if (gzip) {
        layer->gzip = gk_alloc(layer->stream.budget, 1, sizeof *layer->gzip);
        return layer->gzip ? GK_OK : gk_fail_memory(error, layer->stream.budget);
    }
    layer->zstd = ZSTD_createDCtx();
    if (!layer->zstd) return gk_fail_memory(error, NULL);
    ZSTD_DCtx_setParameter(layer->zstd, ZSTD_d_windowLogMax, LARGEST_WINDOW_LOG);
    return GK_OK;
}
