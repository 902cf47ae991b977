#include "builder/builder.h"

#include <inttypes.h>
#include <stdlib.h>

#include "builder/bad_rows/problem_list.h"
#include "builder/bad_rows/rejects.h"
#include "builder/base_scan.h"
#include "builder/bases.h"
#include "builder/edges/write.h"
#include "builder/insert/inserter.h"
#include "builder/internal.h"
#include "builder/publish.h"
#include "builder/vertices/similar_keys.h"
#include "builder/vertices/write.h"

static void init_worker(gk_worker *worker, gk_builder *builder) {
    gk_budget *budget = &builder->workspace.budget;
    worker->builder = builder;
    const gk_tuning *tuning = &builder->workspace.tuning;
    worker->implied =
        (gk_key_filter){budget, tuning->directory / tuning->workers, .seed = builder->lookup.seed};
    worker->spooled.budget = budget;
    worker->scratch.budget = worker->facts.budget = budget;
    worker->keys = gk_resize(budget, NULL, GK_CHUNK_ROWS * sizeof(gk_bytes));
    worker->cells = gk_resize(budget, NULL, GK_CHUNK_ROWS * sizeof(gk_bytes));
    builder->workspace.arena.failed |= !worker->keys || !worker->cells;
    worker->statistics = (gk_statistics){.catalog = &builder->catalog, .counters.budget = budget};
    worker->skipped_edges.budget = worker->doubled_edges.budget = budget;
    gk_column_grouper_init(&worker->grouper, budget);
    gk_array_encoder_init(&worker->encoder, budget);
}

static void release_worker(gk_worker *worker) {
    for (gk_sorter_id id = 0; id < GK_SORTERS; id++)
        gk_sink_release(&worker->sinks[id]);
    gk_key_filter_release(&worker->implied);
    gk_buf_release(&worker->spooled);
    gk_buf_release(&worker->scratch);
    gk_buf_release(&worker->facts);
    gk_free(worker->keys);
    gk_free(worker->cells);
    gk_column_grouper_release(&worker->grouper);
    gk_array_encoder_release(&worker->encoder);
    gk_statistics_release(&worker->statistics);
    gk_u64_map_release(&worker->skipped_edges);
    gk_u64_map_release(&worker->doubled_edges);
}

static void copy_bases(gk_bases *bases, gk_arena *arena) {
    gk_store **stores = gk_arena_alloc(arena, bases->count, sizeof(void *));
    for (size_t i = 0; stores && i < bases->count; i++)
        stores[i] = bases->stores[i];
    bases->stores = stores;
}

static bool init(gk_builder *builder) {
    gk_workspace *workspace = &builder->workspace;
    unsigned workers = workspace->tuning.workers;
    copy_bases(&builder->options.bases, &workspace->arena);
    builder->workers = gk_arena_alloc(&workspace->arena, workers, sizeof *builder->workers);
    for (unsigned i = 0; builder->workers && i < workers; i++)
        init_worker(&builder->workers[i], builder);
    builder->report = gk_report_new();
    if (builder->workers) builder->inserter = gk_inserter_new(builder);
    return builder->report && builder->inserter && !workspace->arena.failed;
}

/* Every file that the build will need is opened now, so that a wrong path costs no time. */
static gk_status open_files(gk_builder *builder, const char *path, gk_error *error) {
    const gk_build_options *options = &builder->options;
    gk_status status = GK_OK;
    if (!options->dry_run || options->check.run) {
        status = gk_publish_open_file(builder, path, error);
        if (!status)
            status = gk_store_writer_open(&builder->store_file, &builder->workspace.budget,
                                          &builder->writer, error);
    }
    if (!status) status = gk_rejects_open(builder, error);
    for (size_t i = 0; !status && i < options->bases.count; i++)
        status = gk_publish_note_source(builder, options->bases.stores[i], error);
    if (status) return status;
    return gk_lookup_open(&builder->lookup, &builder->catalog.schema, error);
}

/* It leaves the builder fit to be freed, whatever it returns. */
static gk_status start(gk_builder *builder, const char *path, gk_error *error) {
    gk_workspace *workspace = &builder->workspace;
    gk_status status = gk_workspace_init(workspace, &builder->options,
                                         builder->options.dry_run ? NULL : path, error);
    builder->store_file = builder->rejects = GK_ATOMIC_FILE_INIT;
    gk_registry_init(&builder->registry, &workspace->budget);
    gk_lookup_init(&builder->lookup, workspace);
    if (!status && !init(builder)) status = gk_fail_memory(error, &workspace->budget);
    if (!status) status = gk_bases_open(builder, error);
    if (!status) status = open_files(builder, path, error);
    if (!status) status = gk_sinks_open(builder, GK_VERTICES, 1, error);
    if (!status) status = gk_sinks_open(builder, GK_SPOOL, 1, error);
    if (!status) status = gk_sinks_open(builder, GK_PROBLEMS, 1, error);
    return status;
}

