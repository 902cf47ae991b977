#include "source/stream/transcode.h"

#include <errno.h>
#include <iconv.h>
#include <strings.h>

#include "source/stream/binary_formats.h"
#include "value/scan.h"

enum { BUFFER_SIZE = 16 * 1024, MAX_GROWTH = 4 };

typedef struct {
    gk_stream stream;
    bool converts;
    bool java_shift_jis;
    iconv_t converter;
    size_t unit; /* the bytes to skip where the input is invalid */
    bool ended;
    gk_buf raw;
    gk_buf text;
    size_t taken; /* the bytes of `text` that have been handed out */
} transcode_layer;

static bool opened(iconv_t converter) {
    return (intptr_t)converter != -1;
}

static bool is_java_shift_jis(const char *encoding) {
    return strcasecmp(encoding, GK_JAVA_SHIFT_JIS) == 0;
}

static iconv_t open_converter(const char *encoding) {
    return iconv_open("UTF-8", is_java_shift_jis(encoding) ? "SHIFT_JIS" : encoding);
}

/* Corrects the three codes of Shift_JIS that Java reads differently from iconv. It works in place,
 * since no replacement is longer. */
static void amend_shift_jis(gk_buf *text) {
    uint8_t *out = text->data;
    for (gk_bytes rest = gk_buf_bytes(text); rest.size;) {
        if (gk_scan_text(&rest, "\u00A5")) {
            *out++ = '\\';
        } else if (gk_scan_text(&rest, "\u203E")) {
            *out++ = '~';
        } else if (gk_scan_text(&rest, "\u2015")) {
            out = mempcpy(out, "\u2014", strlen("\u2014"));
        } else {
            *out++ = rest.data[0];
            rest = gk_bytes_after(rest, 1);
        }
    }
    gk_buf_end_at(text, out);
}

bool gk_encoding_exists(const char *encoding) {
    /* A slash would bring in iconv's options to drop or replace what is invalid. */
    if (!*encoding || strchr(encoding, '/')) return false;
    iconv_t converter = open_converter(encoding);
    return opened(converter) && iconv_close(converter) == 0;
}

static gk_status convert(transcode_layer *layer, gk_error *error) {
    gk_status status =
        gk_stream_read_into(layer->stream.below, &layer->raw, BUFFER_SIZE, &layer->ended, error);
    size_t room = MAX_GROWTH * (layer->raw.size + 1);
    char *out = gk_buf_array(&layer->text, room, 1);
    if (status || !out) return status ? status : gk_fail_memory(error, layer->text.budget);
    char *in = (char *)layer->raw.data;
    size_t left = layer->raw.size;
    while (left && iconv(layer->converter, &in, &left, &out, &room) == (size_t)-1) {
        if (errno == E2BIG || room == 0 || (errno == EINVAL && !layer->ended)) break;
        *out++ = (char)0xFF;
        room--;
        in += gk_min(layer->unit, left);
        left -= gk_min(layer->unit, left);
    }
    if (layer->ended && !left) iconv(layer->converter, NULL, NULL, &out, &room);
    memmove(layer->raw.data, in, left);
    layer->raw.size = left;
    gk_buf_end_at(&layer->text, (uint8_t *)out);
    if (layer->java_shift_jis) amend_shift_jis(&layer->text);
    layer->taken = 0;
    return GK_OK;
}

static gk_status read_text(gk_stream *stream, uint8_t *to, size_t size, size_t *got,
                           gk_error *error) {
    transcode_layer *layer = (transcode_layer *)stream;
    if (layer->taken == layer->text.size && !layer->converts && !layer->ended)
        return stream->below->read(stream->below, to, size, got, error);
    while (layer->taken == layer->text.size && (layer->raw.size || !layer->ended)) {
        gk_status status = convert(layer, error);
        if (status) return status;
    }
    *got = gk_min(size, layer->text.size - layer->taken);
    if (*got) memcpy(to, layer->text.data + layer->taken, *got);
    layer->taken += *got;
    return GK_OK;
}

static void release_text(gk_stream *stream) {
    transcode_layer *layer = (transcode_layer *)stream;
    if (layer->converts) iconv_close(layer->converter);
    gk_buf_release(&layer->raw);
    gk_buf_release(&layer->text);
}

/* Takes a byte-order mark off the start if there is one, and returns the encoding that then
 * holds. */
static const char *take_byte_order_mark(transcode_layer *layer, const char *encoding) {
    static const struct {
        const char *bytes;
        size_t size;
        const char *encoding;
    } marks[] = {{"\xEF\xBB\xBF", 3, NULL},
                 {"\xFF\xFE\0\0", 4, "UTF-32LE"},
                 {"\0\0\xFE\xFF", 4, "UTF-32BE"},
                 {"\xFF\xFE", 2, "UTF-16LE"},
                 {"\xFE\xFF", 2, "UTF-16BE"}};
    for (size_t i = 0; i < GK_COUNT(marks); i++) {
        gk_bytes mark = {(const uint8_t *)marks[i].bytes, marks[i].size};
        if (!gk_bytes_start_with(gk_buf_bytes(&layer->raw), mark)) continue;
        layer->raw.size -= mark.size;
        memmove(layer->raw.data, layer->raw.data + mark.size, layer->raw.size);
        return marks[i].encoding;
    }
    return encoding;
}

gk_status gk_stream_transcode(gk_stream **top, const char *encoding, gk_error *error) {
    transcode_layer *layer = gk_stream_push(top, sizeof *layer, read_text, release_text);
    if (!layer) return gk_fail_memory(error, (*top)->budget);
    layer->raw.budget = layer->text.budget = layer->stream.budget;
    gk_status status = gk_stream_read_into(layer->stream.below, &layer->raw, GK_MAGIC_SAMPLE_SIZE,
                                           &layer->ended, error);
    if (!status)
        status =
            gk_reject_binary_format(layer->stream.input->name, gk_buf_bytes(&layer->raw), error);
    if (status) return status;
    encoding = take_byte_order_mark(layer, encoding);
    if (!encoding) {
        gk_buf_swap(&layer->raw, &layer->text);
        return GK_OK;
    }
    layer->unit = strcasestr(encoding, "UTF-16") ? 2 : strcasestr(encoding, "UTF-32") ? 4 : 1;
    layer->converter = open_converter(encoding);
    layer->java_shift_jis = is_java_shift_jis(encoding);
    layer->converts = layer->stream.decodes = opened(layer->converter);
    if (layer->converts) return GK_OK;
    return gk_fail_system(error, errno, "cannot read %s as %s", layer->stream.input->name,
                          encoding);
}
