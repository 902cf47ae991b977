#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "command.h"

static int write_to_stdout(void *context, const void *data, size_t size) {
    (void)context;
    return fwrite(data, 1, size, stdout) == size ? 0 : errno;
}

static gk_export_format parse_format(const char *name) {
    if (strcmp(name, "jsonl") != 0)
        fail_usage(&export_command, "%s is not a format; use jsonl", name);
    return GK_EXPORT_JSONL;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{"format", required_argument, NULL, 'F'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"force", no_argument, NULL, 'f'},
                                            {0}};
    arguments args = {&export_command, argc, argv, "o:", .options = options};
    gk_export_options chosen = {.write = write_to_stdout};
    for (int code; (code = next_option(&args)) != -1;) {
        if (code == 'F') chosen.format = parse_format(optarg);
        if (code == 'o') chosen.path = strcmp(optarg, "-") == 0 ? NULL : optarg;
        if (code == 'f') chosen.force = true;
    }
    expect_operands(&args, 1, 1);
    gk_error error;
    gk_store *store;
    gk_status status = gk_store_open(args.operands[0], &store, &error);
    if (!status) status = gk_export(store, &chosen, &error);
    gk_store_close(store);
    return conclude(status, &error);
}

const command export_command = {
    "export", "Write a whole store in another format", "STORE --format jsonl [-o PATH] [--force]",
    "  --format jsonl     a JSON object a line: the vertices, then the edges, each in order of id\n"
    "  -o, --output PATH  write to a file, and not to stdout\n"
    "  --force            replace that file if it exists\n"
    "\n"
    "Example:\n"
    "  graphkiln export graph.gk --format jsonl -o graph.jsonl\n",
    run};
