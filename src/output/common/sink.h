/* Where an export's text goes. Add to the buffer, and call gk_output_step after each element. */
#ifndef GK_OUTPUT_COMMON_SINK_H
#define GK_OUTPUT_COMMON_SINK_H

#include "base/atomic_folder.h"
#include "base/buf.h"
#include "graphkiln/export.h"

typedef struct {
    gk_buf text;
    const gk_export_options *options;
    gk_atomic_file draft;
    uint64_t written;
} gk_output;

/* To `path`, or if that is NULL to the options' callback. The caller releases it in any case. */
gk_status gk_output_open(gk_output *output, const gk_store *store, const gk_export_options *options,
                         const char *path, gk_error *error);

/* The same for one of a folder's files. */
gk_status gk_output_open_in(gk_output *output, const gk_store *store, gk_atomic_folder *folder,
                            const char *name, gk_error *error);

/* Writes the buffer out: the first only once it is full. */
gk_status gk_output_step(gk_output *output, gk_error *error);
gk_status gk_output_flush(gk_output *output, gk_error *error);

/* Writes the rest, and gives a file its name. Without this, releasing leaves no file. */
gk_status gk_output_finish(gk_output *output, gk_error *error);
void gk_output_release(gk_output *output);

#endif
