/* A stream is a stack of layers, each of which reads the bytes of the one below. gk_stream_open, in
 * open.h, stacks those that an input needs to give UTF-8 text:
 *
 *    file --> decompress.h or archive.h --> transcode.h --> the reader of a format
 *
 * Each layer has a buffer of fixed size, and a decompressor its window too. A stream belongs to one
 * thread at a time, but read_ahead.h can give its lower layers to a thread of their own. */
#ifndef GK_SOURCE_STREAM_STREAM_H
#define GK_SOURCE_STREAM_STREAM_H

#include "base/buf.h"
#include "source/stream/input.h"

typedef struct gk_stream gk_stream;

/* Reads up to `size` bytes, and sets `got` to their number, which is 0 only at the end. */
typedef gk_status (*gk_stream_read)(gk_stream *stream, uint8_t *to, size_t size, size_t *got,
                                    gk_error *error);

/* Frees what a layer holds, but not the layer itself. */
typedef void (*gk_stream_release)(gk_stream *stream);

/* This is the first member of each layer's own struct. */
struct gk_stream {
    gk_stream_read read;
    gk_stream_release release; /* or NULL */
    gk_stream *below;          /* NULL in the lowest layer, which reads the file */
    const gk_input *input;
    gk_budget *budget;
    uint64_t offset;  /* in the lowest layer, the position in the file; set it to seek */
    bool decodes;     /* The layer decompresses, unpacks or converts what it reads. */
    bool reads_ahead; /* Another thread owns the layers below, so this one keeps `offset` too. */
};

/* Appends `size` bytes to `out`. At the end of the stream it appends fewer, and sets `ended`. */
gk_status gk_stream_read_into(gk_stream *stream, gk_buf *out, size_t size, bool *ended,
                              gk_error *error);

/* Returns how many bytes of the file have been read. Blocks that were read ahead count only once
 * the reader has reached them. */
uint64_t gk_stream_offset(const gk_stream *stream);

/* Frees all the layers. It accepts NULL. */
void gk_stream_close(gk_stream *stream);

/* The remaining functions are for writing a layer. */

/* Allocates a zeroed layer of `size` bytes, and makes it the top one. Returns NULL when out of
 * memory. */
void *gk_stream_push(gk_stream **top, size_t size, gk_stream_read read, gk_stream_release release);

/* Reads the first bytes of the lowest layer, and moves back to its start. */
gk_status gk_stream_peek(gk_stream *file, uint8_t *to, size_t size, size_t *got, gk_error *error);

/* Reads the lowest layer to its end, and fails unless those bytes are all zeros. Tape drives and
 * some uploads pad an archive in that way. */
gk_status gk_stream_skip_padding(gk_stream *file, gk_error *error);

/* Reports damaged compressed data. `how` gives the details, or is NULL. */
gk_status gk_stream_fail_damaged(const gk_stream *stream, const char *how, gk_error *error);

#endif
