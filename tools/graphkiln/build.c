/* The build command builds a store, and prints its progress and its summary. */
#include <stdlib.h>
#include <string.h>

#include "check_summary.h"
#include "flags.h"
#include "mapping_args.h"
#include "option.h"
#include "progress.h"
#include "show.h"
#include "signals.h"
#include "summary.h"

enum {
    FORCE = OWN_OPTIONS,
    DRY_RUN,
    MAX_BAD_ROWS,
    REJECTS,
    JSON,
    QUIET,
    CHECK,
    JUNIT,
    PARAM,
    CHECK_TIMEOUT
};

typedef struct {
    mapping_args input;
    const char *output;
    gk_build_options options;
    gk_check_options check;
    const char **rule_paths; /* These two are the arrays that `check` points to. */
    gk_property *parameters;
    bool json;
    bool quiet;
} request;

static void take_option(request *asked, int code) {
    gk_build_options *options = &asked->options;
    gk_check_options *check = &asked->check;
    switch (code) {
    case 'o': asked->output = optarg; break;
    case FORCE: options->force = true; break;
    case DRY_RUN: options->dry_run = true; break;
    case MAX_BAD_ROWS:
        options->max_bad_rows = strcmp(optarg, "all") == 0
                                    ? GK_ALL_BAD_ROWS
                                    : parse_count(&build_command, "--max-bad-rows", optarg);
        break;
    case REJECTS: options->rejects = optarg; break;
    case JSON: asked->json = true; break;
    case QUIET: asked->quiet = true; break;
    case CHECK: asked->rule_paths[check->path_count++] = optarg; break;
    case JUNIT: check->junit = optarg; break;
    case PARAM:
        asked->parameters[check->query.parameter_count++] = parse_parameter(&build_command, optarg);
        break;
    case CHECK_TIMEOUT:
        check->query.seconds = parse_seconds(&build_command, "--check-timeout", optarg);
        break;
    default: take_resource_option(&build_command, code, options); break;
    }
}

static void parse(request *asked, int argc, char **argv) {
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'},
        {"force", no_argument, NULL, FORCE},
        {"dry-run", no_argument, NULL, DRY_RUN},
        RESOURCE_OPTIONS,
        {"max-bad-rows", required_argument, NULL, MAX_BAD_ROWS},
        {"rejects", required_argument, NULL, REJECTS},
        {"json", no_argument, NULL, JSON},
        {"quiet", no_argument, NULL, QUIET},
        {"check", required_argument, NULL, CHECK},
        {"junit", required_argument, NULL, JUNIT},
        {"param", required_argument, NULL, PARAM},
        {"check-timeout", required_argument, NULL, CHECK_TIMEOUT},
        {0}};
    arguments args = {&build_command, argc, argv, "o:", .options = options};
    mapping_args_take_options(&asked->input, &args);
    asked->rule_paths = check_alloc(calloc((size_t)args.argc, sizeof *asked->rule_paths));
    asked->parameters = check_alloc(calloc((size_t)args.argc, sizeof *asked->parameters));
    gk_check_options *check = &asked->check;
    *check = (gk_check_options){asked->rule_paths, .query.parameters = asked->parameters,
                                .option_names = flag_names, .option_name_count = flag_name_count};
    for (int code; (code = next_option(&args)) != -1;)
        take_option(asked, code);
    if (!check->path_count &&
        (check->junit || check->query.parameter_count || check->query.seconds > 0))
        fail_usage(&build_command,
                   "--junit, --param and --check-timeout need --check and the rules");
    bool lacks_output = !asked->output && !asked->options.dry_run;
    /* Without -o, a second operand is most likely meant as the store, so ask for -o. */
    if (lacks_output && args.operand_count == 2) args.operand_count = 1;
    mapping_args_take_operands(&asked->input, &args);
    if (lacks_output) fail_usage(&build_command, "build needs -o and the store to write");
    asked->input.options.temp_dir = asked->options.temp_dir;
    asked->options.tuning = getenv("GRAPHKILN_TUNING");
}

static gk_status merge_bases(request *asked, gk_report **report, gk_error *error) {
    gk_builder *builder;
    asked->options.bases = asked->input.options.bases;
    gk_status status = gk_builder_open(asked->output, &asked->options, &builder, error);
    if (!status) status = gk_builder_finish(builder, report, error);
    gk_builder_free(builder);
    return status;
}

/* Any base may be the output under another name, so the lock comes before the bases are opened.
 * Until the build starts there is nothing to clean up, and a signal ends the program at once. */
