/* Implements graphkiln/check.h.
 *
 *   files --rules.h--> rules --strict queries--> results --> the report --junit.h--> XML
 *
 * Rules run one after another, each within a query's memory. Beside the text of the rules, a check
 * holds only the first rows of those that are broken, and ROOM_FOR_ROWS bounds these. */
#include "graphkiln/check.h"

#include <stdio.h>

#include "base/system.h"
#include "check/junit.h"
#include "check/outputs.h"
#include "check/rules.h"
#include "output/result/result.h"
#include "query/compile.h"
#include "store/store.h"

/* The rows that are kept take at most this much as JSON, for one rule and for all. */
#define ROOM_FOR_ONE_RULE GK_MIB
#define ROOM_FOR_ROWS (16 * GK_MIB)

enum { DEFAULT_LIMIT = 10 };

struct gk_check {
    gk_check_options options;
    gk_arena arena;
    gk_buf rules; /* gk_rule */
    size_t room;  /* what is left of ROOM_FOR_ROWS */
    gk_check_report report;
    bool has_report;
};

static const char *keep_message(gk_check *check, const gk_error *error) {
    char renamed[2 * sizeof error->message];
    gk_rename_options(error->message, check->options.option_names, check->options.option_name_count,
                      renamed, sizeof renamed);
    const char *kept = gk_arena_text(&check->arena, gk_bytes_of(renamed));
    return kept ? kept : "out of memory";
}

/* Returns the options for a rule's query, which point to `origin`. */
static gk_query_options options_for(const gk_check *check, const gk_rule *rule,
                                    gk_error_place *origin) {
    gk_query_options options = check->options.query;
    *origin = (gk_error_place){.line = rule->line, .column = rule->column};
    snprintf(origin->file, sizeof origin->file, "%s", rule->file);
    options.script_offset = NULL;
    options.strict = true;
    options.origin = origin;
    return options;
}

/* A failure that belongs to no part of a rule, such as a timeout, is placed at its start. */
static gk_status locate(const gk_rule *rule, gk_error *error) {
    return error->place.line ? error->status
                             : gk_error_locate_column(error, rule->file, rule->line, rule->column);
}

static gk_status parse_rule(const gk_check *check, const gk_rule *rule, bool *never_empty,
                            gk_error *error) {
    gk_error_place origin;
    gk_query_options options = options_for(check, rule, &origin);
    return gk_query_parse_only(rule->text, &options, never_empty, error) ? locate(rule, error)
                                                                         : GK_OK;
}

static void keep_notes(gk_check *check, const gk_query *query, bool never_empty,
                       gk_rule_result *result) {
    size_t count;
    const char *const *notes = gk_query_notes(query, &count);
    const char **kept = gk_arena_alloc(&check->arena, count + 1, sizeof *kept);
    if (!kept) return;
    for (size_t i = 0; i < count; i++)
        kept[i] = gk_arena_text(&check->arena, gk_bytes_of(notes[i]));
    if (never_empty)
        kept[count++] =
            "this query returns a row from any store, so it can never pass; return only "
            "what is wrong, as in WITH count(*) AS n WHERE n > 0 RETURN n";
    result->notes = kept;
    result->note_count = count;
}

static gk_status keep_rows(gk_check *check, gk_query *query, gk_rule_result *result,
                           gk_error *error) {
    const gk_check_options *options = &check->options;
    uint64_t limit = options->counts_only ? 0 : options->limit ? options->limit : DEFAULT_LIMIT;
    gk_result_sample sample;
    gk_status status = gk_sample_result(query, limit, gk_min(check->room, ROOM_FOR_ONE_RULE),
                                        &check->arena, &sample, error);
    if (sample.json_lines) check->room -= gk_min(check->room, strlen(sample.json_lines));
    if (status) return status;
    result->outcome = sample.count ? GK_CHECK_BROKEN : GK_CHECK_PASSED;
    result->count = sample.count;
    result->kept = sample.kept;
    result->table = sample.table;
    result->json_lines = sample.json_lines;
    return GK_OK;
}

static gk_status run_query(gk_check *check, gk_reader *reader, const gk_rule *rule,
                           gk_rule_result *result, gk_error *error) {
    gk_error_place origin;
    gk_query_options options = options_for(check, rule, &origin);
    gk_query *query = NULL;
    bool never_empty;
    gk_status status = parse_rule(check, rule, &never_empty, error);
    if (!status)
        status = gk_query_open(reader, (const char *)rule->text.data, rule->text.size, &options,
                               &query, error);
    if (!status) status = keep_rows(check, query, result, error);
    if (!status) keep_notes(check, query, never_empty, result);
    gk_query_close(query);
    return status ? locate(rule, error) : GK_OK;
}

/* A failure of the rule goes into its result, so this fails only if the check cannot go on. */
static gk_status run_rule(gk_check *check, gk_reader *reader, const gk_rule *rule,
                          gk_rule_result *result, gk_error *error) {
    const gk_query_options *options = &check->options.query;
    double started = gk_system_clock();
    gk_error failure;
    *result = (gk_rule_result){rule->name,       rule->file,  rule->line,
                               GK_CHECK_TROUBLE, .table = "", .json_lines = ""};
    gk_status status = run_query(check, reader, rule, result, &failure);
    if (status == GK_CANCELLED || (options->keep_going && !options->keep_going(options->context)))
        return gk_fail(error, GK_CANCELLED, "the check was cancelled");
    if (status) result->error = keep_message(check, &failure);
    result->seconds = gk_system_clock() - started;
    return check->arena.failed ? gk_fail_memory(error, NULL) : GK_OK;
}

