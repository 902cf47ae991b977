/* The suggest command prints a mapping for some tables, and then the graph that it gives. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "option.h"

enum { QUIET = OWN_OPTIONS };

/* Through a pipe, the mapping most likely lands where the user's own relative paths start. */
static char *mapping_folder(const arguments *args) {
    char *folder = output_folder();
    for (int i = 0; !folder && i < args->operand_count; i++)
        if (args->operands[i][0] == '/') return NULL;
    return folder ? folder : check_alloc(strdup("."));
}

static int run(int argc, char **argv) {
    static const struct option options[] = {
        RESOURCE_OPTIONS, {"quiet", no_argument, NULL, QUIET}, {0}};
    arguments args = {&suggest_command, argc, argv, .options = options};
    gk_build_options chosen = {0};
    bool quiet = false;
    for (int code; (code = next_option(&args)) != -1;) {
        quiet |= code == QUIET;
        take_resource_option(&suggest_command, code, &chosen);
    }
    expect_operands(&args, 1, INT_MAX);
    size_t count = (size_t)args.operand_count;
    gk_suggest_input *inputs = check_alloc(calloc(count, sizeof *inputs));
    for (size_t i = 0; i < count; i++)
        inputs[i].path = args.operands[i];
    gk_error error;
    char *mapping;
    char *summary;
    char *folder = mapping_folder(&args);
    gk_status status =
        gk_suggest_inputs(inputs, count, folder, &chosen, &mapping, &summary, &error);
    if (!status && fputs(mapping, stdout) >= 0 && fflush(stdout) == 0 && !quiet)
        fputs(summary, stderr);
    free(mapping);
    free(summary);
    free(folder);
    free(inputs);
    return finish_command(status, &error);
}

const command suggest_command = {
    "suggest", "Print a mapping for some CSV, JSON or Parquet files", "FILE... [OPTION]...",
    "Reads every row for its types, keys and references. Comments say what it is unsure of,\n"
    "and the graph that it found is shown on stderr. A FILE may be anything that build reads\n"
    "without a pattern, or a folder of such files.\n"
    "\n"
    "  --quiet  print only the mapping\n"
    "  --threads N, --memory SIZE, --temp-dir DIR  as for build\n"
    "\n"
    "Example:\n"
    "  graphkiln suggest *.csv > mapping.yaml\n"
    "  graphkiln build mapping.yaml -o graph.gk\n",
    .run = run};