gk_status gk_builder_open(const char *path, const gk_build_options *options, gk_builder **opened,
                          gk_error *error) {
    gk_build_options chosen = options ? *options : (gk_build_options){0};
    *opened = NULL;
    if (!path && !chosen.dry_run) return gk_fail(error, GK_INVALID, "the store needs a path");
    gk_builder *builder = gk_alloc(NULL, 1, sizeof *builder);
    if (!builder) return gk_fail_memory(error, NULL);
    builder->options = chosen;
    gk_status status = start(builder, path, error);
    if (status)
        gk_builder_free(builder);
    else
        *opened = builder;
    return status;
}

void gk_builder_free(gk_builder *builder) {
    if (!builder) return;
    for (unsigned i = 0; builder->workers && i < builder->workspace.tuning.workers; i++)
        release_worker(&builder->workers[i]);
    for (gk_sorter_id id = 0; id < GK_SORTERS; id++)
        gk_sorter_release(&builder->sorters[id]);
    gk_lookup_release(&builder->lookup);
    gk_base_release(&builder->base);
    gk_free(builder->marks.words);
    gk_catalog_release(&builder->catalog);
    gk_registry_release(&builder->registry);
    gk_store_writer_free(builder->writer);
    gk_atomic_file_release(&builder->store_file);
    gk_atomic_file_release(&builder->rejects);
    gk_report_free(builder->report ? &builder->report->report : NULL);
    gk_inserter_free(builder->inserter);
    gk_buf_release(&builder->source_paths);
    gk_workspace_release(&builder->workspace);
    gk_free(builder);
}

gk_workspace *gk_builder_workspace(gk_builder *builder) {
    return &builder->workspace;
}

gk_registry *gk_builder_registry(gk_builder *builder) {
    return &builder->registry;
}

gk_owned_report *gk_builder_report(gk_builder *builder) {
    return builder->report;
}

gk_worker *gk_builder_worker(gk_builder *builder, unsigned thread) {
    return &builder->workers[thread];
}

void gk_builder_set_front_end(gk_builder *builder, const gk_front_end *front_end) {
    builder->front_end = front_end;
    builder->has_changes = front_end->has_changes;
}

uint64_t gk_builder_skipped_edges(const gk_builder *builder, size_t file) {
    return gk_u64_map_get(&builder->workers->skipped_edges, file);
}

gk_status gk_build_vertices(gk_builder *builder, gk_error *error) {
    gk_status status = gk_bases_feed_vertices(builder, error);
    for (unsigned i = 0; i < builder->workspace.tuning.workers; i++)
        gk_key_filter_release(&builder->workers[i].implied);
    if (!status) status = gk_sinks_close(builder, GK_SPOOL, error);
    if (!status) status = gk_vertices_write(builder, error);
    if (!status) status = gk_similar_keys_report(&builder->lookup, builder->report, error);
    return status ? status : gk_edges_start_resolving(builder, error);
}

static void complete_counts(const gk_builder *builder, gk_counts *counts, uint64_t stored) {
    counts->stored = stored;
    counts->merged = counts->read + counts->created - stored - counts->skipped - counts->rejected -
                     counts->deleted;
    if (!gk_builder_merges(builder)) counts->inserted = stored;
}

static gk_status write_connections(gk_builder *builder, gk_connection_counts counts,
                                   gk_error *error) {
    gk_buf chunks = {.budget = &builder->workspace.budget};
    gk_connections_encode(&chunks, counts);
    gk_status status = gk_buf_check(&chunks, error);
    if (!status) status = gk_store_writer_add(builder->writer, gk_buf_bytes(&chunks), error);
    gk_buf_release(&chunks);
    return status;
}

/* Gives the report its schema, and releases the statistics. The report outlives the budget, so what
 * can be large in it is charged here, and never refunded. */
static gk_status make_schema(gk_builder *builder, gk_statistics *statistics, gk_error *error) {
    gk_catalog *catalog = &builder->report->catalog;
    gk_budget *budget = &builder->workspace.budget;
    gk_registry_drop_keys(&builder->registry, &builder->catalog);
    char *json = gk_statistics_json(statistics);
    if (!json) return gk_fail_memory(error, budget);
    gk_status status = gk_catalog_read(catalog, gk_bytes_of(json), "", error);
    free(json);
    if (status) return gk_fail_memory(error, NULL); /* Our own JSON is well formed. */
    gk_connection_counts counts = gk_statistics_connections(statistics);
    if (builder->writer && (status = write_connections(builder, counts, error))) return status;
    bool made = gk_budget_charge(budget, counts.count * sizeof(gk_connection)) &&
                gk_connections_set(catalog, counts);
    gk_statistics_release(statistics);
    if (!made || !gk_connections_reserve_json(catalog) ||
        !gk_budget_charge(budget, catalog->json.capacity))
        return gk_fail_memory(error, budget);
    gk_connections_write_json(catalog);
    return GK_OK;
}

