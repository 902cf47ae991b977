/* Parses the values of options. Each function exits on a wrong value, with the command's usage. */
#ifndef OPTION_H
#define OPTION_H

#include "command.h"

uint64_t parse_count(const command *of, const char *option, const char *text);
uint64_t parse_size(const command *of, const char *option, const char *text);
size_t parse_memory(const command *of, const char *text);
unsigned parse_threads(const command *of, const char *text);
double parse_seconds(const command *of, const char *option, const char *text);

/* Splits NAME=JSON in place. The result points into the text. */
gk_property parse_parameter(const command *of, char *text);

/* Returns the text's index among the command's formats. */
unsigned parse_format(const command *of, const char *text);

/* Does the same for any list that ends with NULL, and returns false in place of exiting. */
bool find_format(const char *const *formats, const char *text, unsigned *format);

/* The options that bound a build or a query. A command's own codes start at OWN_OPTIONS. */
enum { THREADS = 256, MEMORY, TEMP_DIR, TIMEOUT, OWN_OPTIONS };

/* clang-format off */
#define RESOURCE_OPTIONS \
    {"threads", required_argument, NULL, THREADS}, \
    {"memory", required_argument, NULL, MEMORY}, \
    {"temp-dir", required_argument, NULL, TEMP_DIR}
#define QUERY_OPTIONS {"timeout", required_argument, NULL, TIMEOUT}, RESOURCE_OPTIONS
/* clang-format on */

/* These take an option if it is one of the above. */
void take_resource_option(const command *of, int code, gk_build_options *options);
void take_query_option(const command *of, int code, gk_query_options *options);

#endif
