/* A mapping's build from start to end. */
#include "builder/builder.h"
#include "mapping/load/bind.h"

/* An empty part among others is fine. Where all are empty, a producer has most likely failed, and
 * the build must not replace a store with nothing. */
static gk_status check_not_empty(const gk_load *run, const gk_load_source *source,
                                 gk_error *error) {
    const gk_input *first = &run->files[source->first_file].input;
    uint64_t bytes = 0;
    for (size_t i = 0; i < source->file_count; i++)
        bytes += run->files[source->first_file + i].input.size;
    const char *remedy = !source->first_sheet                     ? "give it a header line"
                         : bytes                                  ? NULL
                         : source->plan->format == GK_FORMAT_JSON ? "write [] in it"
                         : first->unchecked
                             ? "run its producer with --bind-command, or use an empty file"
                             : NULL;
    if (!remedy) return GK_OK;
    return gk_fail(
        error, GK_BAD_DATA,
        "%s %s%s; check that whatever wrote it did not fail, and if it is meant to have no rows %s",
        first->name, bytes ? "has no header" : "is empty",
        source->file_count > 1 ? ", like the other files of its source" : "", remedy);
}

/* A mapping that does not fit its files fails now, and not after the sources before it are read. */
static gk_status try_source(gk_load *run, gk_load_source *source, gk_error *error) {
    gk_status status = gk_load_source_init(run, source, error);
    for (size_t i = 0; !status && !source->first_sheet && i < source->file_count; i++) {
        gk_csv_file csv;
        status = gk_load_open_file(run, source->first_file + i, &csv, &source->first_sheet, error);
        gk_csv_close(&csv);
    }
    gk_binding binding = {0};
    if (!status) status = check_not_empty(run, source, error);
    if (!status) status = gk_bind(&binding, run, source->first_sheet, NULL, error);
    gk_binding_release(&binding);
    return status;
}

static gk_status prepare(gk_load *run, const char *path, const gk_build_options *options,
                         gk_error *error) {
    size_t count = run->mapping->source_count;
    run->sources = gk_arena_alloc(&run->arena, count, sizeof *run->sources);
    if (!run->sources) return gk_fail_memory(error, NULL);
    for (size_t i = 0; i < count; i++)
        run->sources[i].plan = &run->mapping->sources[i];
    gk_status status = gk_load_find_files(run, path, options, error);
    if (!status) status = gk_builder_open(path, options, &run->builder, error);
    if (status) return status;
    run->budget = &run->builder->budget;
    run->scanner = run->builder->tuning.portable ? gk_scanner_portable() : gk_scanner_best();
    gk_locator_attach(run);
    status = gk_load_copy_pipes(run, error);
    for (size_t i = 0; !status && i < count; i++)
        status = try_source(run, &run->sources[i], error);
    return status ? status : gk_load_declare(run, error);
}

static void release(gk_load *run) {
    gk_rereader_release(&run->rereader);
    for (size_t i = 0; run->sources && i < run->mapping->source_count; i++)
        gk_load_source_release(&run->sources[i]);
    for (size_t i = 0; i < run->file_count; i++)
        gk_input_release(&run->files[i].input);
    gk_temp_file_close(&run->item_lines);
    gk_free(run->files);
    gk_builder_free(run->builder);
    gk_arena_release(&run->arena);
    pthread_mutex_destroy(&run->lock);
}

gk_status gk_mapping_build(const gk_mapping *mapping, const char *path,
                           const gk_build_options *options, gk_report **report, gk_error *error) {
    gk_load run = {
        .mapping = mapping, .item_lines = GK_TEMP_FILE_INIT, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (report) *report = NULL;
    gk_build_options chosen = options ? *options : (gk_build_options){0};
    if (mapping->bases.count) chosen.bases = mapping->bases;
    gk_status status = prepare(&run, path, &chosen, error);
    if (!status) status = gk_load_pass(&run, true, error);
    if (!status) status = gk_build_vertices(run.builder, error);
    if (!status) status = gk_load_pass(&run, false, error);
    if (!status) status = gk_build_edges(run.builder, error);
    if (!status) status = gk_check_reference_types(&run, error);
    if (!status) status = gk_load_summarize(&run, error);
    if (!status) status = gk_build_publish(run.builder, report, error);
    release(&run);
    return status;
}