/* Adds the workers' counts and statistics into the first worker's, and gives the report its schema.
 */
static gk_status sum_workers(gk_builder *builder, gk_error *error) {
    gk_owned_report *owned = builder->report;
    gk_worker *first = builder->workers;
    for (unsigned i = 1; i < builder->workspace.tuning.workers; i++) {
        gk_counts_add(&first->vertices, &first[i].vertices);
        gk_counts_add(&first->edges, &first[i].edges);
        gk_statistics_merge(&first->statistics, &first[i].statistics);
        gk_statistics_release(&first[i].statistics);
        gk_u64_map_merge(&first->skipped_edges, &first[i].skipped_edges);
    }
    if (first->skipped_edges.failed) return gk_fail_memory(error, &builder->workspace.budget);
    gk_status status = make_schema(builder, &first->statistics, error);
    if (status) return status;
    owned->report.vertices = first->vertices;
    owned->report.edges = first->edges;
    complete_counts(builder, &owned->report.vertices, owned->catalog.schema.vertices);
    complete_counts(builder, &owned->report.edges, owned->catalog.schema.edges);
    return GK_OK;
}

gk_status gk_build_edges(gk_builder *builder, gk_error *error) {
    gk_status status = gk_bases_feed_edges(builder, error);
    if (!status) status = gk_edges_write(builder, error);
    if (!status) status = gk_problems_report(builder, error);
    return status ? status : sum_workers(builder, error);
}

static gk_status check_bad_rows(const gk_builder *builder, gk_error *error) {
    gk_report *report = &builder->report->report;
    uint64_t most = builder->front_end ? builder->front_end->tolerance.rows : 0;
    report->tolerated_rows = gk_min(report->tolerated_rows, most);
    uint64_t count = report->bad_rows - report->tolerated_rows;
    if (count <= builder->options.max_bad_rows) return GK_OK;
    if (!builder->front_end)
        return gk_fail(error, GK_BAD_DATA, "%s", report->problems->first->message);
    return gk_fail(error, GK_BAD_DATA,
                   "%" PRIu64 " bad row%s%s, so no store %s written; correct the input, or go on "
                   "without what is bad with options.max_bad_rows%s",
                   count, count == 1 ? "" : "s",
                   report->tolerated_rows ? " beyond those that are tolerated" : "",
                   builder->options.dry_run ? "would be" : "was",
                   builder->front_end->advice
                       ? ". For a setting that only a mapping has, graphkiln convert prints one"
                       : "");
}

static gk_status publish(gk_builder *builder, gk_error *error) {
    gk_owned_report *owned = builder->report;
    const char *phase = builder->options.check.run ? "checking" : "syncing";
    gk_status status = gk_meter_start(&builder->workspace.meter, phase, 0, error);
    if (!status)
        status = gk_store_writer_finish(builder->writer, owned->catalog.stored_json,
                                        &owned->report.size, error);
    return status ? status : gk_publish_store(builder, error);
}

static void record_measurements(gk_builder *builder, gk_phase *phases) {
    gk_report *report = &builder->report->report;
    report->seconds = gk_meter_stop(&builder->workspace.meter);
    report->phases =
        memcpy(phases, builder->workspace.meter.phases, sizeof builder->workspace.meter.phases);
    report->phase_count = builder->workspace.meter.phase_count;
    report->threads = builder->workspace.tuning.workers;
    report->memory = builder->workspace.budget.limit;
    report->peak_memory = builder->workspace.budget.peak;
    report->spilled = builder->workspace.pager.spilled;
}

/* Nothing that can fail comes after publishing. */
gk_status gk_build_publish(gk_builder *builder, gk_report **report, gk_error *error) {
    gk_phase *phases = gk_arena_alloc(&builder->report->arena, GK_MAX_PHASES, sizeof *phases);
    gk_status status = gk_report_complete(builder->report, error);
    if (status) return status;
    status = check_bad_rows(builder, error);
    if (!status && builder->writer) status = publish(builder, error);
    if (!report || (status && status != GK_BAD_DATA)) return status;
    record_measurements(builder, phases);
    *report = &builder->report->report;
    builder->report = NULL;
    return status;
}

gk_status gk_builder_finish(gk_builder *builder, gk_report **report, gk_error *error) {
    if (report) *report = NULL;
    gk_status status = gk_inserter_close(builder->inserter, error);
    if (!status) status = gk_build_vertices(builder, error);
    if (!status) status = gk_build_edges(builder, error);
    return status ? status : gk_build_publish(builder, report, error);
}
