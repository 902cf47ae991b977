/* Implements gk_mapping_build: runs a mapping's build from start to end. */
#include "mapping/diagnose/locate.h"
#include "mapping/diagnose/reference_types.h"
#include "mapping/diagnose/summary.h"
#include "mapping/load/declare.h"
#include "mapping/load/files.h"
#include "mapping/load/key_types.h"
#include "mapping/load/pass.h"

/* An empty part among others is fine. Where all are empty, a producer has most likely failed, and
 * the build must not replace a store with nothing. */
static gk_status check_not_empty(const gk_load *load, const gk_load_source *source,
                                 gk_error *error) {
    const gk_input *first = &load->files[source->first_file].input;
    uint64_t bytes = 0;
    for (size_t i = 0; i < source->file_count; i++)
        bytes += load->files[source->first_file + i].input.size;
    bool is_arrow = source->plan->format == GK_FORMAT_ARROW;
    const char *remedy = !source->first_schema && is_arrow        ? "write a table with its columns"
                         : !source->first_schema                  ? "give it a header line"
                         : bytes                                  ? NULL
                         : source->plan->format == GK_FORMAT_JSON ? "write [] in it"
                         : first->unchecked
                             ? "run its producer with options.commands, or use an empty file"
                             : NULL;
    if (!remedy) return GK_OK;
    return gk_fail(
        error, GK_BAD_DATA,
        "%s %s%s; check that whatever wrote it did not fail, and if it is meant to have no rows %s",
        first->name,
        !bytes     ? "is empty"
        : is_arrow ? "has no columns"
                   : "has no header",
        source->file_count > 1 ? ", like the other files of its source" : "", remedy);
}

/* Reading some rows checks the columns' types, and shows how much memory a helper needs for them.
 * The largest part is the likeliest to have the largest pages. */
static gk_status read_first_rows(gk_load *load, const gk_load_source *source, gk_error *error) {
    size_t file = source->first_file;
    for (size_t i = file; i < source->first_file + source->file_count; i++)
        if (load->files[i].input.size > load->files[file].input.size) file = i;
    gk_source_reader *reader;
    gk_source_schema *schema;
    gk_source_cursor cursor;
    gk_batch batch;
    gk_source_cursor_init(&cursor, load->budget);
    gk_status status = gk_load_open_file(load, file, &reader, &schema, error);
    while (!status && !(status = gk_load_take_chunk(load, file, reader, &cursor, error))) {
        status = gk_source_next(&cursor, &batch, error);
        if (status != GK_DONE) break;
        status = GK_OK;
    }
    gk_source_cursor_release(&cursor);
    gk_source_close(reader);
    return status == GK_DONE ? GK_OK : status;
}

/* Opens a source's first file, so that a mapping that does not fit fails before any source is read.
 */
static gk_status try_source(gk_load *load, gk_load_source *source, gk_error *error) {
    gk_status status = gk_load_source_init(load, source, error);
    for (size_t i = 0; !status && !source->first_schema && i < source->file_count; i++) {
        gk_source_reader *reader;
        status =
            gk_load_open_file(load, source->first_file + i, &reader, &source->first_schema, error);
        gk_source_close(reader);
    }
    if (!status) status = check_not_empty(load, source, error);
    if (status || source->plan->format != GK_FORMAT_ARROW) return status;
    status = read_first_rows(load, source, error);
    return status ? status : gk_load_find_columns(load, source, error);
}

static gk_status try_rules(gk_load *load, const gk_load_source *source, gk_error *error) {
    gk_binding binding = {0};
    gk_status status = gk_bind(&binding, load, source->first_schema, NULL, error);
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
    load->helpers.budget = load->budget;
    gk_locator_attach(locator, load);
    if (!load->all_keys) status = gk_load_receive_files(load, error);
    for (size_t i = 0; !status && i < load->mapping->source_count; i++)
        status = try_source(load, &load->sources[i], error);
    if (!status) status = gk_load_infer_key_types(load, error);
    for (size_t i = 0; !status && i < load->mapping->source_count; i++)
        status = try_rules(load, &load->sources[i], error);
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
    gk_helper_pool_trim(&load->helpers, 0);
    for (size_t i = 0; i < load->mapping->source_count; i++)
        gk_load_source_release(&load->sources[i]);
    gk_builder_free(load->builder);
    return status;
}

gk_status gk_mapping_build(const gk_mapping *mapping, const char *path,
                           const gk_build_options *options, gk_report **report, gk_error *error) {
    gk_load load = {&load.own_mapping, *mapping, .helpers = GK_HELPER_POOL_INIT,
                    .lock = PTHREAD_MUTEX_INITIALIZER};
    if (report) *report = NULL;
    gk_build_options chosen = options ? *options : (gk_build_options){0};
    if (mapping->bases.count) chosen.bases = mapping->bases;
    load.has_bases = chosen.bases.count > 0;
    load.sources = gk_arena_alloc(&load.arena, mapping->source_count, sizeof *load.sources);
    gk_source *plans = load.own_mapping.sources =
        gk_arena_alloc(&load.arena, mapping->source_count, sizeof *plans);
    for (size_t i = 0; !load.arena.failed && i < mapping->source_count; i++) {
        plans[i] = mapping->sources[i];
        load.sources[i].plan = &plans[i];
    }
    gk_status status = load.arena.failed ? gk_fail_memory(error, NULL)
                                         : gk_load_find_files(&load, path, &chosen, error);
    if (!status) status = build(&load, path, &chosen, report, error);
    if (status == GK_CANCELLED && load.needs_all_keys) {
        load.all_keys = true;
        status = build(&load, path, &chosen, report, error);
    }
    gk_load_release_files(&load);
    gk_arena_release(&load.arena);
    pthread_mutex_destroy(&load.lock);
    return status;
}
