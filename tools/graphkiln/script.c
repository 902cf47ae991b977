#include "script.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "show.h"
#include "signals.h"

enum { TERMINAL_ROWS = 40 };

const char *const result_formats[] = {
    [GK_RESULT_TABLE] = "table",     [GK_RESULT_CSV] = "csv",     [GK_RESULT_JSONL] = "jsonl",
    [GK_RESULT_PARQUET] = "parquet", [GK_RESULT_ARROW] = "arrow", NULL};

script_options script_defaults(gk_property *parameters, const char *limit_prefix) {
    return (script_options){{.parameters = parameters, .keep_going = signals_keep_going},
                            {.write = write_to_stdout},
                            parameters,
                            .limit_prefix = limit_prefix};
}

bool parse_limit(const char *text, uint64_t *limit) {
    char *end;
    if (strcasecmp(text, "all") == 0) return *limit = NO_LIMIT, true;
    uint64_t count = strtoull(text, &end, 10);
    if (*text < '1' || *text > '9' || *end) return false;
    return *limit = count, true;
}

void script_take_option(const command *of, int code, script_options *options) {
    if (code == 'F') options->result.format = parse_format(of, optarg);
    if (code == 'F') options->has_format = true;
    if (code == 'p')
        options->parameters[options->query.parameter_count++] = parse_parameter(of, optarg);
    if (code == 'v') options->result.verbatim = true;
    if ((code == ROWS || code == WIDTH) &&
        !parse_limit(optarg, code == ROWS ? &options->rows : &options->width))
        fail_usage(of, "%s needs a number above 0 or all, not \"%s\"",
                   code == ROWS ? "--rows" : "--width", optarg);
    take_query_option(of, code, &options->query);
}

bool script_settle_format(script_options *options) {
    const char *dot = options->result.path ? strrchr(basename(options->result.path), '.') : NULL;
    return !dot || options->has_format ||
           find_format(result_formats, strcasecmp(dot, ".txt") == 0 ? "table" : dot + 1,
                       &options->result.format);
}

/* The terminal is asked anew for each query, since its size may change. */
static gk_result_options fit_to_terminal(const script_options *options) {
    gk_result_options result = options->result;
    struct winsize size = {0};
    result.for_terminal = !result.path && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
    result.width = options->width == NO_LIMIT ? 0 : options->width ? options->width : size.ws_col;
    result.most_rows = options->rows         ? options->rows
                       : result.for_terminal ? TERMINAL_ROWS
                                             : NO_LIMIT;
    return result;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Whatever a table leaves out is reported, on a terminal or not. */
static void show_footer(const gk_result_options *result, const gk_result_counts *counts,
                        const char *prefix, double seconds) {
    bool is_capped = counts->rows > result->most_rows;
    if (!result->for_terminal && !is_capped && !counts->cut && !counts->hidden_columns) return;
    fflush(stdout);
    fprintf(stderr, "%s row%s in %s\n", format_count(counts->rows).text, plural(counts->rows),
            format_time(seconds).text);
    if (is_capped)
        fprintf(stderr, "only the first %s shown; %srows all shows the rest\n",
                format_count(result->most_rows).text, prefix);
    if (counts->hidden_columns)
        fprintf(stderr, "%zu column%s left out; %swidth all shows everything\n",
                counts->hidden_columns, plural(counts->hidden_columns), prefix);
    else if (counts->cut)
        fprintf(stderr, "%s value%s cut short; %swidth all shows everything\n",
                format_count(counts->cut).text, plural(counts->cut), prefix);
}

static gk_status print_rows(gk_query *query, const script_options *options, double start,
                            gk_error *error) {
    gk_result_options result = fit_to_terminal(options);
    size_t count;
    gk_result_counts counts;
    const char *const *notes = gk_query_notes(query, &count);
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, "note: %s\n", notes[i]);
    gk_status status = gk_export_result(query, &result, &counts, error);
    if (!status && counts.guarded)
        fprintf(stderr, "note: %" PRIu64 " %s\n", counts.guarded,
                "of the values could be taken for a formula, and got a ' in front; "
                "--verbatim leaves them as they are");
    if (!status && result.format == GK_RESULT_TABLE)
        show_footer(&result, &counts, options->limit_prefix, now() - start);
    return status;
}

/* Fails if the text has another query, for which a file or a binary format has no room. */
static gk_status expect_end(gk_reader *reader, const char *text, size_t size,
                            const gk_query_options *options, gk_error *error) {
    gk_query *next;
    gk_status status = gk_query_open(reader, text, size, options, &next, error);
    if (status) return status == GK_DONE ? GK_OK : status;
    gk_query_close(next);
    return set_error(
        error, GK_INVALID,
        "the text has several queries, and this output holds the rows of one; run each by itself");
}

gk_status script_run(gk_reader *reader, const char *text, size_t size,
                     const script_options *options, gk_error *error) {
    gk_query_options each = options->query;
    gk_status status = GK_OK;
    size_t offset = 0;
    size_t count = 0;
    gk_query *query;
    each.script_offset = &offset;
    for (double start = now();
         !status && !(status = gk_query_open(reader, text, size, &each, &query, error));
         start = now()) {
        if (options->result.path || is_binary(options->result.format))
            status = expect_end(reader, text, size, &each, error);
        if ((count++ || options->follows_rows) && options->result.format != GK_RESULT_JSONL)
            putchar('\n');
        if (!status) status = print_rows(query, options, start, error);
        gk_query_close(query);
    }
    return status == GK_DONE && count ? GK_OK : status;
}