static gk_status run_rules(gk_check *check, gk_store *store, gk_error *error) {
    gk_check_report *report = &check->report;
    size_t count = GK_LENGTH(gk_rule, &check->rules);
    gk_rule_result *results = gk_arena_alloc(&check->arena, count, sizeof *results);
    if (!results) return gk_fail_memory(error, NULL);
    report->rules = results;
    gk_reader *reader = NULL;
    gk_status status = gk_reader_open(store, &reader, error);
    for (size_t i = 0; !status && i < count; i++) {
        status = run_rule(check, reader, &GK_ITEMS(gk_rule, &check->rules)[i], &results[i], error);
        if (status) break;
        report->rule_count++;
        report->counts[results[i].outcome]++;
        if (results[i].outcome > report->outcome) report->outcome = results[i].outcome;
    }
    gk_reader_close(reader);
    return status ? status : gk_store_check_unchanged(store, error);
}

/* Completes the report with the failure of the whole check, if `status` is one. */
static gk_status end_report(gk_check *check, gk_status status, const gk_error *error) {
    check->has_report = true;
    if (status) {
        check->report.outcome = GK_CHECK_TROUBLE;
        check->report.error = keep_message(check, error);
    }
    return status;
}

/* Completes the report and writes the JUnit file. Returns the first failure. */
static gk_status conclude(gk_check *check, const gk_store *store, gk_status status,
                          gk_error *error) {
    gk_error later;
    end_report(check, status, error);
    if (!check->options.junit || status == GK_CANCELLED) return status;
    gk_status written =
        gk_junit_write(&check->report, store, check->options.junit, status ? &later : error);
    return status ? status : end_report(check, written, error);
}

static gk_status read_rules(gk_check *check, gk_error *error) {
    const gk_check_options *options = &check->options;
    if (!options->path_count) return gk_fail(error, GK_INVALID, "a check needs a file of rules");
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < options->path_count; i++)
        status = gk_rules_read(options->paths[i], &check->arena, &check->rules, error);
    return status;
}

static gk_status new_check(const gk_check_options *options, gk_check **check, gk_error *error) {
    *check = gk_alloc(NULL, 1, sizeof **check);
    if (!*check) return gk_fail_memory(error, NULL);
    (*check)->options = *options;
    (*check)->room = ROOM_FOR_ROWS;
    return GK_OK;
}

/* Checks the store at `path`, which it opens unless the caller has. */
static gk_status check_existing(const char *path, gk_store *open, const gk_check_options *options,
                                gk_check **check, gk_error *error) {
    gk_status status = new_check(options, check, error);
    if (status) return status;
    status = gk_check_vet_outputs(options, path, NULL, error);
    if (status) return end_report(*check, status, error);
    gk_store *store = open ? gk_store_retain(open) : NULL;
    if (!store) status = gk_store_open(path, &store, error);
    if (!status) status = read_rules(*check, error);
    if (!status) status = run_rules(*check, store, error);
    status = conclude(*check, store, status, error);
    gk_store_close(store);
    return status;
}

gk_status gk_check_file(const char *path, const gk_check_options *options, gk_check **check,
                        gk_error *error) {
    return check_existing(path, NULL, options, check, error);
}

gk_status gk_check_store(gk_store *store, const gk_check_options *options, gk_check **check,
                         gk_error *error) {
    return check_existing(store->absolute_path, store, options, check, error);
}

static gk_status check_new_store(void *context, gk_store *store, bool (*keep_going)(void *build),
                                 void *build, gk_error *error) {
    gk_check *check = context;
    const gk_check_report *report = &check->report;
    if (check->has_report) return gk_fail(error, GK_INVALID, "a check serves only one build");
    check->options.query.keep_going = keep_going;
    check->options.query.context = build;
    gk_status status = conclude(check, store, run_rules(check, store, error), error);
    if (status || report->outcome == GK_CHECK_PASSED) return status;
    return gk_fail(error, GK_BAD_DATA, "%zu of %zu rule%s did not pass, so no store was written",
                   report->rule_count - report->counts[GK_CHECK_PASSED], report->rule_count,
                   report->rule_count == 1 ? "" : "s");
}

gk_status gk_check_build(const char *path, const gk_check_options *options, gk_build_options *build,
                         gk_check **check, gk_error *error) {
    bool never_empty;
    gk_status status = new_check(options, check, error);
    if (!status) status = gk_check_vet_outputs(options, path, build, error);
    if (!status) status = read_rules(*check, error);
    for (size_t i = 0; !status && i < GK_LENGTH(gk_rule, &(*check)->rules); i++)
        status = parse_rule(*check, &GK_ITEMS(gk_rule, &(*check)->rules)[i], &never_empty, error);
    if (status) return status;
    if (!options->query.memory) (*check)->options.query.memory = build->memory;
    if (!options->query.threads) (*check)->options.query.threads = build->threads;
    if (!options->query.temp_dir) (*check)->options.query.temp_dir = build->temp_dir;
    build->check = (gk_build_check){check_new_store, *check, options->junit};
    return GK_OK;
}

const gk_check_report *gk_check_report_of(const gk_check *check) {
    return check && check->has_report ? &check->report : NULL;
}

void gk_check_free(gk_check *check) {
    if (!check) return;
    gk_buf_release(&check->rules);
    gk_arena_release(&check->arena);
    gk_free(check);
}
