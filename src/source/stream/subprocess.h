/* Runs a shell command whose output is an input. Unlike with a plain pipe, a failure of the command
 * can be seen. */
#ifndef GK_SOURCE_STREAM_SUBPROCESS_H
#define GK_SOURCE_STREAM_SUBPROCESS_H

#include <sys/types.h>

#include "base/error.h"

typedef struct {
    pid_t process;
    int output; /* the reading end of its standard output */
} gk_subprocess;

/* Starts the command with sh. It gets no standard input, since another source may be reading that.
 * `name` is for messages, which never show the command, since that may hold a password. */
gk_status gk_subprocess_start(gk_subprocess *child, const char *command, const char *name,
                              gk_error *error);

/* Waits a moment for the command to end. Gives GK_DONE if it has succeeded, and GK_OK if it still
 * runs. */
gk_status gk_subprocess_poll(gk_subprocess *child, const char *name, gk_error *error);

/* Closes the command's output, and kills it if it still runs. */
void gk_subprocess_release(gk_subprocess *child);

#endif
