/* The query command runs Cypher queries and prints their rows. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "option.h"
#include "signals.h"

enum { TIMEOUT = OWN_OPTIONS, FORCE };

typedef struct {
    gk_query_options query;
    gk_result_options result;
    gk_property *parameters;
    const char *file;
    bool has_format;
} request;

static void take_option(int code, request *asked) {
    if (code == 'F') asked->result.format = parse_format(&query_command, optarg);
    if (code == 'F') asked->has_format = true;
    if (code == 'o') asked->result.path = strcmp(optarg, "-") == 0 ? NULL : optarg;
    if (code == FORCE) asked->result.force = true;
    if (code == 'p')
        asked->parameters[asked->query.parameter_count++] = parse_parameter(&query_command, optarg);
    if (code == 'f') asked->file = optarg;
    if (code == 'v') asked->result.verbatim = true;
    if (code == TIMEOUT) asked->query.seconds = parse_seconds(&query_command, "--timeout", optarg);
    if (code == THREADS) asked->query.threads = parse_threads(&query_command, optarg);
    if (code == TEMP_DIR) asked->query.temp_dir = optarg;
    if (code == MEMORY) asked->query.memory = parse_memory(&query_command, optarg);
}

static bool is_binary(gk_result_format format) {
    return format == GK_RESULT_PARQUET || format == GK_RESULT_ARROW;
}

/* Without --format, a file's extension names the format. */
static void settle_output(request *asked) {
    gk_result_options *result = &asked->result;
    result->for_terminal = !result->path && isatty(STDOUT_FILENO);
    if (result->for_terminal && is_binary(result->format))
        fail_usage(&query_command, "this format is not for a terminal; add -o and a file");
    const char *dot = result->path ? strrchr(basename(result->path), '.') : NULL;
    if (!dot || asked->has_format || strcasecmp(dot, ".txt") == 0) return;
    for (result->format = 0; query_command.formats[result->format]; result->format++)
        if (strcasecmp(dot + 1, query_command.formats[result->format]) == 0) return;
    fail_usage(&query_command, "%s needs --format table, csv, jsonl, parquet or arrow",
               result->path);
}

/* Reads the text of the queries. The library refuses one that is too long. */
static gk_status read_query(const char *path, char **text, size_t *size, gk_error *error) {
    *text = read_text(strcmp(path, "-") == 0 ? NULL : path, size);
    if (*text) return GK_OK;
    *error = (gk_error){.status = GK_SYSTEM, .system_error = errno};
    snprintf(error->message, sizeof error->message, "cannot read %s: %s", path,
             strerror(error->system_error));
    return GK_SYSTEM;
}

static gk_status print_rows(gk_query *query, const gk_result_options *options, gk_error *error) {
    size_t count;
    gk_result_counts counts;
    const char *const *notes = gk_query_notes(query, &count);
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, "note: %s\n", notes[i]);
    gk_status status = gk_export_result(query, options, &counts, error);
    if (!status && counts.guarded)
        fprintf(stderr, "note: %" PRIu64 " %s\n", counts.guarded,
                "of the values could be taken for a formula, and got a ' in front; "
                "--verbatim leaves them as they are");
    return status;
}

/* Fails if the text has another query, for which a file or a binary format has no room. */
static gk_status expect_end(gk_reader *reader, const char *text, size_t size, const request *asked,
                            gk_error *error) {
    gk_query *next;
    gk_status status = gk_query_open(reader, text, size, &asked->query, &next, error);
    if (status) return status == GK_DONE ? GK_OK : status;
    gk_query_close(next);
    *error = (gk_error){.status = GK_INVALID,
                        .message = "the text has several queries, and this output holds the rows "
                                   "of one; run each by itself"};
    return GK_INVALID;
}

