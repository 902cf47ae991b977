/* An input is a file that can be read as often as is needed. To allow that, a pipe or a command's
 * output is first spooled to a temporary file. */
#ifndef GK_SOURCE_STREAM_INPUT_H
#define GK_SOURCE_STREAM_INPUT_H

#include "base/temp_file.h"

typedef struct {
    const char *path;    /* "-" for the standard input */
    const char *name;    /* for messages */
    const char *command; /* If this is set, the input is the command's output. */
    struct stat file;    /* as it was when first seen */
    uint64_t size;
    gk_temp_file copy;
    bool unchecked; /* The input comes from a program whose failure cannot be seen. */
    bool borrowed;  /* `copy` belongs to another input. */
} gk_input;

/* Notes a file's kind and size, without reading it. The path must outlive the input. */
gk_status gk_input_init(gk_input *input, const char *path, gk_error *error);

/* Returns whether the input is read from a temporary copy, or has yet to be spooled to one. */
static inline bool gk_input_is_pipe(const gk_input *input) {
    return input->copy.fd >= 0 || !S_ISREG(input->file.st_mode) || strcmp(input->path, "-") == 0;
}

/* Copies a pipe, or a command's output, to a temporary file in `folder`. `on_wait` may be NULL. It
 * is called several times a second, and stops the copying by failing. */
typedef gk_status (*gk_wait_callback)(void *context, gk_error *error);
gk_status gk_input_spool(gk_input *input, const char *folder, gk_wait_callback on_wait,
                         void *context, gk_error *error);

void gk_input_release(gk_input *input);

#endif
