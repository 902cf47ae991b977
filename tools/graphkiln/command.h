/* What the commands share: their table, their arguments and their ways out. */
#ifndef COMMAND_H
#define COMMAND_H

#include <getopt.h>

#include "graphkiln/graphkiln.h"

enum { EXIT_USAGE = 2 };

typedef struct {
    const char *name;
    const char *summary;
    const char *usage; /* after the name */
    const char *help;  /* the options and an example */
    int (*run)(int argc, char **argv);
} command;

extern const command suggest_command, convert_command, build_command, info_command, get_command,
    export_command, verify_command, diff_command, query_command, serve_command;

/* What the program exits with when it fails: EXIT_FAILURE, unless that means something else. */
extern int failure_code;

/* The arguments of one command, for next_option. */
typedef struct {
    const command *command;
    int argc;
    char **argv;
    const char *letters;
    const struct option *options;
    char **operands; /* set when the options have run out */
    int operand_count;
} arguments;

/* Returns each option's code with its value in optarg, and then -1. It exits after --help, or a
 * wrong option. */
int next_option(arguments *args);

/* Exits unless there are from `least` to `most` operands. */
void expect_operands(const arguments *args, int least, int most);

/* Exits with EXIT_USAGE. */
_Noreturn void fail_usage(const command *of, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* These exit on a wrong value. */
uint64_t parse_count(const command *of, const char *option, const char *text);
uint64_t parse_size(const command *of, const char *option, const char *text);
size_t parse_memory(const command *of, const char *text);
double parse_seconds(const command *of, const char *option, const char *text);
void take_resource_option(const command *of, int code, gk_build_options *options);

enum { THREADS = 256, MEMORY, TEMP_DIR, OWN_OPTIONS };

/* clang-format off */
#define RESOURCE_OPTIONS \
    {"threads", required_argument, NULL, THREADS}, \
    {"memory", required_argument, NULL, MEMORY}, \
    {"temp-dir", required_argument, NULL, TEMP_DIR}
/* clang-format on */

/* For the library's exports. */
int write_to_stdout(void *context, const void *data, size_t size);

/* The folder of the file that stdout is, or NULL; the caller frees it. */
char *output_folder(void);

/* Prints the error unless the status is GK_OK, checks that stdout was written, and returns the exit
 * code. */
int conclude(gk_status status, const gk_error *error);

#endif
