/* Implements gk_mapping_build: runs a mapping's build from start to end. */
#include "mapping/diagnose/locate.h"
#include "mapping/diagnose/reference_types.h"
#include "mapping/diagnose/summary.h"
#include "mapping/load/declare.h"
#include "mapping/load/files.h"
#include "mapping/load/pass.h"

/* An empty part among others is fine. Where all are empty, a producer has most likely failed, and
 * the build must not replace a store with nothing. */
static gk_status check_not_empty(const gk_load *load, const gk_load_source *source,
                                 gk_error *error) {
    const gk_input *first = &load->files[source->first_file].input;
    uint64_t bytes = 0;
    for (size_t i = 0; i < source->file_count; i++)
        bytes += load->files[source->first_file + i].input.size;
    const char *remedy = !source->first_schema                    ? "give it a header line"
                         : bytes                                  ? NULL
                         : source->plan->format == GK_FORMAT_JSON ? "write [] in it"
                         : first->unchecked
                             ? "run its producer with options.commands, or use an empty file"
                             : NULL;
    if (!remedy) return GK_OK;
    return gk_fail(
        error, GK_BAD_DATA,
        "%s %s%s; check that whatever wrote it did not fail, and if it is meant to have no rows %s",
        first->name, bytes ? "has no header" : "is empty",
        source->file_count > 1 ? ", like the other files of its source" : "", remedy);
}

/* Opens a source's first file and binds its rules, so that a mapping that does not fit fails before
 * any source is read. */
static gk_status try_source(gk_load *load, gk_load_source *source, gk_error *error) {
    gk_status status = gk_load_source_init(load, source, error);
    for (size_t i = 0; !status && !source->first_schema && i < source->file_count; i++) {
        gk_source_reader *reader;
        status =
            gk_load_open_file(load, source->first_file + i, &reader, &source->first_schema, error);
        gk_source_close(reader);
    }
    gk_binding binding = {0};
    if (!status) status = check_not_empty(load, source, error);
    if (!status) status = gk_bind(&binding, load, source->first_schema, NULL, error);
    gk_binding_release(&binding);
    return status;
}

static gk_status prepare(gk_load *load, gk_locator *locator, const char *path,
                         const gk_build_options *options, gk_error *error) {
    gk_status status = gk_builder_open(path, options, &load->builder, error);
    if (status) return status;
    load->workspace = gk_builder_workspace(load->builder);
    load->budget = &load->workspace->budget;
    load->report = gk_builder_report(load->builder);
    gk_locator_attach(locator, load);
    if (!load->all_keys) status = gk_load_copy_pipes(load, error);
    for (size_t i = 0; !status && i < load->mapping->source_count; i++)
        status = try_source(load, &load->sources[i], error);
    return status ? status : gk_load_declare(load, error);
}

static gk_status build(gk_load *load, const char *path, const gk_build_options *options,
                       gk_report **report, gk_error *error) {
    gk_locator locator = {0};
    gk_status status = prepare(load, &locator, path, options, error);
    if (!status) status = gk_load_pass(load, true, error);
    if (!status) status = gk_build_vertices(load->builder, error);
    if (!status) status = gk_load_pass(load, false, error);
    if (!status) status = gk_build_edges(load->builder, error);
    if (!status && locator.failure.status) status = (*error = locator.failure).status;
    if (!status) status = gk_check_reference_types(load, error);
    if (!status) status = gk_load_summarize(load, error);
    if (!status) status = gk_build_publish(load->builder, report, error);
    gk_locator_release(&locator);
    for (size_t i = 0; i < load->mapping->source_count; i++)
        gk_load_source_release(&load->sources[i]);
    gk_builder_free(load->builder);
    return status;
}

gk_status gk_mapping_build(const gk_mapping *mapping, const char *path,
                           const gk_build_options *options, gk_report **report, gk_error *error) {
    gk_load load = {.mapping = mapping, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (report) *report = NULL;
    gk_build_options chosen = options ? *options : (gk_build_options){0};
    if (mapping->bases.count) chosen.bases = mapping->bases;
    load.sources = gk_arena_alloc(&load.arena, mapping->source_count, sizeof *load.sources);
    for (size_t i = 0; load.sources && i < mapping->source_count; i++)
        load.sources[i].plan = &mapping->sources[i];
    gk_status status = load.sources ? gk_load_find_files(&load, path, &chosen, error)
                                    : gk_fail_memory(error, NULL);
    if (!status) status = build(&load, path, &chosen, report, error);
    if (status == GK_CANCELLED && load.needs_all_keys) {
        load.all_keys = true;
        status = build(&load, path, &chosen, report, error);
    }
    for (size_t i = 0; i < load.file_count; i++)
        gk_input_release(&load.files[i].input);
    gk_free(load.files);
    gk_arena_release(&load.arena);
    pthread_mutex_destroy(&load.lock);
    return status;
}
