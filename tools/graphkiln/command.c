#include "command.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "show.h"

void fail_usage(const command *of, const char *format, ...) {
    char text[512];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    fputs("graphkiln: ", stderr);
    show_text(stderr, text);
    fprintf(stderr, "\nusage: graphkiln %s %s\nSee graphkiln %s --help.\n", of->name, of->usage,
            of->name);
    exit(EXIT_USAGE);
}

static _Noreturn void help(const command *of) {
    printf("usage: graphkiln %s %s\n\n%s.\n\n%s", of->name, of->usage, of->summary, of->help);
    exit(finish_command(GK_OK, NULL));
}

static bool is_negative_number(const char *word) {
    return word[0] == '-' && word[1] && strchr("0123456789.", word[1]);
}

/* Operands are gathered at the front of argv, in the place of words that have been dealt with. They
 * may stand anywhere among the options, and a negative number counts as an operand. */
int next_option(arguments *args) {
    char letters[32];
    snprintf(letters, sizeof letters, "+:h%s", args->letters ? args->letters : "");
    args->operands = args->argv;
    opterr = 0;
    for (bool ended = false; optind < args->argc;) {
        char *word = args->argv[optind];
        if (!ended && strcmp(word, "--") == 0) {
            ended = true;
            optind++;
        } else if (ended || word[0] != '-' || !word[1] || is_negative_number(word)) {
            args->operands[args->operand_count++] = args->argv[optind++];
        } else {
            int code = strcmp(word, "--help") == 0
                           ? 'h'
                           : getopt_long(args->argc, args->argv, letters, args->options, NULL);
            if (code == 'h') help(args->command);
            if (code == ':') fail_usage(args->command, "%s needs a value", word);
            if (code == '?')
                fail_usage(args->command, "%s is not an option of %s", word, args->command->name);
            return code;
        }
    }
    return -1;
}

void expect_operands(const arguments *args, int least, int most) {
    if (args->operand_count < least)
        fail_usage(args->command, "%s needs more arguments", args->command->name);
    if (args->operand_count > most)
        fail_usage(args->command, "%s is one argument too many", args->operands[most]);
}
