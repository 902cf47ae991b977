/* Opening and freeing a builder. */
#include "base/system.h"
#include "builder/bases.h"
#include "builder/publish.h"
#include "builder/report/rejects.h"

static void init_worker(gk_worker *worker, gk_builder *builder) {
    gk_budget *budget = &builder->budget;
    worker->builder = builder;
    for (size_t i = 0; i < GK_LOOKUP_STAGES; i++)
        worker->batches[i].bytes.budget = budget;
    worker->scratch.budget = worker->parcel.budget = budget;
    worker->facts.budget = budget;
    worker->keys = gk_resize(budget, NULL, GK_CHUNK_ROWS * sizeof(gk_bytes));
    worker->cells = gk_resize(budget, NULL, GK_CHUNK_ROWS * sizeof(gk_bytes));
    builder->arena.failed |= !worker->keys || !worker->cells;
    worker->census = (gk_statistics){.catalog = &builder->catalog, .tally.budget = budget};
    worker->skipped_edges.budget = budget;
    gk_column_encoder_init(&worker->encoder, budget);
}

static void release_worker(gk_worker *worker) {
    for (gk_sorter_id id = 0; id < GK_SORTERS; id++)
        gk_sink_release(&worker->sinks[id]);
    for (size_t i = 0; i < GK_LOOKUP_STAGES; i++)
        gk_buf_release(&worker->batches[i].bytes);
    gk_buf_release(&worker->scratch);
    gk_buf_release(&worker->facts);
    gk_free(worker->keys);
    gk_free(worker->cells);
    gk_buf_release(&worker->parcel);
    gk_column_encoder_release(&worker->encoder);
    gk_statistics_release(&worker->census);
    gk_u64_map_release(&worker->skipped_edges);
}

static const char *choose_temp_dir(gk_builder *builder, const char *path) {
    const char *given = builder->options.temp_dir;
    gk_error ignored; /* opening the draft meets the same failure, and reports it */
    if (!given && path)
        return gk_path_follow(&builder->arena, path, &path, &ignored)
                   ? "."
                   : gk_path_folder(&builder->arena, path);
    return gk_arena_text(&builder->arena, gk_bytes_of(given ? given : gk_system_temp_dir()));
}

static void copy_bases(gk_bases *bases, gk_arena *arena) {
    gk_store **stores = gk_arena_alloc(arena, bases->count, sizeof(void *));
    for (size_t i = 0; stores && i < bases->count; i++)
        stores[i] = bases->stores[i];
    bases->stores = stores;
}

/* Leaves the builder fit to be freed, whatever it returns. */
static bool init(gk_builder *builder, const char *path) {
    const gk_tuning *tuning = &builder->tuning;
    builder->budget.limit = tuning->memory;
    builder->arena.budget = builder->properties.budget = builder->row.budget = &builder->budget;
    builder->draft = builder->rejects = GK_ATOMIC_FILE_INIT;
    builder->temp_dir = choose_temp_dir(builder, builder->options.dry_run ? NULL : path);
    copy_bases(&builder->options.bases, &builder->arena);
    gk_meter_init(&builder->meter, &builder->options);
    gk_registry_init(&builder->registry, &builder->budget);
    gk_pager_init(&builder->pager, &builder->budget, builder->temp_dir, tuning->page, tuning->keep);
    gk_lookup_init(&builder->lookup, &builder->pager, tuning);
    builder->workers = gk_arena_alloc(&builder->arena, tuning->workers, sizeof *builder->workers);
    for (unsigned i = 0; builder->workers && i < tuning->workers; i++)
        init_worker(&builder->workers[i], builder);
    builder->report = gk_report_new();
    return builder->report && !builder->arena.failed;
}

/* Every file that the build will need is opened now, so that a wrong path costs no time. */
static gk_status open_files(gk_builder *builder, const char *path, gk_error *error) {
    const gk_build_options *options = &builder->options;
    gk_status status = GK_OK;
    if (!options->dry_run) {
        status = gk_atomic_file_open(&builder->draft, path, options->force, error);
        if (!status)
            status =
                gk_store_writer_open(&builder->draft, &builder->budget, &builder->writer, error);
    }
    if (!status) status = gk_rejects_open(builder, error);
    for (size_t i = 0; !status && i < options->bases.count; i++)
        status = gk_publish_note_source(builder, options->bases.stores[i], error);
    if (status) return status;
    return gk_lookup_open(&builder->lookup, &builder->catalog.schema, builder->temp_dir, error);
}

static gk_status start(gk_builder *builder, const char *path, gk_error *error) {
    if (!init(builder, path)) return gk_fail_memory(error, &builder->budget);
    gk_status status = gk_bases_open(builder, error);
    if (!status) status = open_files(builder, path, error);
    if (!status) status = gk_sinks_open(builder, GK_VERTICES, 1, error);
    if (!status) status = gk_sinks_open(builder, GK_SPOOL, 1, error);
    if (!status) status = gk_sinks_open(builder, GK_PROBLEMS, 1, error);
    return status;
}

gk_status gk_builder_open(const char *path, const gk_build_options *options, gk_builder **opened,
                          gk_error *error) {
    gk_build_options chosen = options ? *options : (gk_build_options){0};
    gk_tuning tuning;
    *opened = NULL;
    if (!path && !chosen.dry_run) return gk_fail(error, GK_INVALID, "the store needs a path");
    gk_status status = gk_tuning_choose(&tuning, &chosen, error);
    if (status) return status;
    gk_builder *builder = gk_alloc(NULL, 1, sizeof *builder);
    if (!builder) return gk_fail_memory(error, NULL);
    builder->options = chosen;
    builder->tuning = tuning;
    status = start(builder, path, error);
    if (status)
        gk_builder_free(builder);
    else
        *opened = builder;
    return status;
}

void gk_builder_free(gk_builder *builder) {
    if (!builder) return;
    for (unsigned i = 0; builder->workers && i < builder->tuning.workers; i++)
        release_worker(&builder->workers[i]);
    for (gk_sorter_id id = 0; id < GK_SORTERS; id++)
        gk_sorter_release(&builder->sorters[id]);
    gk_lookup_release(&builder->lookup);
    gk_pager_release(&builder->pager);
    gk_catalog_release(&builder->catalog);
    gk_registry_release(&builder->registry);
    gk_store_writer_free(builder->writer);
    gk_atomic_file_release(&builder->draft);
    gk_atomic_file_release(&builder->rejects);
    gk_report_free(builder->report ? &builder->report->report : NULL);
    gk_buf_release(&builder->properties);
    gk_buf_release(&builder->row);
    gk_buf_release(&builder->source_paths);
    gk_arena_release(&builder->arena);
    gk_free(builder);
}
