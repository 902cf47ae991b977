/* Implements gk_suggest_inputs: runs the stages that suggestion.h lists, and corrects the result by
 * dry runs. */
#include <stdlib.h>

#include "base/system.h"
#include "mapping/spec/mapping.h"
#include "suggest/naming.h"
#include "suggest/profile_tables.h"
#include "suggest/relations.h"
#include "suggest/tables.h"
#include "suggest/write_mapping.h"

/* A report has room for only so many groups of problems, so many may take several runs. */
enum { MAX_RUNS = 8 };

static gk_suggest_table *table_of(const gk_suggestion *suggestion, const char *source) {
    for (size_t i = 0; source && i < gk_suggest_table_count(suggestion); i++)
        if (gk_suggest_table_at(suggestion, i)->source &&
            strcmp(gk_suggest_table_at(suggestion, i)->source, source) == 0)
            return gk_suggest_table_at(suggestion, i);
    return NULL;
}

static void record_problems(gk_suggestion *suggestion, gk_suggest_table *table,
                            const gk_problem_group *group) {
    if (strcmp(group->kind, "dangling") == 0) {
        for (size_t i = 0; i < table->width; i++) {
            char *shown = gk_printable(table->columns[i].name);
            suggestion->arena.failed |= !shown;
            if (shown && strcmp(shown, group->column) == 0)
                table->columns[i].dangling = group->count;
            free(shown);
        }
    } else if (strcmp(group->kind, "conflict") == 0) {
        table->conflicts += group->count;
        if (table->key_unsure && !gk_suggest_is_target(suggestion, table)) table->key = NULL;
    } else {
        if (!table->first_bad_row)
            table->first_bad_row =
                gk_arena_text(&suggestion->arena, gk_bytes_of(group->first->message));
        table->bad_rows += group->count;
    }
}

/* Records a dry run's problems in the tables. Returns whether the report left nothing out. */
static bool record_report(gk_suggestion *suggestion, const gk_report *report) {
    bool whole = true;
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++)
        gk_suggest_table_at(suggestion, i)->bad_rows = 0;
    for (size_t i = 0; i < report->problem_count; i++) {
        gk_suggest_table *table = table_of(suggestion, report->problems[i].source);
        if (table) record_problems(suggestion, table, &report->problems[i]);
        whole &= table != NULL;
    }
    return whole;
}

/* Lends the mapping the streams that have been received, since they may not open again. */
static gk_status lend_streams(const gk_suggestion *suggestion, gk_mapping *mapping,
                              gk_error *error) {
    gk_status status = GK_OK;
    for (size_t i = 0; i < gk_suggest_table_count(suggestion); i++) {
        const gk_suggest_table *table = gk_suggest_table_at(suggestion, i);
        for (size_t j = 0; !status && !table->paths.size && j < GK_LENGTH(gk_input, &table->inputs);
             j++) {
            gk_input input = GK_ITEMS(gk_input, &table->inputs)[j];
            input.borrowed = true;
            input.path = input.name =
                gk_arena_format(&mapping->arena, "table %zu of %s", j + 1, table->source);
            gk_buf_add(&mapping->copies, &input, sizeof input);
            status = input.path && !mapping->copies.failed
                         ? gk_mapping_bind(mapping, table->source, input.path, error)
                         : gk_fail_memory(error, NULL);
        }
    }
    return status;
}

static gk_status dry_run(gk_suggestion *suggestion, const gk_build_options *options, bool *settled,
                         gk_error *error) {
    gk_build_options dry = {.dry_run = true,
                            .threads = options->threads,
                            .memory = options->memory,
                            .temp_dir = options->temp_dir,
                            .progress = options->progress,
                            .context = options->context,
                            .max_bad_rows = GK_ALL_BAD_ROWS};
    gk_buf text = {0};
    gk_mapping *mapping = NULL;
    gk_report *report = NULL;
    gk_suggest_write_mapping(suggestion, NULL, &text);
    gk_status status = gk_buf_check(&text, error);
    if (!status)
        status = gk_mapping_parse(gk_buf_bytes(&text), "the suggested mapping", &mapping, error);
    if (!status) status = lend_streams(suggestion, mapping, error);
    if (!status) status = gk_mapping_build(mapping, NULL, &dry, &report, error);
    if (!status) *settled = record_report(suggestion, report);
    gk_report_free(report);
    gk_mapping_free(mapping);
    gk_buf_release(&text);
    return status;
}

static gk_status run_stages(gk_suggestion *suggestion, const gk_suggest_input *inputs, size_t count,
                            const gk_build_options *options, gk_error *error) {
    gk_status status =
        count ? gk_suggest_add_inputs(suggestion, inputs, count, error)
              : gk_fail(error, GK_INVALID, "there are no files to suggest a mapping for");
    if (!status)
        status = gk_suggest_profile_tables(
            suggestion, options->threads ? options->threads : gk_system_processors(), error);
    gk_helper_pool_trim(&suggestion->helpers, 0);
    if (status) return status;
    gk_suggest_find_relations(suggestion);
    if (!suggestion->arena.failed) gk_suggest_assign_names(suggestion);
    bool settled = false;
    for (int run = 0; !status && !settled && !suggestion->arena.failed && run < MAX_RUNS; run++)
        status = dry_run(suggestion, options, &settled, error);
    return !status && suggestion->arena.failed ? gk_fail_memory(error, NULL) : status;
}

gk_status gk_suggest_inputs(const gk_suggest_input *inputs, size_t count, const char *folder,
                            const gk_build_options *options, char **mapping, gk_error *error) {
    gk_build_options chosen = options ? *options : (gk_build_options){0};
    gk_suggestion suggestion = {.temp_dir =
                                    chosen.temp_dir ? chosen.temp_dir : gk_system_temp_dir(),
                                .helpers = GK_HELPER_POOL_INIT};
    gk_buf text = {0};
    gk_meter_init(&suggestion.meter, &chosen);
    gk_status status = run_stages(&suggestion, inputs, count, &chosen, error);
    char *real = folder ? realpath(folder, NULL) : NULL;
    if (!status) gk_suggest_write_mapping(&suggestion, real, &text);
    *mapping = status ? NULL : strdup(gk_buf_text(&text));
    if (!status && (!*mapping || text.failed)) {
        free(*mapping);
        *mapping = NULL;
        status = gk_fail_memory(error, NULL);
    }
    free(real);
    gk_buf_release(&text);
    gk_suggest_release_tables(&suggestion);
    gk_containment_release(&suggestion.containment);
    gk_string_set_release(&suggestion.names);
    gk_arena_release(&suggestion.arena);
    return status;
}

gk_status gk_suggest(const char *const *paths, size_t count, const char *folder,
                     const gk_build_options *options, char **mapping, gk_error *error) {
    gk_suggest_input *inputs = gk_alloc(NULL, count + 1, sizeof *inputs);
    *mapping = NULL;
    if (!inputs) return gk_fail_memory(error, NULL);
    for (size_t i = 0; i < count; i++)
        inputs[i].path = paths[i];
    gk_status status = gk_suggest_inputs(inputs, count, folder, options, mapping, error);
    gk_free(inputs);
    return status;
}
