/* The end of a build: the totals, the verdict on bad rows, and publishing. */
#include <inttypes.h>
#include <stdlib.h>

#include "builder/builder.h"
#include "builder/edges/record.h"
#include "builder/publish.h"
#include "builder/report/problem.h"

static void add_counts(gk_counts *total, const gk_counts *part) {
    total->read += part->read;
    total->created += part->created;
    total->skipped += part->skipped;
    total->rejected += part->rejected;
    total->overwritten += part->overwritten;
}

static void settle_counts(gk_counts *counts, uint64_t stored) {
    counts->stored = stored;
    counts->merged = counts->read + counts->created - stored - counts->skipped - counts->rejected;
}

/* Everything is added into the first worker. */
static gk_status take_totals(gk_builder *builder, gk_error *error) {
    gk_owned_report *owned = builder->report;
    gk_worker *first = builder->workers;
    for (unsigned i = 1; i < builder->tuning.workers; i++) {
        add_counts(&first->vertices, &first[i].vertices);
        add_counts(&first->edges, &first[i].edges);
        gk_statistics_merge(&first->census, &first[i].census);
        gk_u64_map_merge(&first->skipped_edges, &first[i].skipped_edges);
    }
    char *json = first->skipped_edges.failed ? NULL : gk_statistics_json(&first->census);
    if (!json) return gk_fail_memory(error, &builder->budget);
    gk_status status = gk_catalog_read(&owned->catalog, gk_bytes_of(json), "", error);
    free(json);
    if (status) return gk_fail_memory(error, NULL); /* nothing else keeps it from being read */
    owned->report.vertices = first->vertices;
    owned->report.edges = first->edges;
    settle_counts(&owned->report.vertices, owned->catalog.schema.vertices);
    settle_counts(&owned->report.edges, owned->catalog.schema.edges);
    return GK_OK;
}

gk_status gk_build_edges(gk_builder *builder, gk_error *error) {
    gk_status status = gk_edges_flush(builder, error);
    if (!status) status = gk_edges_write(builder, error);
    if (!status) status = gk_problems_report(builder, error);
    return status ? status : take_totals(builder, error);
}

static gk_status judge(const gk_builder *builder, gk_error *error) {
    gk_report *report = &builder->report->report;
    uint64_t most = builder->front_end ? builder->front_end->tolerance.rows : 0;
    report->tolerated_rows = gk_min(report->tolerated_rows, most);
    uint64_t count = report->bad_rows - report->tolerated_rows;
    if (count <= builder->options.max_bad_rows) return GK_OK;
    if (!builder->front_end)
        return gk_fail(error, GK_BAD_DATA, "%s", report->problems->first->message);
    return gk_fail(error, GK_BAD_DATA,
                   "%" PRIu64 " bad row%s%s, so no store %s written; correct the input, or go on "
                   "without what is bad with --max-bad-rows%s",
                   count, count == 1 ? "" : "s",
                   report->tolerated_rows ? " beyond those that are tolerated" : "",
                   builder->writer ? "was" : "would be",
                   builder->front_end->advice
                       ? ". For a setting that only a mapping has, graphkiln convert prints one"
                       : "");
}

static gk_status publish(gk_builder *builder, gk_error *error) {
    gk_owned_report *owned = builder->report;
    gk_status status = gk_meter_start(&builder->meter, "syncing", 0, error);
    if (!status)
        status = gk_store_writer_finish(builder->writer, owned->catalog.schema.json,
                                        &owned->report.size, error);
    return status ? status : gk_publish_store(builder, error);
}

static void take_measures(gk_builder *builder, gk_phase *phases) {
    gk_report *report = &builder->report->report;
    report->seconds = gk_meter_stop(&builder->meter);
    report->phases = memcpy(phases, builder->meter.phases, sizeof builder->meter.phases);
    report->phase_count = builder->meter.phase_count;
    report->threads = builder->tuning.workers;
    report->memory = builder->budget.limit;
    report->peak_memory = builder->budget.peak;
    report->spilled = builder->pager.spilled;
}

/* Nothing that can fail comes after publishing. */
gk_status gk_build_publish(gk_builder *builder, gk_report **report, gk_error *error) {
    gk_phase *phases = gk_arena_alloc(&builder->report->arena, GK_MAX_PHASES, sizeof *phases);
    gk_status status = gk_report_complete(builder->report, error);
    if (status) return status;
    status = judge(builder, error);
    if (!status && builder->writer) status = publish(builder, error);
    if (!report || (status && status != GK_BAD_DATA)) return status;
    take_measures(builder, phases);
    *report = &builder->report->report;
    builder->report = NULL;
    return status;
}
