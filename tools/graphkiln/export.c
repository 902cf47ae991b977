/* The export command writes a store in another format. */
#include <stdio.h>
#include <string.h>

#include "flags.h"
#include "option.h"
#include "signals.h"

static void warn(void *context, const char *message) {
    (void)context;
    show_message(stderr, "warning: ", message);
}

/* Returns the format to use without --format: JSON lines, unless the output's name says
 * otherwise. */
static gk_export_format format_for(const char *path) {
    const char *dot = path ? strrchr(basename(path), '.') : NULL;
    if (!dot || strcasestr(dot, "json")) return GK_EXPORT_JSONL;
    if (strcasecmp(dot, ".graphml") == 0) return GK_EXPORT_GRAPHML;
    fail_usage(&export_command, "%s needs --format jsonl, neo4j, neptune, graphml or parquet",
               path);
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{"format", required_argument, NULL, 'F'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"force", no_argument, NULL, 'f'},
                                            {"strict", no_argument, NULL, 's'},
                                            {"threads", required_argument, NULL, THREADS},
                                            {0}};
    arguments args = {&export_command, argc, argv, "o:", .options = options};
    gk_export_options chosen = {
        .write = write_to_stdout, .warn = warn, .keep_going = signals_keep_going};
    const char *format = NULL;
    for (int code; (code = next_option(&args)) != -1;) {
        if (code == 'F') format = optarg;
        if (code == 'o') chosen.path = strcmp(optarg, "-") == 0 ? NULL : optarg;
        if (code == 'f') chosen.force = true;
        if (code == 's') chosen.strict = true;
        if (code == THREADS) chosen.threads = parse_threads(&export_command, optarg);
    }
    expect_operands(&args, 1, 1);
    chosen.format = format ? parse_format(&export_command, format) : format_for(chosen.path);
    if (!chosen.path && chosen.format != GK_EXPORT_JSONL && chosen.format != GK_EXPORT_GRAPHML)
        fail_usage(&export_command, "this format is several files, and needs -o and a folder");
    gk_error error;
    gk_store *store;
    gk_status status = gk_store_open(args.operands[0], &store, &error);
    if (chosen.path) signals_catch();
    if (!status) status = gk_export(store, &chosen, &error);
    signals_raise_caught();
    gk_store_close(store);
    return finish_command(status, &error);
}

static const char *const formats[] = {
    [GK_EXPORT_JSONL] = "jsonl",     [GK_EXPORT_NEO4J] = "neo4j",
    [GK_EXPORT_NEPTUNE] = "neptune", [GK_EXPORT_GRAPHML] = "graphml",
    [GK_EXPORT_PARQUET] = "parquet", NULL};

const command export_command = {
    "export",
    "Write a whole store in another format",
    "STORE --format FORMAT [-o PATH] [OPTION]...",
    "  --format jsonl     a JSON object a line: the vertices, then the edges, each in order of id\n"
    "  --format graphml   one XML document\n"
    "  --format parquet   a folder of Parquet files, with a mapping.yaml that builds the same "
    "graph\n"
    "  --format neo4j     a folder of CSV files for neo4j-admin, with its arguments in "
    "import.args\n"
    "  --format neptune   a folder of Gremlin CSV files for Amazon Neptune\n"
    "  -o, --output PATH  write to this file or folder, and not to stdout\n"
    "  --force            replace files that exist, and remove those of an earlier export\n"
    "  --strict           fail if the format cannot hold a value, in place of writing it as text\n"
    "  --threads N        work on at most N threads; the default is one for each processor\n"
    "\n"
    "Example:\n"
    "  graphkiln export graph.gk --format jsonl -o graph.jsonl\n"
    "  graphkiln export graph.gk --format neo4j -o csv\n",
    .run = run,
    .formats = formats};
