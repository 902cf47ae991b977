#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "progress.h"
#include "show.h"
#include "summary.h"

enum { FORCE = OWN_OPTIONS, DRY_RUN, BIND, MAX_BAD_ROWS, REJECTS, JSON, QUIET };

typedef struct {
    const char *mapping;
    const char *output;
    char **binds;
    size_t bind_count;
    gk_build_options options;
    bool json;
    bool quiet;
} request;

static void take_option(request *asked, int code) {
    gk_build_options *options = &asked->options;
    switch (code) {
    case 'o': asked->output = optarg; break;
    case FORCE: options->force = true; break;
    case DRY_RUN: options->dry_run = true; break;
    case BIND:
        if (!strchr(optarg, '='))
            fail_usage(&build_command, "--bind needs SOURCE=PATH, not %s", optarg);
        asked->binds[asked->bind_count++] = optarg;
        break;
    case MAX_BAD_ROWS:
        options->max_bad_rows = strcmp(optarg, "all") == 0
                                    ? GK_ALL_BAD_ROWS
                                    : parse_count(&build_command, "--max-bad-rows", optarg);
        break;
    case REJECTS: options->rejects = optarg; break;
    case JSON: asked->json = true; break;
    case QUIET: asked->quiet = true; break;
    default: take_resource_option(&build_command, code, options); break;
    }
}

static void parse(request *asked, int argc, char **argv) {
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"force", no_argument, NULL, FORCE},
                                            {"dry-run", no_argument, NULL, DRY_RUN},
                                            {"bind", required_argument, NULL, BIND},
                                            RESOURCE_OPTIONS,
                                            {"max-bad-rows", required_argument, NULL, MAX_BAD_ROWS},
                                            {"rejects", required_argument, NULL, REJECTS},
                                            {"json", no_argument, NULL, JSON},
                                            {"quiet", no_argument, NULL, QUIET},
                                            {0}};
    arguments args = {&build_command, argc, argv, "o:", .options = options};
    for (int code; (code = next_option(&args)) != -1;)
        take_option(asked, code);
    expect_operands(&args, 1, 1);
    if (!asked->output && !asked->options.dry_run)
        fail_usage(&build_command, "build needs -o and the store to write");
    asked->mapping = args.operands[0];
    asked->options.tuning = getenv("GRAPHKILN_TUNING");
}

static gk_status build(request *asked, gk_report **report, gk_error *error) {
    gk_mapping *mapping;
    gk_status status = gk_mapping_read(asked->mapping, &mapping, error);
    for (size_t i = 0; !status && i < asked->bind_count; i++) {
        char *path = strchr(asked->binds[i], '=');
        char *source = needed(strndup(asked->binds[i], (size_t)(path - asked->binds[i])));
        status = gk_mapping_bind(mapping, source, path + 1, error);
        free(source);
    }
    progress state;
    progress_start(&state, asked->quiet, &asked->options);
    if (!status) status = gk_mapping_build(mapping, asked->output, &asked->options, report, error);
    progress_end(&state);
    gk_mapping_free(mapping);
    return status;
}

static int run(int argc, char **argv) {
    char *binds[argc];
    request asked = {.binds = binds};
    parse(&asked, argc, argv);
    gk_error error;
    gk_report *report = NULL;
    gk_status status = build(&asked, &report, &error);
    const char *written = status || asked.options.dry_run ? NULL : asked.output;
    if (report) show_problems(stderr, report);
    if (report && !asked.quiet) show_summary(stderr, report, written);
    if (asked.json)
        show_json_summary(stdout, report, written, status ? &error : NULL);
    else if (report && asked.options.dry_run)
        show_schema(stdout, report->schema);
    gk_report_free(report);
    return conclude(status, &error);
}

const command build_command = {
    "build", "Build a store from the files that a mapping names", "MAPPING -o STORE [OPTION]...",
    "  -o, --output STORE    the file to write\n"
    "  --force               replace it if it exists\n"
    "  --dry-run             check all the data and print the schema, but write nothing\n"
    "  --bind SOURCE=PATH    read a source from this path, glob or pipe; - is stdin\n"
    "  --threads N           default: all processors\n"
    "  --memory SIZE         default: 1G, or half of what there is if that is less\n"
    "  --temp-dir DIR        for what does not fit in memory; default: the store's folder\n"
    "  --max-bad-rows N|all  write the store even with this many bad rows; default: 0\n"
    "  --rejects FILE        write each bad row there as a line of JSON\n"
    "  --json                print the summary to stdout as one JSON object\n"
    "  --quiet               print only problems\n"
    "\n"
    "A mapping is YAML:\n"
    "  labels:\n"
    "    Person: {key: id, types: {id: int, born: date}}\n"
    "  sources:\n"
    "    - {file: people.csv, vertices: [{label: Person}]}\n"
    "    - file: knows.csv\n"
    "      edges:\n"
    "        - {type: KNOWS, from: {label: Person, key: a}, to: {label: Person, key: b}}\n"
    "\n"
    "Example:\n"
    "  graphkiln build mapping.yaml -o graph.gk\n",
    run};
