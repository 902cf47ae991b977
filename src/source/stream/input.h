/* An input is a file that can be read as often as is needed. To allow that, a pipe or a command's
 * output is first spooled to a temporary file. */
#ifndef GK_SOURCE_STREAM_INPUT_H
#define GK_SOURCE_STREAM_INPUT_H

#include "base/temp_file.h"
#include "graphkiln/mapping.h"

/* A column that a folder's name gives to every row of a file: see source/arrow/dataset.h. */
typedef struct {
    const char *column;
    gk_value value;
    bool only_if_needed;
} gk_partition;

typedef struct {
    const char *path;    /* "-" for the standard input */
    const char *name;    /* for messages */
    const char *command; /* If this is set, the input is the command's output. */
    struct stat file;    /* as it was when first seen */
    uint64_t size;
    gk_temp_file copy;
    bool unchecked; /* The input comes from a program whose failure cannot be seen. */
    bool borrowed;  /* `copy` and `received` belong to another input. */

    /* The rest is for Arrow data. */
    size_t root; /* how much of the path was written out, and not found in a folder or by a glob */
    gk_partition *partitions;
    size_t partition_count;
    const gk_stream_binding *stream; /* If this is set, the input is a caller's stream. */
    struct gk_received_stream *received;
} gk_input;

/* Notes a file's kind and size, without reading it. The path must outlive the input. */
gk_status gk_input_init(gk_input *input, const char *path, gk_error *error);

/* Returns whether the input is read from a temporary copy, or has yet to be spooled to one. */
static inline bool gk_input_is_pipe(const gk_input *input) {
    return input->copy.fd >= 0 || !S_ISREG(input->file.st_mode) || strcmp(input->path, "-") == 0;
}

/* Is called several times a second while an input is copied, and stops that by failing. */
typedef gk_status (*gk_wait_callback)(void *context, gk_error *error);

/* Copies a pipe, or a command's output, to a temporary file in `folder`. `on_wait` may be NULL. */
gk_status gk_input_spool(gk_input *input, const char *folder, gk_wait_callback on_wait,
                         void *context, gk_error *error);

/* Gives a descriptor for reads at an offset, or -1 with a failure. Closing accepts both. */
gk_status gk_input_open(const gk_input *input, int *fd, gk_error *error);
void gk_input_close(const gk_input *input, int fd);

/* Fails if an open file is no longer as it was when first seen. */
gk_status gk_input_check_unchanged(const gk_input *input, int fd, gk_error *error);
gk_status gk_input_fail_changed(const gk_input *input, gk_error *error);

void gk_input_release(gk_input *input);

#endif
