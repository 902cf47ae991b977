/* Defines a command, and takes its arguments apart into options and operands. */
#ifndef COMMAND_H
#define COMMAND_H

#include <getopt.h>

#include "exit.h"
#include "graphkiln/graphkiln.h"
#include "streams.h"

typedef struct {
    const char *name;
    const char *summary;
    const char *usage; /* after the name */
    const char *help;  /* the options and an example */
    int (*run)(int argc, char **argv);
    const char *const *formats; /* the values of --format, and then NULL */
} command;

extern const command suggest_command, convert_command, build_command, info_command, get_command,
    export_command, verify_command, diff_command, check_command, query_command, shell_command,
    serve_command;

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

#endif
