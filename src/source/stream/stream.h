/* An input's text, as UTF-8: its bytes, through a decompressor and a converter where needed. */
#ifndef GK_SOURCE_STREAM_STREAM_H
#define GK_SOURCE_STREAM_STREAM_H

#include "base/buf.h"
#include "source/stream/input.h"

typedef struct gk_stream gk_stream;

/* Each layer starts with one of these. */
struct gk_stream {
    /* Reads at least one byte, unless it is at the end. */
    gk_status (*read)(gk_stream *stream, uint8_t *to, size_t size, size_t *got, gk_error *error);
    void (*release)(gk_stream *stream);
    gk_stream *below;
    const gk_input *input;
    gk_budget *budget;
    uint64_t offset; /* in the file; kept by the lowest layer, and may be set to seek */
};

/* The caller closes the stream whatever the result, and the input must outlive it.
 *
 * `encoding` is a name that iconv knows, or NULL for UTF-8; a byte-order mark overrides it. What is
 * invalid in another encoding comes out as the byte 0xFF, which is invalid in UTF-8. */
gk_status gk_stream_open(const gk_input *input, const char *encoding, gk_budget *budget,
                         gk_stream **stream, gk_error *error);
void gk_stream_close(gk_stream *stream);

/* Adds `size` bytes to `out`, or fewer at the end, which sets `ended`. */
gk_status gk_stream_read_into(gk_stream *stream, gk_buf *out, size_t size, bool *ended,
                              gk_error *error);

/* How far into the file it has read. */
uint64_t gk_stream_offset(const gk_stream *stream);

bool gk_encoding_exists(const char *encoding);

/* Shift_JIS as Java reads it. No table of iconv has the same signs. */
#define GK_JAVA_SHIFT_JIS "Java-Shift_JIS"

/* Is told the line on which each item of JSON starts. `see` may be NULL. */
typedef struct {
    gk_status (*call)(void *context, uint64_t line, gk_error *error);
    void *context;
} gk_json_item_callback;

/* The keys that lead from a JSON document's outermost object to its array of rows. */
typedef struct {
    const char *const *keys;
    size_t count;
} gk_json_path;

/* Adds a layer that puts each item of a JSON array, or each of a series of values, on one line.
 * With a path, each value must be an object that has such an array there. */
gk_status gk_stream_json_items(gk_stream **top, gk_json_path path, gk_json_item_callback on_item,
                               gk_error *error);

/* For the layers. Each of the last three puts itself on top if the bytes call for it. */
void *gk_stream_push(gk_stream **top, size_t size);
gk_status gk_stream_fail_damaged(const gk_stream *stream, const char *how, gk_error *error);
/* Reads a file's lowest layer to its end, and fails unless that is all zeros, as tape drives and
 * some uploads add to an archive. */
gk_status gk_stream_skip_padding(gk_stream *file, gk_error *error);
gk_status gk_stream_decompress(gk_stream **top, gk_error *error);
gk_status gk_stream_unpack(gk_stream **top, gk_error *error);
gk_status gk_stream_transcode(gk_stream **top, const char *encoding, gk_error *error);

#endif
