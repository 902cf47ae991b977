/* Implements gk_suggest_inputs: runs the stages that suggestion.h lists. */
#include <limits.h>
#include <stdlib.h>

#include "base/system.h"
#include "suggest/composite.h"
#include "suggest/fits.h"
#include "suggest/import.h"
#include "suggest/inputs.h"
#include "suggest/naming.h"
#include "suggest/relations.h"
#include "suggest/scan.h"
#include "suggest/shapes.h"
#include "suggest/summary.h"
#include "suggest/types.h"
#include "suggest/write_mapping.h"

/* One trial is enough unless it refutes something. */
enum { MAX_TRIALS = 8 };

static gk_status choose(gk_suggestion *suggestion, gk_error *error) {
    static void (*const steps[])(gk_suggestion *) = {
        gk_suggestion_reset, gk_choose_keys,   gk_choose_links, gk_choose_composites,
        gk_choose_shapes,    gk_agree_on_keys, gk_assign_names};
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < GK_COUNT(steps); i++) {
        steps[i](suggestion);
        status = gk_suggestion_check(suggestion, error);
    }
    return status;
}

static gk_status run_stages(gk_suggestion *suggestion, gk_writer *writer, gk_trial *trial,
                            gk_error *error) {
    gk_status status = gk_scan_tables(suggestion, error);
    gk_helper_pool_trim(&suggestion->helpers, 0);
    for (size_t i = 0; !status && i < suggestion->input_tables; i++)
        gk_choose_types(gk_table_at(&suggestion->tables, i));
    if (!status && gk_is_import(suggestion))
        return gk_write_import(suggestion, writer, trial, error);
    if (!status) status = gk_find_fits(suggestion, error);
    if (!status) status = choose(suggestion, error);
    for (int i = 0; !status && !trial->settled && i < MAX_TRIALS; i++) {
        status = gk_run_trial(suggestion, trial, error);
        if (!status) status = choose(suggestion, error);
    }
    return status ? status : gk_write_mapping(writer, error);
}

static gk_status copy_text(gk_buf *text, char **copy, gk_error *error) {
    const char *whole = gk_buf_text(text);
    *copy = text->failed ? NULL : strdup(whole);
    return *copy ? GK_OK : gk_fail_memory(error, NULL);
}

gk_status gk_suggest_inputs(const gk_suggest_input *inputs, size_t count, const char *folder,
                            const gk_build_options *options, char **mapping, char **summary,
                            gk_error *error) {
    gk_build_options given = options ? *options : (gk_build_options){0};
    gk_suggestion suggestion = {
        .key_hashes.file = GK_TEMP_FILE_INIT,
        .helpers = GK_HELPER_POOL_INIT,
        .options = {.threads = given.threads ? given.threads : gk_system_processors(),
                    .memory = given.memory,
                    .temp_dir = given.temp_dir ? given.temp_dir : gk_system_temp_dir(),
                    .progress = given.progress,
                    .context = given.context}};
    char real[PATH_MAX];
    gk_writer writer = {&suggestion, .folder = folder ? realpath(folder, real) : NULL};
    gk_trial trial = {0};
    gk_buf lines = {0};
    char *described = NULL;
    *mapping = NULL;
    gk_meter_init(&suggestion.meter, &suggestion.options);
    gk_status status =
        count ? gk_suggest_add_inputs(&suggestion, inputs, count, error)
              : gk_fail(error, GK_INVALID, "there are no files to suggest a mapping for");
    if (!status) status = run_stages(&suggestion, &writer, &trial, error);
    if (!status && summary) {
        gk_write_summary(&suggestion, &trial, gk_buf_bytes(&writer.checks), &lines);
        status = copy_text(&lines, &described, error);
    }
    if (!status) status = copy_text(&writer.out, mapping, error);
    if (status) free(described);
    if (summary) *summary = status ? NULL : described;

    gk_buf_release(&lines);
    gk_trial_release(&trial);
    gk_writer_release(&writer);
    gk_suggestion_release(&suggestion);
    return status;
}

gk_status gk_suggest(const char *const *paths, size_t count, const char *folder,
                     const gk_build_options *options, char **mapping, gk_error *error) {
    gk_suggest_input *inputs = gk_alloc(NULL, count + 1, sizeof *inputs);
    *mapping = NULL;
    if (!inputs) return gk_fail_memory(error, NULL);
    for (size_t i = 0; i < count; i++)
        inputs[i].path = paths[i];
    gk_status status = gk_suggest_inputs(inputs, count, folder, options, mapping, NULL, error);
    gk_free(inputs);
    return status;
}
