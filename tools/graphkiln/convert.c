/* The convert command prints another tool's import as a mapping. */
#include <stdio.h>
#include <stdlib.h>

#include "mapping_args.h"

static int run(int argc, char **argv) {
    static const struct option options[] = {{0}};
    arguments args = {&convert_command, argc, argv, .options = options};
    mapping_args in = {0};
    mapping_args_take_options(&in, &args);
    next_option(&args);
    mapping_args_take_operands(&in, &args);
    if (!in.path && !in.flag_count) expect_operands(&args, 1, 1);
    if (in.options.command_count)
        fail_usage(&convert_command,
                   "a mapping cannot name a command; give --bind-command to build");
    gk_error error;
    gk_mapping *mapping;
    char *text = NULL;
    char *folder = output_folder();
    gk_status status = mapping_args_read(&in, &mapping, &error);
    if (!status) status = gk_mapping_print(mapping, folder, &text, &error);
    if (!status) fputs(text, stdout);
    free(text);
    free(folder);
    gk_mapping_free(mapping);
    mapping_args_release(&in);
    return finish_command(status, &error);
}

const command convert_command = {
    "convert", "Print another tool's import as a mapping that builds the same store",
    "MANIFEST|SCRIPT|--nodes=... [OPTION]...",
    "Takes a GraFlo manifest, a Graph Loader script, or neo4j-admin's flags.\n"
    "\n"
    "  --bind SOURCE=PATH, --var NAME=VALUE, --schema FILE, --base STORE  as for build\n"
    "\n"
    "Example:\n"
    "  graphkiln convert manifest.yaml > mapping.yaml\n"
    "  graphkiln build mapping.yaml -o graph.gk\n",
    .run = run};
