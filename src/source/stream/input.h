/* A file to read, as often as is needed. A pipe is copied to a temporary file for that. */
#ifndef GK_SOURCE_STREAM_INPUT_H
#define GK_SOURCE_STREAM_INPUT_H

#include "base/file.h"

typedef struct {
    const char *path;    /* "-" is the standard input */
    const char *name;    /* for messages */
    const char *command; /* If it is set, the input is what this prints, and has no file. */
    struct stat file;    /* as it was when first seen */
    uint64_t size;
    gk_temp_file copy;
    bool unchecked; /* It comes from a program whose failure cannot be seen. */
    bool borrowed;  /* the copy is another input's */
} gk_input;

/* Looks at a file without reading it. The path must outlive the input. */
gk_status gk_input_init(gk_input *input, const char *path, gk_error *error);

/* Whether it is read from a copy, or has yet to be copied. */
static inline bool gk_input_is_pipe(const gk_input *input) {
    return input->copy.fd >= 0 || !S_ISREG(input->file.st_mode) || strcmp(input->path, "-") == 0;
}

/* Reads a pipe, or a command's output, to its end. `waiting` is called some times a second, and may
 * stop it. */
typedef gk_status (*gk_wait_callback)(void *context, gk_error *error);
gk_status gk_input_spool(gk_input *input, const char *folder, gk_wait_callback on_wait,
                         void *context, gk_error *error);

void gk_input_release(gk_input *input);

#endif
