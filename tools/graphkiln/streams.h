/* Reads whole texts, and writes and checks the standard output. */
#ifndef STREAMS_H
#define STREAMS_H

#include <stddef.h>

#include "graphkiln/json.h"

enum { LONGEST_TEXT = 16 << 20 };

/* Reads a file, or stdin if `path` is NULL, up to one byte more than LONGEST_TEXT. Returns the text
 * and a NUL, for the caller to free, or NULL with errno set. */
char *read_text(const char *path, size_t *size);

/* Serves as the `write` callback of the library's exports. */
int write_to_stdout(void *context, const void *data, size_t size);

/* Pass json_to_stdout to a function of graphkiln/json.h, and its status to end_json, which ends the
 * line. A failure to write is left for finish_command to report, as with any other output. */
extern const gk_json_output json_to_stdout;
gk_status end_json(gk_status status);

/* Returns the folder of the file that stdout is redirected to, or NULL. The caller frees it. */
char *output_folder(void);

/* Fills in an error of the program's own, and returns its status. */
gk_status set_error(gk_error *error, gk_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Prints the error unless the status is GK_OK, checks that stdout was written, and returns the exit
 * code. */
int finish_command(gk_status status, const gk_error *error);

#endif
