/* The query command runs Cypher queries and prints their rows. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "script.h"
#include "signals.h"

enum { FORCE = OWN_SCRIPT_OPTIONS };

/* Returns the file of queries, or NULL. */
static const char *take_options(arguments *args, script_options *asked) {
    gk_result_options *result = &asked->result;
    const char *file = NULL;
    for (int code; (code = next_option(args)) != -1;) {
        if (code == 'o') result->path = strcmp(optarg, "-") == 0 ? NULL : optarg;
        if (code == FORCE) result->force = true;
        if (code == 'f') file = optarg;
        script_take_option(&query_command, code, asked);
    }
    if (!result->path && is_binary(result->format) && isatty(STDOUT_FILENO))
        fail_usage(&query_command, "this format is not for a terminal; add -o and a file");
    if (!script_settle_format(asked))
        fail_usage(&query_command, "%s needs --format table, csv, jsonl, parquet or arrow",
                   result->path);
    return file;
}

/* Reads a file, or stdin for "-". The library refuses a text that is too long. */
static gk_status read_queries(const char *path, char **text, size_t *size, gk_error *error) {
    *text = read_text(strcmp(path, "-") == 0 ? NULL : path, size);
    return *text ? GK_OK : set_error(error, GK_SYSTEM, "cannot read %s: %s", path, strerror(errno));
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{"file", required_argument, NULL, 'f'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"force", no_argument, NULL, FORCE},
                                            SCRIPT_OPTIONS,
                                            {0}};
    arguments args = {&query_command, argc, argv, "f:o:", .options = options};
    gk_property parameters[argc];
    script_options asked = script_defaults(parameters, "--");
    const char *file = take_options(&args, &asked);
    if (args.operand_count > 2)
        fail_usage(&query_command, "the query must be one argument; put it in 'single quotes'");
    expect_operands(&args, 1, file ? 1 : 2);
    char *given =
        args.operand_count == 2 && strcmp(args.operands[1], "-") != 0 ? args.operands[1] : NULL;
    char *read = NULL;
    size_t size = given ? strlen(given) : 0;
    gk_error error;
    gk_store *store;
    gk_reader *reader = NULL;
    gk_status status = gk_store_open(args.operands[0], &store, &error);
    if (!status) status = gk_reader_open(store, &reader, &error);
    if (!status && !given && !file && isatty(STDIN_FILENO))
        fputs("Type the queries and then Ctrl-D. For a prompt, use graphkiln shell.\n", stderr);
    if (!status && !given) status = read_queries(file ? file : "-", &read, &size, &error);
    if (asked.result.path) signals_catch();
    if (!status) status = script_run(reader, given ? given : read, size, &asked, &error);
    signals_raise_caught();
    free(read);
    gk_reader_close(reader);
    gk_store_close(store);
    if (status == GK_DONE) fail_usage(&query_command, "the query is empty");
    return finish_command(status, &error);
}

const command query_command = {
    "query",
    "Ask a store a question in Cypher",
    "STORE [TEXT] [OPTION]...",
    "Without TEXT or --file it reads stdin. Semicolons separate several queries.\n\n"
    "  -f, --file FILE    read the text from a file\n"
    "  -o, --output FILE  write to this file, and not to stdout; its extension can name the "
    "format\n"
    "  --force            replace that file if it exists\n" SCRIPT_HELP "\n"
    "Example:\n"
    "  graphkiln query graph.gk 'MATCH (p:Person {id: $id})-->(x) RETURN x' --param id=7\n",
    .run = run,
    .formats = result_formats};