/* Runs each query of the text. Returns GK_DONE if it has none. */
static gk_status run_script(gk_reader *reader, const char *text, size_t size, request *asked,
                            gk_error *error) {
    gk_status status = GK_OK;
    size_t offset = 0;
    size_t count = 0;
    gk_query *query;
    asked->query.script_offset = &offset;
    while (!status && !(status = gk_query_open(reader, text, size, &asked->query, &query, error))) {
        if (count++ && asked->result.format != GK_RESULT_JSONL) putchar('\n');
        if (asked->result.path || is_binary(asked->result.format))
            status = expect_end(reader, text, size, asked, error);
        if (!status) status = print_rows(query, &asked->result, error);
        gk_query_close(query);
    }
    return status == GK_DONE && count ? GK_OK : status;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{"format", required_argument, NULL, 'F'},
                                            {"param", required_argument, NULL, 'p'},
                                            {"file", required_argument, NULL, 'f'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"force", no_argument, NULL, FORCE},
                                            {"verbatim", no_argument, NULL, 'v'},
                                            {"timeout", required_argument, NULL, TIMEOUT},
                                            RESOURCE_OPTIONS,
                                            {0}};
    arguments args = {&query_command, argc, argv, "f:o:", .options = options};
    gk_property parameters[argc];
    request asked = {{.parameters = parameters, .keep_going = signals_keep_going},
                     {.write = write_to_stdout},
                     .parameters = parameters};
    for (int code; (code = next_option(&args)) != -1;)
        take_option(code, &asked);
    settle_output(&asked);
    if (args.operand_count > 2)
        fail_usage(&query_command, "the query must be one argument; put it in 'single quotes'");
    expect_operands(&args, !asked.file && isatty(STDIN_FILENO) ? 2 : 1, asked.file ? 1 : 2);
    char *given =
        args.operand_count == 2 && strcmp(args.operands[1], "-") != 0 ? args.operands[1] : NULL;
    char *read = NULL;
    size_t size = given ? strlen(given) : 0;
    gk_error error;
    gk_store *store;
    gk_reader *reader = NULL;
    gk_status status = gk_store_open(args.operands[0], &store, &error);
    if (!status) status = gk_reader_open(store, &reader, &error);
    if (!status && !given) status = read_query(asked.file ? asked.file : "-", &read, &size, &error);
    if (asked.result.path) signals_catch();
    if (!status) status = run_script(reader, given ? given : read, size, &asked, &error);
    signals_raise_caught();
    free(read);
    gk_reader_close(reader);
    gk_store_close(store);
    if (status == GK_DONE) fail_usage(&query_command, "the query is empty");
    return finish_command(status, &error);
}

static const char *const formats[] = {
    [GK_RESULT_TABLE] = "table",     [GK_RESULT_CSV] = "csv",     [GK_RESULT_JSONL] = "jsonl",
    [GK_RESULT_PARQUET] = "parquet", [GK_RESULT_ARROW] = "arrow", NULL};

const command query_command = {
    "query",
    "Ask a store a question in Cypher",
    "STORE [TEXT] [OPTION]...",
    "Without TEXT or --file it reads stdin. Semicolons part several queries.\n\n"
    "  -f, --file FILE    read the text from a file\n"
    "  --param NAME=JSON  the value of $NAME; a string needs double quotes\n"
    "  --format FORMAT    table (the default), csv, jsonl, parquet or arrow\n"
    "  -o, --output FILE  write to this file, and not to stdout; its extension can name the "
    "format\n"
    "  --force            replace that file if it exists\n"
    "  --verbatim         in CSV, put no ' before text that a spreadsheet would take for a "
    "formula\n"
    "  --timeout SECONDS  for each query; default: none\n"
    "  --memory SIZE      for each query; default: 1G\n"
    "  --threads N        default: one for each processor\n"
    "  --temp-dir DIR     for sorts and groups that outgrow the memory; default: the system's\n"
    "\n"
    "Example:\n"
    "  graphkiln query graph.gk 'MATCH (p:Person {id: $id})-->(x) RETURN x' --param id=7\n",
    .run = run,
    .formats = formats};
