/* The flags that set the library's options. The library's messages say "options.memory" where the
 * user must read "--memory", so each message passes through here before it is printed. */
#ifndef FLAGS_H
#define FLAGS_H

#include <stdio.h>

#include "graphkiln/error.h"

extern const gk_option_name flag_names[];
extern const size_t flag_name_count;

/* Prints a line with `prefix` and a note, a warning or an error message of the library. */
void show_message(FILE *out, const char *prefix, const char *message);

#endif
