/* The suggest command prints a mapping for some tables. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "option.h"

static int run(int argc, char **argv) {
    static const struct option options[] = {RESOURCE_OPTIONS, {0}};
    arguments args = {&suggest_command, argc, argv, .options = options};
    gk_build_options chosen = {0};
    for (int code; (code = next_option(&args)) != -1;)
        take_resource_option(&suggest_command, code, &chosen);
    expect_operands(&args, 1, INT_MAX);
    gk_error error;
    char *mapping;
    char *folder = output_folder();
    gk_status status = gk_suggest((const char *const *)args.operands, (size_t)args.operand_count,
                                  folder, &chosen, &mapping, &error);
    if (!status) fputs(mapping, stdout);
    free(mapping);
    free(folder);
    return finish_command(status, &error);
}

const command suggest_command = {
    "suggest", "Print a mapping for some CSV or Parquet files", "FILE... [OPTION]...",
    "Reads every row for its types, keys and references. Comments say what it is unsure of.\n"
    "A FILE may also be Arrow IPC, or a folder of Parquet files as Spark writes it.\n"
    "\n"
    "  --threads N, --memory SIZE, --temp-dir DIR  as for build\n"
    "\n"
    "Example:\n"
    "  graphkiln suggest *.csv > mapping.yaml\n"
    "  graphkiln build mapping.yaml -o graph.gk\n",
    .run = run};
