/* Finds the command and runs it. Each command is the file of its name, and the other files here are
 * what the commands share. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "complete.h"
#include "show.h"

/* clang-format off */
static const command *const commands[] = {
    &suggest_command, &convert_command, &build_command,
    &info_command, &get_command, &query_command, &shell_command, &serve_command,
    &export_command, &verify_command, &diff_command, &check_command, NULL};
/* clang-format on */

static void overview(FILE *out) {
    fputs("graphkiln builds an immutable graph store from CSV, JSON and Parquet files, and reads "
          "it.\n\n"
          "usage: graphkiln COMMAND [ARGUMENT]...\n\n",
          out);
    for (size_t i = 0; commands[i]; i++)
        fprintf(out, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nExample:\n"
          "  graphkiln suggest *.csv > mapping.yaml\n"
          "  graphkiln build mapping.yaml -o graph.gk\n"
          "  graphkiln info graph.gk\n\n"
          "graphkiln COMMAND --help describes a command, and graphkiln --version prints the "
          "version.\n",
          out);
}

/* Reports a store that was truncated, which shows as SIGBUS since it is mapped into memory. No
 * output has its final name before it is complete, so it is safe to exit here. */
static void on_bus_error(int number) {
    static const char text[] =
        "graphkiln: a store was cut short, or its disk failed, while it was being read; "
        "replace a store with mv, not cp\n";
    ssize_t written = write(STDERR_FILENO, text, sizeof text - 1);
    (void)number, (void)written;
    _exit(failure_code);
}

static int run(int argc, char **argv) {
    for (size_t i = 0; commands[i]; i++)
        if (strcmp(argv[0], commands[i]->name) == 0) return commands[i]->run(argc, argv);
    fputs("graphkiln: ", stderr);
    show_text(stderr, argv[0]);
    fputs(" is not a command\n\n", stderr);
    overview(stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); /* so that a write past the limit fails and is reported */
    signal(SIGBUS, on_bus_error);
    if (argc < 2) {
        overview(stderr);
        return EXIT_USAGE;
    }
    bool help = !strcmp(argv[1], "help") || !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h");
    if (help && argc > 2) return run(2, (char *[]){argv[2], "--help", NULL});
    if (help)
        overview(stdout);
    else if (!strcmp(argv[1], "version") || !strcmp(argv[1], "--version"))
        printf("graphkiln %s\n", gk_version());
    else if (strcmp(argv[1], "complete") == 0)
        complete(commands, argv + 2, argc - 2);
    else
        return run(argc - 1, argv + 1);
    return finish_command(GK_OK, NULL);
}
