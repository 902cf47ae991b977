#include "command.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "show.h"

int failure_code = EXIT_FAILURE;

void fail_usage(const command *of, const char *format, ...) {
    char text[512];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    fputs("graphkiln: ", stderr);
    show_text(stderr, text);
    if (of) fprintf(stderr, "\nusage: graphkiln %s %s", of->name, of->usage);
    fprintf(stderr, "\nSee graphkiln %s%s--help.\n", of ? of->name : "", of ? " " : "");
    exit(EXIT_USAGE);
}

static _Noreturn void help(const command *of) {
    printf("usage: graphkiln %s %s\n\n%s.\n\n%s", of->name, of->usage, of->summary, of->help);
    exit(conclude(GK_OK, NULL));
}

static bool is_negative_number(const char *word) {
    return word[0] == '-' && word[1] && strchr("0123456789.", word[1]);
}

/* Operands are gathered at the front of argv, over words that have been dealt with. They may stand
 * anywhere among the options, and a negative number is one. */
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

uint64_t parse_count(const command *of, const char *option, const char *text) {
    char *end;
    errno = 0;
    uint64_t count = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || errno)
        fail_usage(of, "%s needs a whole number, not \"%s\"", option, text);
    return count;
}

uint64_t parse_size(const command *of, const char *option, const char *text) {
    static const char units[] = "kmgt";
    char *end;
    double size = strtod(text, &end);
    end += *end == ' ';
    const char *unit = *end ? strchr(units, *end | 0x20) : NULL;
    if (unit) size *= (double)((uint64_t)1 << 10 * (unit - units + 1));
    end += unit != NULL;
    bool ends_well = !*end || strcasecmp(end, "b") == 0 || (unit && strcasecmp(end, "ib") == 0);
    if (*text < '0' || *text > '9' || !ends_well || !(size >= 1 && size < 0x1p60))
        fail_usage(of, "%s needs a size such as 512M or 2G, not \"%s\"", option, text);
    return (uint64_t)size;
}

size_t parse_memory(const command *of, const char *text) {
    size_t memory = parse_size(of, "--memory", text);
    if (memory < GK_LEAST_MEMORY) fail_usage(of, "--memory must be at least 8M, not %s", text);
    return memory;
}

double parse_seconds(const command *of, const char *option, const char *text) {
    char *end;
    double seconds = strtod(text, &end);
    if (end == text || end[*end == 's'] || !(seconds >= 0 && seconds < 1e9))
        fail_usage(of, "%s needs a number of seconds, not \"%s\"", option, text);
    return seconds;
}

void take_resource_option(const command *of, int code, gk_build_options *options) {
    if (code == THREADS) {
        uint64_t threads = parse_count(of, "--threads", optarg);
        if (threads < 1 || threads > 65536)
            fail_usage(of, "--threads needs a number from 1 to 65536");
        options->threads = (unsigned)threads;
    } else if (code == MEMORY) {
        options->memory = parse_memory(of, optarg);
    } else {
        options->temp_dir = optarg;
    }
}

int write_to_stdout(void *context, const void *data, size_t size) {
    (void)context;
    return fwrite(data, 1, size, stdout) == size ? 0 : errno;
}

char *output_folder(void) {
    struct stat file;
    bool regular = fstat(STDOUT_FILENO, &file) == 0 && S_ISREG(file.st_mode);
    char *path = regular ? realpath("/proc/self/fd/1", NULL) : NULL;
    char *slash = path ? strrchr(path, '/') : NULL;
    if (slash) slash[slash == path] = 0;
    return path;
}

int conclude(gk_status status, const gk_error *error) {
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    if (!status && written) return EXIT_SUCCESS;
    fputs("graphkiln: ", stderr);
    if (status)
        show_text(stderr, error->message);
    else
        fprintf(stderr, "cannot write the output: %s", strerror(errno));
    fputc('\n', stderr);
    return failure_code;
}