static gk_status build(request *asked, gk_report **report, gk_error *error) {
    gk_mapping *mapping = NULL;
    gk_lock *lock = NULL;
    gk_status status = GK_OK;
    progress state;
    progress_start(&state, asked->quiet, &asked->options);
    if (asked->input.base_paths.count && asked->options.force && !asked->options.dry_run)
        status = gk_lock_acquire(asked->output, &asked->options, &lock, error);
    asked->options.lock = lock;
    if (!status) status = mapping_args_read(&asked->input, &mapping, error);
    signals_catch();
    if (!status)
        status = mapping ? gk_mapping_build(mapping, asked->output, &asked->options, report, error)
                         : merge_bases(asked, report, error);
    gk_lock_release(lock);
    progress_end(&state);
    signals_raise_caught();
    gk_mapping_free(mapping);
    return status;
}

static int run(int argc, char **argv) {
    request asked = {0};
    parse(&asked, argc, argv);
    gk_error error;
    gk_report *report = NULL;
    gk_check *check = NULL;
    gk_status status = GK_OK;
    if (asked.check.path_count)
        status = gk_check_build(asked.output, &asked.check, &asked.options, &check, &error);
    if (!status) status = build(&asked, &report, &error);
    const gk_check_report *checked = gk_check_report_of(check);
    const char *written = status || asked.options.dry_run ? NULL : asked.output;
    if (report) show_problems(stderr, report);
    if (report && !asked.quiet) show_summary(stderr, report);
    if (checked) show_check(stderr, checked, asked.quiet);
    if (report && written && !asked.quiet) show_written(stderr, report, written);
    if (asked.json && status)
        show_json_summary(report, checked, written, &error, &(gk_error){0});
    else if (asked.json)
        status = show_json_summary(report, checked, written, NULL, &error);
    else if (report && asked.options.dry_run)
        show_schema(report->schema);
    gk_report_free(report);
    gk_check_free(check);
    free(asked.rule_paths);
    free(asked.parameters);
    mapping_args_release(&asked.input);
    return finish_command(status, &error);
}

const command build_command = {
    "build", "Build a store from the files that a mapping names",
    "MAPPING|--nodes=... -o STORE [OPTION]...",
    "  -o, --output STORE    the file to write\n"
    "  --force               replace it if it exists\n"
    "  --dry-run             check all the data and print the schema, but write nothing\n"
    "  --base STORE          start from this store, with or without a mapping; may be repeated\n"
    "  --bind SOURCE=PATH    read a source from this path, glob or pipe; - is stdin\n"
    "  --bind-command SOURCE=COMMAND\n"
    "                        read a source from what sh prints for this, and fail if that fails\n"
    "  --threads N           default: all processors\n"
    "  --memory SIZE         default: 1G, or half of what there is if that is less\n"
    "  --temp-dir DIR        for what does not fit in memory; default: the store's folder\n"
    "  --max-bad-rows N|all  write the store even with this many bad rows; default: 0\n"
    "  --rejects FILE        write each bad row there as a line of JSON\n"
    "  --check RULES         write the store only if it passes these rules; may be repeated\n"
    "  --junit FILE          write the results of the rules there as JUnit XML\n"
    "  --param NAME=JSON     the value of $NAME in the rules\n"
    "  --check-timeout SECS  for each rule; default: none\n"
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
    "MAPPING may also be a GraFlo manifest, or a DataStax Graph Loader script (.groovy):\n"
    "  --var NAME=VALUE      define a script's variable, or override its assignment\n"
    "  --schema FILE         a script's schema.groovy, or neo4j-admin's indexes and constraints\n"
    "\n"
    "In its place, the flags of neo4j-admin database import full load Neo4j's or Neptune's CSV:\n"
    "  --nodes=[LABEL[:LABEL]...=]FILE[,FILE]...   --relationships=[TYPE=]FILE[,FILE]...\n"
    "  --delimiter, --array-delimiter, --quote, --id-type, --skip-duplicate-nodes,\n"
    "  --skip-bad-relationships and the rest; @FILE stands for the arguments in that file\n"
    "  with --base, also those of import incremental, whose files may have :ACTION, :-LABEL and\n"
    "  :-PROPERTY: --incremental (or that word), --update-all-matching-relationships, --stage=all\n"
    "  and beyond neo4j-admin's: --null-marker, --skip-lines, --create-missing-nodes,\n"
    "  --keep-empty-arrays, --keep-edge-ids and --update-single-cardinality-properties\n"
    "\n"
    "Example:\n"
    "  graphkiln build mapping.yaml -o graph.gk\n"
    "  graphkiln build --nodes=Person=people.csv --relationships=KNOWS=knows.csv -o graph.gk\n",
    .run = run};
