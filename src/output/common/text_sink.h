/* Where output goes: to a file that appears whole or not at all, or to the caller's callback.
 *
 * Call order: open; add to `text`, with gk_text_sink_flush_if_full after each record, or call
 * gk_text_sink_write; finish; release. A sink holds its capacity and one record. Release it even if
 * opening has failed. */
#ifndef GK_OUTPUT_COMMON_TEXT_SINK_H
#define GK_OUTPUT_COMMON_TEXT_SINK_H

#include "base/atomic_folder.h"
#include "base/buf.h"
#include "graphkiln/export.h"

typedef struct {
    gk_buf text;         /* not yet written */
    size_t capacity;     /* 64 KiB, unless the caller lowers it */
    gk_atomic_file file; /* If the caller suspends it, it is open only during a write. */
    int (*write)(void *context, const void *data, size_t size); /* used if there is no file */
    void *context;
    uint64_t written;
} gk_text_sink;

/* Returns a sink that passes its text to `write`. */
gk_text_sink gk_text_sink_to_callback(int (*write)(void *, const void *, size_t), void *context);

/* Opens the options' path, or uses their callback if there is none. The file gets no more
 * permissions than the store has, and may not be the store itself. The store may be NULL. */
gk_status gk_text_sink_open(gk_text_sink *sink, const gk_store *store,
                            const gk_export_options *options, gk_error *error);

/* Opens one of a folder's files in the same way. */
gk_status gk_text_sink_open_in(gk_text_sink *sink, const gk_store *store, gk_atomic_folder *folder,
                               const char *name, gk_error *error);

gk_status gk_text_sink_flush(gk_text_sink *sink, gk_error *error);
gk_status gk_text_sink_flush_if_full(gk_text_sink *sink, gk_error *error);

/* Adds text. If that is long it is not copied. */
gk_status gk_text_sink_write(gk_text_sink *sink, gk_bytes text, gk_error *error);

/* Writes the rest, and gives a file its name. Without this call, releasing leaves no file. */
gk_status gk_text_sink_finish(gk_text_sink *sink, gk_error *error);

void gk_text_sink_release(gk_text_sink *sink);

#endif
