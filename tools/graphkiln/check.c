/* The check command runs rules on a store, and its exit code says whether they hold. */
#include "check_summary.h"
#include "flags.h"
#include "option.h"
#include "signals.h"

enum { VIOLATED = 1, JSON = OWN_OPTIONS, JUNIT, LIMIT, QUIET, PARAM };

typedef struct {
    gk_check_options options;
    gk_property *parameters;
    bool json;
    bool quiet;
} request;

static void take_option(request *asked, int code) {
    gk_check_options *options = &asked->options;
    gk_query_options *query = &options->query;
    switch (code) {
    case JSON: asked->json = true; break;
    case QUIET: asked->quiet = true; break;
    case JUNIT: options->junit = optarg; break;
    case LIMIT:
        options->limit = parse_count(&check_command, "--limit", optarg);
        options->counts_only = options->limit == 0;
        break;
    case PARAM:
        asked->parameters[query->parameter_count++] = parse_parameter(&check_command, optarg);
        break;
    default: take_query_option(&check_command, code, query); break;
    }
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{"json", no_argument, NULL, JSON},
                                            {"junit", required_argument, NULL, JUNIT},
                                            {"limit", required_argument, NULL, LIMIT},
                                            {"quiet", no_argument, NULL, QUIET},
                                            {"param", required_argument, NULL, PARAM},
                                            QUERY_OPTIONS,
                                            {0}};
    arguments args = {&check_command, argc, argv, .options = options};
    gk_property parameters[argc];
    request asked = {{.query = {.parameters = parameters, .keep_going = signals_keep_going},
                      .option_names = flag_names,
                      .option_name_count = flag_name_count},
                     .parameters = parameters};
    failure_code = EXIT_TROUBLE;
    for (int code; (code = next_option(&args)) != -1;)
        take_option(&asked, code);
    expect_operands(&args, 2, argc);
    asked.options.paths = (const char *const *)args.operands + 1;
    asked.options.path_count = (size_t)args.operand_count - 1;
    gk_error error;
    gk_check *check;
    if (asked.options.junit) signals_catch();
    gk_status status = gk_check_file(args.operands[0], &asked.options, &check, &error);
    signals_raise_caught();
    const gk_check_report *report = gk_check_report_of(check_alloc(check));
    gk_check_outcome outcome = report->outcome;
    show_check(asked.json ? stderr : stdout, report, asked.quiet || asked.json);
    if (asked.json && status)
        end_json(gk_check_write_json(report, &json_to_stdout, &(gk_error){0}));
    else if (asked.json)
        status = end_json(gk_check_write_json(report, &json_to_stdout, &error));
    gk_check_free(check);
    if (finish_command(status, &error) || outcome == GK_CHECK_TROUBLE) return EXIT_TROUBLE;
    return outcome == GK_CHECK_BROKEN ? VIOLATED : 0;
}

const command check_command = {
    "check", "Test a store against rules, which are queries that must return no rows",
    "STORE RULES... [OPTION]...",
    "RULES is a file of Cypher queries with semicolons between them, or - for stdin. The // "
    "comment\n"
    "above a query is its name. Exits with 0 if all hold, 1 if one is broken, and 2 in case of\n"
    "trouble, such as a label or a property that the store lacks.\n"
    "\n"
    "  --json             print one JSON object\n"
    "  --junit FILE       also write the results there as JUnit XML\n"
    "  --limit N          show at most N rows of each broken rule; default: 10\n"
    "  --quiet            print only the rules that do not pass\n"
    "  --param NAME=JSON  the value of $NAME; a string needs double quotes\n"
    "  --timeout SECONDS  for each rule; default: none\n"
    "  --memory SIZE      for each rule; default: 1G\n"
    "  --threads N, --temp-dir DIR  as for query\n"
    "\n"
    "Example:\n"
    "  graphkiln check graph.gk rules.cypher --junit report.xml\n",
    .run = run};
